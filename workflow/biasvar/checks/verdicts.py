"""A verdict from an estimate and its standard error."""

from typing import NamedTuple

PASS, FAIL, UNDECIDED, NOT_APPLICABLE = "pass", "fail", "undecided", "not applicable"
Z = 3  # standard errors within which the truth is taken to lie
ENOUGH = 1000  # replicates below which standard errors are too rough to convict


class Check(NamedTuple):
    expected: float
    computed: float
    tolerance: float
    verdict: str
    relation: str = "="  # of computed to expected
    claim: str = ""  # its key in the language files
    scenario: str = ""
    method: str = ""
    setting: str = ""


def _verdict(holds: bool, broken: bool) -> str:
    return PASS if holds else FAIL if broken else UNDECIDED


def equal(computed: float, expected: float, tolerance: float, se: float = 0) -> Check:
    gap = abs(computed - expected)
    verdict = _verdict(gap + Z * se <= tolerance, not gap - Z * se <= tolerance)
    return Check(expected, computed, tolerance, verdict)


def below(computed: float, bound: float, se: float = 0) -> Check:
    verdict = _verdict(computed + Z * se < bound, not computed - Z * se < bound)
    return Check(bound, computed, Z * se, verdict, "<")


def above(computed: float, bound: float, se: float = 0) -> Check:
    return below(-computed, -bound, se)._replace(expected=bound, computed=computed, relation=">")


def weakest(checks: list[Check]) -> Check:
    """One check for a claim that needs all of `checks`: the one nearest to failing."""

    def strength(check: Check) -> tuple[int, float]:
        gap = abs(check.computed - check.expected)
        margin = check.tolerance - gap if check.relation == "=" else gap - check.tolerance
        return (FAIL, UNDECIDED, PASS).index(check.verdict), margin

    return min(checks, key=strength)
