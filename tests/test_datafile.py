"""Tables as people save them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from biasvar import StudyError
from biasvar.scenarios.datafile import DataFile

CLEAN = pd.DataFrame(
    {"età": [1.5, -2.25, 1234.5, 4.0], "težina": [10, 20, 30, 40], "y": [0.1, 1e-5, 0.3, 0.7]}
)
COMMAS = CLEAN.to_csv(index=False)
ITALIAN = CLEAN.to_csv(index=False, sep=";", decimal=",")


def read(tmp_path, content, **options):
    path = tmp_path / "data.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    file = DataFile(path, options)
    return file.names, file.numbers(file.names)


def assert_clean(names, numbers):
    assert names == list(CLEAN)
    assert_array_equal(numbers, CLEAN)


@pytest.mark.parametrize(
    "content",
    [
        COMMAS,
        ITALIAN,
        CLEAN.to_csv(index=False, sep="\t", decimal=","),
        CLEAN.to_csv(index=False, sep=";"),
        CLEAN.to_csv(index=False, decimal=","),
        CLEAN.to_csv(),
        CLEAN.to_csv(sep=";", decimal=",", quoting=2),
        CLEAN.to_csv(sep="\t", index_label=False),
        CLEAN.rename_axis("Unnamed: 0").to_csv(),
        COMMAS.replace(",", ", "),
        COMMAS.replace("\n", ",\n"),
        COMMAS.replace("\n", "\n\n"),
        COMMAS.replace("\n", "\r"),
        COMMAS.replace("-2.25", "−2.25"),
        "Misure, Milano\n\n" + COMMAS,
        CLEAN.rename_axis("...1").to_csv(),
        ITALIAN.replace("\n", "\r\n").encode("utf-8-sig"),
        ITALIAN.replace("1234,5", "1.234,5"),
        ITALIAN + ";;\n;;\n",
        "Misure del 2024, seconda serie\n\n" + ITALIAN,
        "Mjerenja;;\n;;\n" + ITALIAN,
        "A title, with a comma\n" + COMMAS,
        "Anno;2024\n" + ITALIAN,
    ],
)
def test_every_form_gives_the_clean_table(tmp_path, content):
    assert_clean(*read(tmp_path, content))


def test_parquet_and_xlsx(tmp_path):
    CLEAN.set_axis([7, 3, 9, 1]).to_parquet(tmp_path / "a.parquet")
    CLEAN.to_excel(tmp_path / "a.xlsx")
    with pd.ExcelWriter(tmp_path / "b.xlsx") as book:
        pd.DataFrame([["Title"]]).to_excel(book, sheet_name="data", header=False, index=False)
        CLEAN.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=False)
        CLEAN.to_excel(book, sheet_name="other")
    for name, options in [("a.parquet", {}), ("a.xlsx", {}), ("b.xlsx", {"sheet": "data"})]:
        assert_clean(*read(tmp_path, (tmp_path / name).read_bytes(), **options))
    with pytest.raises(StudyError, match="set `sheet`"):
        read(tmp_path, (tmp_path / "b.xlsx").read_bytes())


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x\n1,5\n2,5\n3\n", {}, [[1.5], [2.5], [3]]),
        ("Title\nx\n1.5\n2\n", {}, [[1.5], [2]]),
        ("a;b\n1,234;2\n", {"decimal": ","}, [[1.234, 2]]),
        ("a;b\n1,234;2\n", {"decimal": "."}, [[1234, 2]]),
        ("a,b\n1.234,2\n", {}, [[1.234, 2]]),
        ("1,2\n3,4\n", {"header": False, "sep": ","}, [[1, 2], [3, 4]]),
        ("0,1\n3,4\n", {"skip": 0, "sep": ","}, [[3, 4]]),
        (",0,1\n0,3,4\n1,5,6\n", {}, [[3, 4], [5, 6]]),
        ("Misure\n,x\n1,2\n2,4\n", {}, [[2], [4]]),
        ("Misure, Milano\n\nx,y\n1,2\n", {}, [[1, 2]]),
        ("à,b\n1,2\n".encode("utf-16"), {"encoding": "utf-16"}, [[1, 2]]),
        (";a\nMedia;1\nAlta;2\nMedia;3\n", {}, [[1], [2], [3]]),
        ("a;b\n33\u00a0198,78;2\n-1\u202f000;3\n", {}, [[33198.78, 2], [-1000, 3]]),
        ("a|b\n1|2\n", {"sep": "|"}, [[1, 2]]),
        ("č,b\n1,2\n".encode("iso-8859-2"), {"encoding": "iso-8859-2"}, [[1, 2]]),
    ],
)
def test_narrow_tables_and_options(tmp_path, content, options, expected):
    assert_array_equal(read(tmp_path, content, **options)[1], expected)


def test_numbers_survive_to_the_last_bit(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)), columns=["a", "b"])
    assert_array_equal(read(tmp_path, frame.to_csv(sep=";", decimal=","))[1], frame)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n\n3,NA\n", "column 'b', row 4: the value is missing"),
        ("a,b\n1,\n3,4\n", "column 'b', row 2: the value is missing"),
        ("a,b\nNA,NA\n3,4\n5,6\n", "column 'a', row 2: the value is missing"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "column 'c', row 3: the value is missing"),
        ("a,b\n1,red\n3,blue\n", "column 'b', row 2: 'red' is not a number"),
        ("a,b\n1,red\n3,4\n5,6\n", "column 'b', row 2: 'red' is not a number"),
        ("a,b\nlow,red\n3,4\n5,6\n", "row 2"),
        ("a,b\n1,inf\n", "row 2: 'inf' is not a number"),
        ("a;b\n1,234;2\n", "set `decimal`"),
        ("a;b\n1.234;2\n", "set `decimal`"),
        ("a;b\n1,5;2.5\n", "row 2: '2.5' is not a number"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "`sep`"),
        ("1.5,2\n3.5,4\n", "`header: false`"),
        ("a;b;\n1,7;2;7\n3,9;4;8\n", "column 3 has a value but no name"),
        ("a;b\n5;2;7\n3;4;8\n", "column 3 has a value but no name"),
        ("x\n<0.1\n1\n2\n", "row 2: '<0.1' is not a number"),
        ("x\n-Inf\n1\n2\n", "row 2"),
        ("Peso, kg\n1,25\n2,3\n", "Set `sep`"),
        ("a\tb\n1.250\t1\n980\t2\n", "set `decimal`"),
        (",a\n1,2\n2,3\nTotale,5\n", "row 4: delete this row of totals"),
        (";a;y\nA;1,5;2\nB;2,5;3\nTotale complessivo;4;5\n", "row 4: delete this row of totals"),
        (";a\nA;1\nB;2\nSveukupno;3\nProsjek;1,5\n", "row 4: delete this row of totals"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as xlsx"),
        ("età,b\n1,2\n".encode("cp1252"), "set `encoding`"),
        ("a,a\n1,2\n", "two columns named 'a'"),
        ("a,b\n", "no rows of data"),
        ("", "no rows of data"),
        (b"PAR1 cut short", "cannot read data.csv"),
        (bytes(range(256)), "data.csv"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(StudyError, match=message):
        read(tmp_path, content)


def test_a_date_column_does_not_settle_the_decimal_mark(tmp_path):
    (tmp_path / "a.csv").write_text("datum;cijena\n12.03.2024;1.250\n13.03.2024;980\n")
    with pytest.raises(StudyError, match="set `decimal`"):
        DataFile(tmp_path / "a.csv", {}).numbers(["cijena"])
    assert_array_equal(
        DataFile(tmp_path / "a.csv", {"decimal": ","}).numbers(["cijena"]), [[1250], [980]]
    )
