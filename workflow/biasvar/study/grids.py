"""The forms of a grid, and the `vary` sweeps built from them."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from biasvar.errors import StudyError, under
from biasvar.limits import within_limit
from biasvar.study.labels import label
from biasvar.study.schema import Range
from biasvar.study.validation import validate

COUNTS = {
    *("n", "p", "count", "folds", "k", "degree", "steps", "components"),
    *("n_estimators", "n_neighbors", "n_components", "max_depth", "max_iter", "max_features"),
    *("max_leaf_nodes", "min_samples_leaf", "min_samples_split"),
}


def grid_values(form: Any, name: str = "") -> list[Any]:
    """The values of a list, `{from, to, step}` or `{from, to, count, log}`.

    Where `name` is that of a count, a range between whole numbers is rounded to distinct ones.
    """
    if isinstance(form, dict) and "kind" not in form and {"from", "to"} & form.keys():
        # scikit-learn reads max_features 1 and 1.0 differently, so the type follows the writing.
        written_whole = not any(isinstance(form.get(k), float) for k in ("from", "to", "step"))
        whole = written_whole and re.split(r"\.|__", name)[-1] in COUNTS
        values = _range_values(validate(Range, form), whole)
        if written_whole and all(value.is_integer() for value in values):
            values = [int(value) for value in values]
    else:
        values = form if isinstance(form, list) else [form]
    if not values:
        raise StudyError("needs at least one value")
    within_limit(len(values), "values in a grid")
    repeated, times = Counter(map(label, values)).most_common(1)[0]
    if times > 1:
        raise StudyError(f"the value {repeated} is there {times} times")
    return values


def _range_values(span: Range, whole: bool) -> list[float]:
    if span.count is None:
        # In decimal arithmetic three steps of 0.1 are 0.3, and the last value is not lost.
        start, stop, step = (Decimal(str(x)) for x in (span.start, span.to, span.step or 1))
        within_limit(float((stop - start) / step + 1), "values in a grid")
        return [float(start + i * step) for i in range(int((stop - start) / step) + 1)]
    shares = [i / max(span.count - 1, 1) for i in range(span.count)]
    if span.log:
        values = [span.start ** (1 - t) * span.to**t for t in shares]
    else:
        values = [span.start * (1 - t) + span.to * t for t in shares]
    if whole:
        return list(dict.fromkeys(float(round(value)) for value in values))
    # Rounding hides the last bits of pow, which differ between machines.
    return [float(f"{value:.12g}") for value in values]


class Copy(NamedTuple):
    name: str
    base: str
    varied: dict[str, Any]
    body: dict[str, Any]


def copies(name: str, body: dict[str, Any]) -> Iterator[Copy]:
    """One copy per combination in each mapping of `vary`, named `name[key=value,…]`."""
    vary = body.get("vary") or {}
    body = {key: value for key, value in body.items() if key != "vary"}
    sweeps = []
    with under(name, "vary"):
        for mapping in vary if isinstance(vary, list) else [vary]:
            if not isinstance(mapping, dict):
                raise StudyError("must map paths to values, as in {noise.sd: [1, 2]}")
            sweep = {}
            for path, form in mapping.items():
                with under(path):
                    sweep[path] = grid_values(form, path)
            sweeps.append(sweep)
        count = sum(math.prod(map(len, sweep.values())) for sweep in sweeps)
        within_limit(count, "copies of a scenario or method")
        within_limit(count * len(json.dumps(body)) / 10, "numbers in a design")
    for sweep in sweeps:
        for values in product(*sweep.values()):
            varied, copied = dict(zip(sweep, values, strict=True)), deepcopy(body)
            for path in sorted(varied):
                with under(name, "vary", path):
                    _assign(copied, re.findall(r"[^.\[\]]+", path), deepcopy(varied[path]))
            suffix = ",".join(f"{path}={label(value, 6)}" for path, value in varied.items())
            yield Copy(f"{name}[{suffix}]" if varied else name, name, varied, copied)


def _assign(node: Any, steps: list[str], value: Any) -> None:
    if not steps or not isinstance(node, list | dict):
        raise StudyError("this path leads nowhere")
    within_limit(len(steps), "levels of nesting")
    step: Any = steps[0]
    if isinstance(node, list):
        if not step.isdecimal() or int(step) >= len(node):
            raise StudyError(f"'{step}' is no place in a list of {len(node)}, counted from 0")
        step = int(step)
    if len(steps) == 1:
        node[step] = value
    else:
        _assign(
            node[step] if isinstance(node, list) else node.setdefault(step, {}), steps[1:], value
        )
