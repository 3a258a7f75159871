"""Numbers typed the Italian or Croatian way, which YAML would read as other numbers."""

import re
from itertools import pairwise

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from biasvar.errors import StudyError


def _plain(node: Node, pattern: str) -> bool:
    return (
        isinstance(node, ScalarNode) and not node.style and bool(re.fullmatch(pattern, node.value))
    )


def _refuse_thousands(node: Node) -> None:
    if _plain(node, r"[1-9][0-9]{0,2}\.000"):
        raise StudyError(
            f"{node.value} may have a thousands mark; write {node.value.replace('.', '')} or "
            f"{node.value[:-4]}",
            f"line {node.start_mark.line + 1}",
        )


def _refuse_decimal_commas(items: list[Node]) -> None:
    """[0,5, 1] has commas of two kinds, where [0,5,1] and [0, 5, 1] have one."""
    neighbours = [(a, b) for a, b in pairwise(items) if a.end_mark.line == b.start_mark.line]
    tight = [(a, b) for a, b in neighbours if b.start_mark.index == a.end_mark.index + 1]
    for a, b in tight if len(tight) < len(neighbours) else ():
        if _plain(a, "[-+]?[0-9]+") and _plain(b, "[0-9]+"):
            raise StudyError(
                f"is {a.value},{b.value} one number or two? Write decimals with a point and no "
                "thousands mark, and put a space after each comma",
                f"line {a.start_mark.line + 1}",
            )


def refuse_doubtful_numbers(root: Node) -> None:
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if id(node) in seen:  # an alias
            continue
        seen.add(id(node))
        if isinstance(node, SequenceNode):
            _refuse_decimal_commas(node.value)
            waiting += node.value
        elif isinstance(node, MappingNode):
            for _, value in node.value:
                _refuse_thousands(value)
                waiting.append(value)
