"""NumPy's normal deviates, bit for bit, with the generator's state held in registers.

The generator is Doty-Humphrey's SFC64, and the method Marsaglia and Tsang's ziggurat.
"""

import math

import numpy as np
from numba.np.random import _constants as ziggurat

from biasvar.arrays import Array
from biasvar.compiled import inner, kernel

State = tuple[np.uint64, np.uint64, np.uint64, np.uint64]
U = np.uint64
INSIDE, HEIGHT = ziggurat.ki_double, ziggurat.fi_double
WIDTH = np.concatenate([ziggurat.wi_double, -ziggurat.wi_double])  # the ninth bit is the sign
TAIL, PER_TAIL = ziggurat.ziggurat_nor_r, ziggurat.ziggurat_nor_inv_r


@inner
def _bits(state: State) -> tuple[np.uint64, State]:
    a, b, c, count = state
    bits = a + b + count
    return bits, (b ^ b >> U(11), c + (c << U(3)), (c << U(24) | c >> U(40)) + bits, count + U(1))


@inner
def _uniform(state: State) -> tuple[float, State]:
    bits, state = _bits(state)
    return float(bits >> U(11)) / 2.0**53, state


@inner
def _beyond(state: State) -> tuple[float, State]:
    """|z| given |z| > TAIL."""
    while True:
        u, state = _uniform(state)
        v, state = _uniform(state)
        excess = -PER_TAIL * math.log1p(-u)
        if -2 * math.log1p(-v) > excess * excess:
            return TAIL + excess, state


@kernel("(u8[::1], f8[::1])", fastmath=False)
def fill_normal(words: np.ndarray, out: Array) -> None:
    """`words` is the generator's state, which moves on."""
    state, i = (words[0], words[1], words[2], words[3]), U(0)
    while i < U(len(out)):
        bits, state = _bits(state)
        layer, along = bits & U(255), bits >> U(9) & U(2**52 - 1)
        out[i] = z = np.int64(along) * WIDTH[bits & U(511)]
        if along >= INSIDE[layer]:
            if layer:
                u, state = _uniform(state)
                level = (HEIGHT[layer - U(1)] - HEIGHT[layer]) * u + HEIGHT[layer]
                if level >= math.exp(-0.5 * z * z):
                    continue
            else:
                far, state = _beyond(state)
                out[i] = -far if along & U(256) else far
        i += U(1)
    words[0], words[1], words[2], words[3] = state
