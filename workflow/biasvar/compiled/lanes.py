"""Eight doubles as one value, for loops too short for the compiler to vectorise well.

`load` and `store` move eight neighbours in an array, so rows are padded to a multiple of eight.
Arithmetic and comparisons work lane by lane. LLVM maps them to whatever the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from biasvar.arrays import Array
from biasvar.compiled import allocating, inner

LANES = 8
# Whether eight vectors and their operands fit the registers. It changes the speed, and no result.
ROOMY = bool(binding.get_host_cpu_features().get("avx512f"))
DOUBLES, INTEGERS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(64), LANES)


operation: Callable[[Any], Callable[..., Any]] = intrinsic  # callers omit the `typing` argument


class Lanes(types.Type):
    def __init__(self, name: str, layout: ir.Type) -> None:
        super().__init__(name)
        self.layout = layout


VECTOR, MASK = Lanes("vector", DOUBLES), Lanes("mask", ir.VectorType(ir.IntType(1), LANES))
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.layout))


@allocating
def aligned(rows: int, columns: int) -> Array:
    """An array whose rows start on a cache line, so that no load straddles two."""
    memory = np.empty(rows * columns + LANES)
    start = -(np.int64(memory.ctypes.data) // 8) % LANES
    return memory[start : start + rows * columns].reshape(rows, columns)


@allocating
def in_lanes(rows: int, columns: int) -> Array:
    """Zeros, (rows, columns, lane)."""
    array = aligned(rows * columns, LANES).reshape(rows, columns, LANES)
    clear(array)
    return array


@inner
def clear(array: Array) -> None:
    for a in range(array.shape[0]):
        for b in range(array.shape[1]):
            store(array, (a, b, 0), 0)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, (array, index) = signature.args[0], arguments[:2]
    indices = cgutils.unpack_tuple(builder, index) if kind.ndim > 1 else [index]
    view = context.make_array(kind)(context, builder, array)
    first = cgutils.get_item_pointer(context, builder, kind, view, indices)
    return builder.bitcast(first, DOUBLES.as_pointer())


def _spread(builder: Any, scalar: Any, layout: Any = DOUBLES) -> Any:
    one = builder.insert_element(ir.Constant(layout, None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(one, one, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """A scalar stands for itself in every lane."""
    return [
        value
        if isinstance(kind, Lanes)
        else _spread(builder, context.cast(builder, value, kind, types.float64))
        for kind, value in zip(kinds, values, strict=True)
    ]


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, name), arguments, **options
    )


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: emit(
        builder, *_vectors(context, builder, signature.args, values)
    )


@operation
def load(typing: Any, array: Any, index: Any) -> Any:
    return VECTOR(array, index), lambda *call: call[1].load(_address(*call), align=8)


@operation
def load_first(typing: Any, array: Any, index: Any, count: Any) -> Any:
    """Reads no more than `count` numbers, and fills the other lanes with 0."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.Constant(INTEGERS, list(range(LANES)))
        mask = builder.icmp_signed("<", lanes, _spread(builder, arguments[2], INTEGERS))
        address, zeros = (
            _address(context, builder, signature, arguments),
            ir.Constant(DOUBLES, None),
        )
        name = f"llvm.masked.load.v{LANES}f64.p0"
        return _call(builder, name, DOUBLES, address, ir.IntType(32)(8), mask, zeros)

    return VECTOR(array, index, types.int64), emit


@operation
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (vector,) = _vectors(context, builder, signature.args[2:], arguments[2:])
        builder.store(vector, _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.none(array, index, value), emit


@operation
def spread(typing: Any, x: Any) -> Any:
    return VECTOR(x), _lanewise(lambda builder, vector: vector)


@operation
def where(typing: Any, mask: Any, a: Any, b: Any) -> Any:
    return VECTOR(mask, a, b), _lanewise(lambda builder, *arguments: builder.select(*arguments))


@inner
def larger(a: Any, b: Any) -> Any:
    return where(a > b, a, b)


@inner
def smaller(a: Any, b: Any) -> Any:
    return where(a < b, a, b)


@inner
def absolute(x: Any) -> Any:
    return larger(x, 0 - x)


@operation
def root(typing: Any, x: Any) -> Any:
    name = f"llvm.sqrt.v{LANES}f64"
    return VECTOR(x), _lanewise(lambda builder, vector: _call(builder, name, DOUBLES, vector))


@operation
def total(typing: Any, x: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        zero = ir.DoubleType()(0)
        return _call(
            builder,
            f"llvm.vector.reduce.fadd.v{LANES}f64",
            zero.type,
            zero,
            vector,
            fastmath=("reassoc",),
        )

    return types.float64(x), _lanewise(emit)


@operation
def first_largest(typing: Any, x: Any) -> Any:
    """The lane that holds the largest of non-negative numbers, which sort as their bits do."""

    def emit(builder: Any, vector: Any) -> Any:
        bits, word = builder.bitcast(vector, INTEGERS), ir.IntType(64)
        largest = _call(builder, f"llvm.vector.reduce.smax.v{LANES}i64", word, bits)
        equal = builder.icmp_signed("==", bits, _spread(builder, largest, INTEGERS))
        return builder.cttz(
            builder.zext(builder.bitcast(equal, ir.IntType(LANES)), word), ir.IntType(1)(1)
        )

    return types.int64(x), _lanewise(emit)


def _operator(function: Any, result: Lanes, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: result if VECTOR in (a, b) else None)
    for operands in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(function, *operands)(_lanewise(emit))


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (_name, f"i{_name}"):
        _operator(
            getattr(operator, _function),
            VECTOR,
            lambda b, x, y, op=_instruction: getattr(b, op)(x, y, flags=("contract",)),
        )
for _name, _sign in {"lt": "<", "gt": ">", "eq": "=="}.items():
    _operator(
        getattr(operator, _name), MASK, lambda b, x, y, sign=_sign: b.fcmp_ordered(sign, x, y)
    )
