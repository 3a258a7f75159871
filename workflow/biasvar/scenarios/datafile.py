"""Tables of numbers as people save them: CSV in its local forms, xlsx and Parquet."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from clevercsv import Sniffer

from biasvar.arrays import Array, Spec
from biasvar.errors import StudyError, suggest
from biasvar.limits import within_limit
from biasvar.scenarios.formula import find_name
from biasvar.scenarios.numerals import MISSING, NUMERAL, decimal_mark, to_numbers
from biasvar.study.document import ENCODINGS, read_bytes

ROW_NAMES = re.compile(r"|Unnamed: 0|__index_level_\d+__")  # what R and pandas call them
HEAD = 200  # rows in which the header is looked for


class DataFile:
    """The cells below the header, indexed by their row in the file."""

    def __init__(self, path: Path, options: Spec) -> None:
        self._name, self._decimal = path.name, options.get("decimal")
        self._sep = ""
        content = read_bytes(path, "bytes in a data file")
        try:
            if content.startswith(b"PAR1"):
                self._cells = _parquet(content)
            else:
                rows = self._xlsx if content.startswith(b"PK\x03\x04") else self._csv
                self._cells = self._below_header(rows(content, options), options)
        except StudyError:
            raise
        except Exception as error:  # each format's reader has its own kinds
            raise StudyError(f"cannot read {self._name}: {error}") from None
        self.names = [name for name in self._cells.columns if not ROW_NAMES.fullmatch(name)]
        if self._cells.empty or not self.names:
            raise StudyError(f"{self._name} has no rows of data")

    def column_name(self, name: str) -> str:
        j = find_name(name, self.names)
        if j is None:
            hint = "" if name.isascii() else " If its letters look wrong, set `encoding`."
            raise StudyError(
                f"{self._name} has no column '{name}'; {suggest(name, self.names)}{hint}"
            )
        return self.names[j]

    def numbers(self, names: Sequence[str]) -> Array:
        for name in names:
            if self.names.count(name) > 1:
                raise StudyError(f"{self._name} has two columns named '{name}'")
        texts = [self._cells[n] for n in self.names if self.names.count(n) == 1]
        mark = self._decimal or decimal_mark(texts, names, self._sep, self._name)
        return np.column_stack([to_numbers(self._cells[n], mark, self._name) for n in names])

    def _csv(self, content: bytes, options: Spec) -> pd.DataFrame:
        if encoding := options.get("encoding"):
            text = content.decode(encoding).removeprefix("\ufeff")
        elif (decoded := from_bytes(content, cp_isolation=ENCODINGS).best()) is not None:
            text = str(decoded)
        else:
            raise StudyError(f"{self._name} is not CSV, xlsx or Parquet; if it is, set `encoding`")
        lines = io.StringIO(text, newline=None).readlines()
        skip = options.get("skip") or 0
        self._sep = options.get("sep") or _separator(lines[skip : skip + HEAD], options)
        width = max((line.count(self._sep) for line in lines), default=0) + 1
        within_limit(width - 2, "predictors")
        within_limit(width * len(lines), "numbers in a design")
        return pd.read_csv(
            io.StringIO("".join(lines)),
            sep=self._sep,
            names=range(width),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )

    def _xlsx(self, content: bytes, options: Spec) -> pd.DataFrame:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        within_limit(unpacked, "bytes in a data file")
        book = pd.ExcelFile(io.BytesIO(content), engine="openpyxl")
        sheet = options.get("sheet")
        titles = [str(title) for title in book.sheet_names]
        if sheet is not None and sheet not in titles:
            raise StudyError(f"{self._name} has no such sheet; {suggest(sheet, titles)}", "sheet")
        sheets = book.parse([sheet] if sheet else None, header=None, dtype=object, na_filter=False)
        filled = {title: cells for title, cells in sheets.items() if not cells.empty}
        if len(filled) > 1:
            raise StudyError(f"{self._name} has the sheets {', '.join(filled)}; set `sheet`")
        return next(iter(filled.values()), pd.DataFrame())

    def _below_header(self, cells: pd.DataFrame, options: Spec) -> pd.DataFrame:
        cells = cells.set_axis(cells.index + 1).iloc[options.get("skip") or 0 :]
        cells = cells.apply(_stripped)
        filled = cells != ""
        cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
        if cells.empty:
            return cells
        if not options.get("header", True):
            return cells.set_axis([f"x{j + 1}" for j in range(cells.shape[1])], axis=1)
        top = [[str(cell) for cell in row] for row in cells.head(HEAD).to_numpy()]
        at = 0 if options.get("skip") is not None else self._header_row(top)
        names = [unicodedata.normalize("NFC", name) for name in top[at]]
        cells = cells.iloc[at + 1 :]
        if all(names[:-1]) and not names[-1] and self._sep != "," and (cells != "").all(axis=None):
            names = ["", *names[:-1]]  # R's write.table gives its row names no header cell
        for j, name in enumerate(names[1:], 1):
            if not name and len(rows := cells.index[cells.iloc[:, j] != ""]):
                raise StudyError(
                    f"{self._name}, row {rows[0]}: column {j + 1} has a value but no name; "
                    "name it, or set `sep` or `skip` if the table is read wrongly"
                )
        return cells.set_axis(names, axis=1)

    def _header_row(self, top: list[list[str]]) -> int:
        """The first of the fullest rows above the data: a title has fewer cells."""
        filled = [[cell for cell in row if cell] for row in top]
        numeric = [sum(bool(re.fullmatch(NUMERAL, cell)) for cell in row) for row in filled]
        width, usual = np.median([len(row) for row in filled]), max(np.median(numeric), 1)

        def is_data(i: int) -> bool:
            last = filled[i][-1]
            ends_as_data = re.fullmatch(NUMERAL, last) or last.lower() in MISSING
            return numeric[i] >= usual or bool(ends_as_data and len(filled[i]) >= width)

        start = next(filter(is_data, range(len(top))), 1)
        if start > 0:
            # Above a single column a title is as full as the header, and comes before it.
            return start - 1 if width == 1 else max(range(start), key=lambda i: len(filled[i]))
        if not top[0][0]:  # numbered columns after pandas' unnamed index
            return 0
        raise StudyError(
            f"the first row of {self._name} holds numbers; set `header: false` if it is data, "
            "or `skip` to the number of rows above the header"
        )


def _stripped(column: pd.Series) -> pd.Series:
    if column.dtype == object:  # a spreadsheet's cells: numbers stay numbers
        return pd.Series(
            [c.strip() if isinstance(c, str) else c for c in column], column.index, object
        )
    return column.fillna("").str.strip()


def _separator(lines: list[str], options: Spec) -> str:
    lines = [line for line in lines if line.strip()]
    words = [line for line in lines if not re.fullmatch(NUMERAL, line.strip().strip('"'))]
    # Lone numbers below a header with no comma: one column, whose commas are decimal.
    if words and len(words) < len(lines) and words == lines[: len(words)]:
        if len(next(csv.reader(words[-1:]))) == 1:
            return ";"
    elif not words and options.get("decimal") == ",":
        return ";"
    rows = max(20, 20_000 // max(map(len, lines), default=1))
    dialect = Sniffer().sniff("".join(lines[:rows]), delimiters=",;\t")
    if dialect is None:
        raise StudyError("cannot tell what separates the file's columns; set `sep`")
    return dialect.delimiter or ","


def _parquet(content: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(content))
    within_limit(file.metadata.num_rows * file.metadata.num_columns, "numbers in a design")
    cells = file.read().to_pandas(ignore_metadata=True)
    return cells.set_axis(cells.index + 1)


@lru_cache(maxsize=2)
def _open(path: Path, changed: Any, options: tuple[tuple[str, Any], ...]) -> DataFile:
    return DataFile(path, dict(options))


def open_table(design: Spec) -> DataFile:
    """The file of a design, read once for all the scenarios of a sweep."""
    options = tuple((key, value) for key, value in design.items() if key != "columns")
    path = Path(design["path"])
    return _open(path, path.exists() and (path.stat().st_mtime_ns, path.stat().st_size), options)
