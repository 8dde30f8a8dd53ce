import csv
import html
import io
import random
import re
import zipfile
from dataclasses import replace
from decimal import Decimal

import openpyxl
import pytest

from grader.core.results import Adjustment, Origin, Person, Results, Sheet
from grader.core.texts import Text
from grader.lms import feedback_zip, filled_sheet
from grader.lms.moodle import upload_steps
from grader.reports.spreadsheets import grades_xlsx
from tests.importers import MOODLE, canvas_gradebook, moodle_feedback, moodle_worksheet, php_rows
from tests.marking.records import read_sheet
from tests.sample_results import CRASH, DOUBT, RUN_INFO, graded, unmarked

NUMBERS = [str(number) for number in range(1, 6)]


def seated(*grades, handins=NUMBERS, platform="moodle"):
    grades = [
        replace(grade, person=Person(grade.name, number=own), origin=Origin(platform, handin))
        for grade, own, handin in zip(grades, NUMBERS, handins, strict=False)
    ]
    return Results(RUN_INFO, tuple(grades))


def worksheet(tmp_path, language="pt", cells=()):
    """`cells` has the first rows' existing grades and comments."""
    prefix, *labels = MOODLE[language]
    rows = [[*labels, "Maximum grade", "Online text"]]
    for number, (grade, comment) in zip(NUMBERS, [*cells, *[("", "")] * 5], strict=False):
        rows.append([prefix + number, grade, "-", comment, "100", 'print("a\\")\n\\'])
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return read_sheet(tmp_path / "sheet.csv")


def everyone(results):
    return {mark.id for mark in results.marks}


def uploaded(sheet, results, **options):
    return moodle_worksheet(
        filled_sheet(sheet, results, everyone(results)).encode(), NUMBERS, 100, sheet.language, **options
    )


def zipped(platform, results):
    return feedback_zip(Sheet(platform, (), (), 0), page_of, results, everyone(results))


def page_of(grade):
    return grade.name.encode()


@pytest.mark.parametrize("language", ["pt", "en"])
def test_marks_are_scaled_and_no_zero_is_silent(tmp_path, language):
    zero = graded("Bia", score=Decimal(0), review=(DOUBT,))
    confirmed = replace(zero, adjustments=(Adjustment("mark", Text("Arquivo vazio.")),))
    results = seated(graded("Ana", CRASH, score=Decimal("7.85")), zero, confirmed, unmarked("Davi", "absent"))
    sheet = worksheet(tmp_path, language, [("", ""), ("", ""), ("", ""), ("6,5", "Fez prova oral.")])
    records = uploaded(sheet, results)
    assert {number: grade for number, (grade, _) in records.items()} == {"1": Decimal("78.5"), "3": 0}
    assert "78,5 de 100" in records["1"][1] and "ZeroDivisionError" in records["1"][1]
    assert "Arquivo vazio." in records["3"][1]
    assert [grade for grade in results.marks if grade.is_held_back] == [results.marks[1]]


@pytest.mark.parametrize("tags", ["keep", "drop"])
def test_a_second_upload_replaces_only_its_own_comment(tmp_path, tags):
    first = uploaded(worksheet(tmp_path, cells=[("", "Antes.")]), seated(graded("Ana", CRASH)))
    comment = first["1"][1] if tags == "keep" else re.sub("<.*?>", "", first["1"][1])
    sheet, results = worksheet(tmp_path, cells=[("78", comment + " Depois.")]), seated(graded("Ana"))
    assert uploaded(sheet, results, existing=first) == first
    grade, comment = uploaded(sheet, results, existing=first, ignore_modified=True)["1"]
    assert grade == 100 and comment.startswith("Antes. Depois.") and "78" not in comment
    steps = [step.en for step in upload_steps(sheet)]
    assert "worksheet.csv" in steps[0] and "Permitir a atualização" in steps[0] and "feedback.zip" in steps[1]


def test_any_text_survives_phps_reader(tmp_path):
    assert php_rows('"a\\",b\r\n"c",d\r\n') != [["a\\", "b"], ["c", "d"]]
    chance, sheet = random.Random(1), worksheet(tmp_path)
    for _ in range(200):
        text = "".join(chance.choices("\\\"',;<>&ã=", k=8))
        ana = graded("Ana", adjustments=(Adjustment("comment", Text(text)),))
        records = uploaded(sheet, seated(ana, graded("Bia")))
        assert text in html.unescape(re.sub("<.*?>", "", records["1"][1])) and records["2"][0] == 100


def test_a_hidden_check_gives_only_its_title(tmp_path):
    ana = graded("Ana", CRASH, rubric=[replace(check, hidden=True) for check in RUN_INFO.rubric.criteria])
    comment = uploaded(worksheet(tmp_path), seated(ana))["1"][1]
    assert "Uma lista vazia" in comment and "media([])" not in comment


