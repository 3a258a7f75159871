"""Tables of numbers as people save them: CSV in its local forms, xlsx and Parquet."""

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

from biasvar.arrays import Array, Spec
from biasvar.errors import StudyError, suggest
from biasvar.limits import within_limit
from biasvar.scenarios.formula import find_name
from biasvar.scenarios.headers import are_row_names, header_row, refuse_totals, separator
from biasvar.scenarios.numerals import SPACED, decimal_mark, to_numbers
from biasvar.study.document import read_bytes

# What R, readr and pandas call a column of row names.
ROW_NAMES = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")
HEAD = 200  # rows in which the header is looked for


class DataFile:
    """The cells below the header, indexed by their row in the file."""

    def __init__(self, path: Path, options: Spec) -> None:
        self._name, self._decimal = path.name, options.get("decimal")
        self._sep = ""
        self._fields: list[int] = []  # in each line of a CSV file
        content = read_bytes(path, "bytes in a data file")
        if content.startswith(b"\xd0\xcf\x11\xe0") or b"mimetypeapplication/" in content[:60]:
            raise StudyError(f"{self._name} is an xls or ods workbook; save it as xlsx or CSV")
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
            raise StudyError(f"{self._name} has no column '{name}'; {suggest(name, self.names)}")
        return self.names[j]

    def numbers(self, names: Sequence[str]) -> Array:
        for name in names:
            if self.names.count(name) > 1:
                raise StudyError(f"{self._name} has two columns named '{name}'")
        columns = [self._cells[name] for name in names]
        mark = self._decimal or decimal_mark(columns, self._sep, self._name)
        return np.column_stack([to_numbers(column, mark, self._name) for column in columns])

    def _csv(self, content: bytes, options: Spec) -> pd.DataFrame:
        try:
            # Windows encodings cannot be told apart by their bytes: à in one is ŕ in another.
            text = content.decode(options.get("encoding", "utf-8")).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise StudyError(
                f"{self._name} is not {error.encoding} text; save it as UTF-8, or set `encoding` "
                "(cp1252 for Excel in Italy, cp1250 in Croatia, utf-16 for its Unicode text)"
            ) from None
        lines = io.StringIO(text, newline=None).readlines()
        skip = options.get("skip") or 0
        self._sep = options.get("sep") or separator(lines[skip : skip + HEAD], options)
        self._fields = [line.count(self._sep) + 1 for line in lines]
        width = max(self._fields, default=1)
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
        sheets = pd.read_excel(
            book, [sheet] if sheet else None, header=None, dtype=object, na_filter=False
        )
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
        at = 0 if options.get("skip") is not None else header_row(top, cells.index, self._name)
        names = [unicodedata.normalize("NFC", name) for name in top[at]]
        short = self._fields and self._fields[cells.index[at] - 1] == len(names) - 1
        cells = cells.iloc[at + 1 :]
        if short and self._sep != "," and are_row_names(cells.iloc[:, 0]):
            names = ["", *names[:-1]]  # R's write.table gives its row names no header cell
        refuse_totals(cells, self._name)
        for j, name in enumerate(names[1:], 1):
            if not name and len(rows := cells.index[cells.iloc[:, j] != ""]):
                raise StudyError(
                    f"{self._name}, row {rows[0]}: column {j + 1} has a value but no name; "
                    "name it, or set `sep` or `skip` if the table is read wrongly (R's write.table "
                    "needs row.names = FALSE)"
                )
        return cells.set_axis(names, axis=1)


def _stripped(column: pd.Series) -> pd.Series:
    if column.dtype == object:  # a spreadsheet's cells: numbers stay numbers
        return pd.Series(
            [c.strip() if isinstance(c, str) else c for c in column], column.index, object
        )
    column = column.fillna("").str.strip()
    spaced = column.str.fullmatch(SPACED)
    return column.mask(spaced, column[spaced].str.replace(r"[^-+−.,0-9]", "", regex=True))


def _parquet(content: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(content))
    within_limit(file.metadata.num_rows * file.metadata.num_columns, "numbers in a design")
    cells = file.read().to_pandas()  # pandas' index becomes an index again, and so no predictor
    return cells.set_axis(range(1, len(cells) + 1)).rename(columns=str)


@lru_cache(maxsize=2)
def _open(path: Path, changed: Any, options: tuple[tuple[str, Any], ...]) -> DataFile:
    return DataFile(path, dict(options))


def open_table(design: Spec) -> DataFile:
    """The file of a design, read once for all the scenarios of a sweep."""
    options = tuple((key, value) for key, value in design.items() if key != "columns")
    path = Path(design["path"])
    return _open(path, path.exists() and (path.stat().st_mtime_ns, path.stat().st_size), options)
