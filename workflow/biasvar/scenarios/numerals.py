"""Cells to numbers, with a decimal point or a decimal comma."""

import numpy as np
import pandas as pd

from biasvar.arrays import Array
from biasvar.errors import StudyError

NUMERAL = r"[-+−]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?"
SPACED = "[-+−]?[1-9][0-9]{0,2}(?:[\u00a0\u202f][0-9]{3})+(?:[.,][0-9]*)?"  # as 33 198,78
MISSING = {"", "na", "n/a", "nan", "null", "none", "#n/a", "n.d.", "nd", "-", "<na>"}


def _grouped(mark: str) -> str:
    """Digits in groups of three, as in 1,234,567."""
    return rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+"


def _texts(column: pd.Series) -> pd.Series:
    """The cells that are text. Spreadsheets and Parquet also hold numbers as numbers."""
    if column.dtype == object:
        return column[[isinstance(cell, str) for cell in column]].astype(str)
    return column if isinstance(column.dtype, pd.StringDtype) else column.iloc[:0].astype(str)


def decimal_mark(columns: list[pd.Series], sep: str, file: str) -> str:
    """The mark that some cell proves to be decimal: 1,5 does, and 1,234 does not."""
    doubtful = None
    for column in columns:
        texts = _texts(column)
        texts = texts[texts.str.fullmatch(NUMERAL)]
        for mark, other in (",.", ".,"):
            last = texts[texts.str.contains(f"[{mark}][^{other}]*$")]
            if not last.str.fullmatch(f"[-+−]?{_grouped(mark)}").all():
                return mark
            # Between commas, 1.234 can only be a decimal.
            if len(last) and not (mark == "." and sep == ","):
                doubtful = doubtful or (column.name, last.index[0], last.iloc[0])
    if doubtful:
        name, row, cell = doubtful
        raise StudyError(
            f"{file}, column '{name}', row {row}: {cell} may have a decimal mark or a thousands "
            "mark; set `decimal` to '.' or ','"
        )
    return "."


def to_numbers(column: pd.Series, mark: str, file: str) -> Array:
    other = "," if mark == "." else "."
    texts = _texts(column)
    pattern = rf"[-+−]?(?:(?:{_grouped(other)}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    valid = texts[texts.str.fullmatch(pattern + r"(?:[eE][-+]?[0-9]+)?")]
    for old, new in ((other, ""), (mark, "."), ("−", "-")):
        valid = valid.str.replace(old, new)
    numbers = pd.Series(np.nan, column.index)
    numbers[valid.index] = valid.astype("float64[pyarrow]").to_numpy(float)
    rest = column.drop(texts.index)
    if rest.dtype.kind in "biufO" and not isinstance(rest.dtype, pd.StringDtype):
        numbers[rest.index] = pd.to_numeric(rest.astype(object), errors="coerce").astype(float)
    if len(bad := numbers.index[~np.isfinite(numbers)]):
        cell = str(column[bad[0]])
        if cell.lower() in MISSING:
            cause = "the value is missing"
        else:
            cause = (
                f"'{cell[:40]}' is not a number with the decimal mark '{mark}'; mend it, list the "
                "numeric `columns`, or set `skip`, `sep` or `decimal`"
            )
        raise StudyError(f"{file}, column '{column.name}', row {bad[0]}: {cause}")
    return numbers.to_numpy(float)