def test_a_check_lost_to_a_hidden_one_gives_only_its_title(tmp_path):
    ana = graded("Ana", CRASH)
    ana = replace(ana, checks=tuple(replace(mark, hidden_cause=True) for mark in ana.checks))
    comment = uploaded(worksheet(tmp_path), seated(ana))["1"][1]
    assert "Uma lista vazia" in comment and "media([])" not in comment


def test_canvas_gets_one_assignment_and_no_row_that_would_clear_a_grade(tmp_path):
    (tmp_path / "sheet.csv").write_text(
        "Student;ID;Section;Notes;EP1 (77);EP2 (78)\n    Points Possible;;;;5,00;9\n"
        "Lima, Ana;1;T;;;1\nReis, Bia;2;T;;2,50;2\nLuz, Davi;3;T;;EX;3\n"
    )
    results = seated(graded("Ana", CRASH), unmarked("Bia", "error"), graded("Davi"), platform="canvas")
    data = filled_sheet(read_sheet(tmp_path / "sheet.csv", "EP1"), results, {"ana", "bia"}).encode()
    assert canvas_gradebook(data, NUMBERS) == {"77": {"1": Decimal("3.9")}}


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("handins", [NUMBERS, ["1", "1", "1", "4"]], ids=["alone", "roster team"])
def test_each_student_gets_their_own_page(old, handins):
    names = ["João Sá", "João Sá ", ".a_2_assignsubmission_file_/..", "~"]
    data = zipped("moodle", seated(*map(graded, names), handins=handins))
    expected = {str(number): {"feedback.html": name.encode()} for number, name in enumerate(names, 1)}
    assert moodle_feedback(data, NUMBERS, old=old) == expected


def test_a_group_gets_one_page_and_no_outsiders():
    grades = graded("Ana"), graded("Bia"), unmarked("Caio", "absent"), graded("Davi")
    data = zipped("moodle", seated(*grades, handins=["3", "3", "", ""]))
    assert len(zipfile.ZipFile(io.BytesIO(data)).namelist()) == 1
    page = {"feedback.html": b"Ana"}
    assert moodle_feedback(data, NUMBERS, {"3": ["1", "2"], "4": ["5"]}) == {"1": page, "2": page}


def test_without_moodle_names_are_plain_and_distinct():
    data = zipped("canvas", Results(RUN_INFO, (graded("Ana Sá"), graded("ana sá"))))
    entries = [(entry.filename, entry.date_time[0]) for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()]
    assert entries == [("Ana Sá.html", 1980), ("ana sá (2).html", 1980)]


def test_the_workbook_has_numbers_and_no_formulas():
    late = Adjustment("late", Text("Um dia de atraso."), Decimal("7.8"), Decimal("6.8"))
    ana = graded("=1+1 \x1b", CRASH, score=late.after, adjustments=(late,), review=(DOUBT,))
    results = seated(ana, unmarked("Bia", "absent"))
    data = grades_xlsx(results)
    book = openpyxl.load_workbook(io.BytesIO(data))
    sheet = book["Notas"]
    header, *rows = sheet.values
    first, absent = (dict(zip(header, row, strict=True)) for row in rows)
    assert (first["Nota"], first["Nota antes dos ajustes"], first["A média está certa (5,5)"]) == (
        6.8,
        7.8,
        5.5,
    )
    assert first["Motivos para revisar"] == DOUBT.text.pt
    assert (absent["Nota"], absent["Situação"]) == (None, "nada entregue")
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1 \\x1b", "s")
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:P3")
    assert data == grades_xlsx(results) and book.properties.modified.year == 1980


@pytest.mark.parametrize("typed", ["=3+3", "a <= b; =1", "@x;+1"])
def test_no_cell_of_the_worksheet_is_a_formula_whatever_the_separator(tmp_path, typed):
    sheet, results = worksheet(tmp_path, cells=[("", typed)]), seated(graded("Ana"))
    sheet = replace(sheet, rows=tuple((*row[:-1], "=1+1") for row in sheet.rows))
    for row in csv.reader(filled_sheet(sheet, results, {"ana"}).splitlines()):
        for piece in ";".join(row).split(";"):
            assert piece == "-" or not piece.lstrip().startswith(tuple("=+-@"))
    assert html.unescape(re.sub("<.*?>", "", uploaded(sheet, results)["1"][1])).startswith(typed)


def test_the_comment_gives_the_old_mark_and_the_new_after_an_appeal_on_late_work(tmp_path):
    steps = (
        Adjustment("check", Text("Recurso."), Decimal("9.1"), Decimal("9.4")),
        Adjustment("late", Text("Atraso."), Decimal("9.4"), Decimal("8.46")),
    )
    results = seated(graded("Ana", score=Decimal("8.46"), adjustments=steps, unrevised=Decimal("8.19")))
    assert "passou de 8,19 para 8,46" in filled_sheet(worksheet(tmp_path), results, everyone(results))
