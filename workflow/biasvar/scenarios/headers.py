"""Where a table starts in a file, and what separates its columns."""

import csv
import re

import numpy as np
import pandas as pd
from clevercsv import Sniffer

from biasvar.arrays import Spec
from biasvar.errors import StudyError
from biasvar.scenarios.numerals import MISSING, NUMERAL

TOTALS = re.compile(
    r"(grand |sub|sve)?(tot|total[ei]?|sum|summa|somma|ukupno|ukupni|zbroj|mean|average|media"
    r"|prosjek)\b.*",
    re.IGNORECASE,
)


def separator(lines: list[str], options: Spec) -> str:
    lines = [line for line in lines if line.strip()]
    words = [line for line in lines if not re.fullmatch(NUMERAL, line.strip().strip('"'))]
    # Lone numbers below a header with no comma: one column, whose commas are decimal.
    if words and len(words) < len(lines) and words == lines[: len(words)]:
        if len(next(csv.reader(words[-1:]))) == 1:
            return ";"
        if ", " in words[-1]:
            raise StudyError(f"is {words[-1].strip()!r} one column or two? Set `sep` to ';' or ','")
    elif not words and options.get("decimal") == ",":
        return ";"
    rows = max(20, 20_000 // max(map(len, lines), default=1))
    dialect = Sniffer().sniff("".join(lines[:rows]), delimiters=",;\t")
    if dialect is None:
        raise StudyError("cannot tell what separates the file's columns; set `sep`")
    return dialect.delimiter or ","


def header_row(top: list[list[str]], lines: pd.Index, file: str) -> int:
    """The first of the fullest rows above the data: a title has fewer cells."""
    filled = [[cell for cell in row if cell] for row in top]
    numeric = [sum(bool(re.fullmatch(NUMERAL, cell)) for cell in row) for row in filled]
    width, usual = np.median([len(row) for row in filled]), max(np.median(numeric), 1)

    def is_data(i: int) -> bool:
        last = filled[i][-1].lower()
        ends_as_data = last in MISSING or not re.search(r"[^\W\d]", last.replace("inf", ""))
        return numeric[i] >= usual or (ends_as_data and len(filled[i]) >= width)

    if start := next(filter(is_data, range(len(top))), 1):
        if len(top[0]) == 1:
            return start - 1  # above a single column, a title is as full as the header
        # An empty line sets a title apart.
        above = [i for i in range(start) if lines[start - 1] - lines[i] == start - 1 - i]
        return max(above, key=lambda i: (bool(top[i][-1]), len(filled[i])))
    if not top[0][0]:  # numbered columns after pandas' unnamed index
        return 0
    raise StudyError(
        f"the first row of {file} holds numbers; set `header: false` if it is data, "
        "or `skip` to the number of rows above the header"
    )


def are_row_names(column: pd.Series) -> bool:
    counted = column.str.fullmatch("[0-9]+").all() and (np.diff(column.astype(int)) == 1).all()
    return bool(counted or not column.str.fullmatch(NUMERAL).any())


def refuse_totals(cells: pd.DataFrame, file: str) -> None:
    """A label that other rows share is a category, such as an Italian school's `Media`."""
    last = cells.tail(3)
    for i, j in np.ndindex(last.shape):
        if TOTALS.fullmatch(str(cell := last.iat[i, j])) and (cells.iloc[:, j] == cell).sum() == 1:
            raise StudyError(
                f"{file}, row {last.index[i]}: delete this row of totals, or if it is data, "
                f"rename '{cell}'"
            )
