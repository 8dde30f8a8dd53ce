import csv
import datetime
import itertools

import openpyxl
import pytest

from grader.core.errors import InputError
from grader.core.tables import read_rows

ROWS = [["Turma 1"], [], ["Nome", "Nota"], ["Conceição, João", "8,5"], ['a;"b"\nc', "7,0"]]


def test_every_dialect_reads_the_same(tmp_path):
    path = tmp_path / "t.csv"
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac_roman"]
    for separator, encoding, ending in itertools.product(",;\t", encodings, ["\n", "\r\n"]):
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator, lineterminator=ending).writerows(ROWS)
        assert read_rows(path) == ROWS, (separator, encoding)


def test_workbook_cells_are_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet()
    sheet.append([])
    sheet.append([12345.0, 8.5, datetime.datetime(2026, 3, 2, 21, 5)])
    book.save(tmp_path / "t.xlsx")
    assert read_rows(tmp_path / "t.xlsx") == [["", "", ""], ["12345", "8.5", "2026-03-02 21:05"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0", ".xls"),
        (b"PK\x03\x04x", "workbook"),
        (b"", "empty"),
        (b'a,b\n"c,d\ne,f', "row 2"),
    ],
)
def test_trouble_names_its_cause(tmp_path, data, cause):
    (tmp_path / "t").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_rows(tmp_path / "t")
