"""What goes back to the platform, over several rounds."""

import zipfile
from decimal import Decimal

import openpyxl
import pytest

from tests.importers import canvas_gradebook
from tests.term.course import DEADLINE, LATE, PROGRAMS, override

pytestmark = pytest.mark.slow

CANVAS = "Student,ID,Section,EP (9)\nPoints Possible,,,10\n" + '"Lima, Ana",41,A,{}\n"Souza, Bia",42,A,\n'


def test_a_typed_mark_is_kept_on_a_first_run_and_after(course):
    course.hand_in("1", 10)
    course.hand_in("2", 6)
    course.records["2"] = (Decimal("9.5"), "")
    course.grade(course.download("all.zip"), course.sheet())
    assert course.upload() == ["1"]
    course.grade("all.zip")
    assert course.upload() == ["1"]
    assert course.doubts() == {"Bia": ["mark-typed"]}


def test_only_the_row_that_changed_goes_up(uploaded):
    assert "no need to upload" in uploaded.grade("all.zip", uploaded.sheet())
    assert uploaded.upload() == []
    uploaded.write({"overrides.toml": override("Bia Souza", "mark = 7")})
    uploaded.grade("all.zip")
    assert uploaded.upload() == ["2"]


def test_a_comment_goes_up_once_and_with_its_mark(uploaded):
    uploaded.write(
        {
            "overrides.toml": override("Ana Lima", 'comment = "Well done."')
            + override("Davi Melo", 'comment = "?"')
        }
    )
    uploaded.grade("all.zip", uploaded.sheet())
    assert uploaded.upload() == ["1"]
    uploaded.grade("all.zip", uploaded.sheet())
    assert uploaded.upload() == []


def test_a_mark_that_moodle_rounded_is_still_ours(uploaded):
    for mark in ("7.25", "9"):
        uploaded.write({"overrides.toml": override("Bia Souza", f"mark = {mark}")})
        uploaded.grade("all.zip", uploaded.sheet(decimals=1))
        assert uploaded.upload() == ["2"]
    assert uploaded.doubts() == {}


def test_zeros_that_did_not_arrive_are_named(uploaded):
    del uploaded.records["3"]
    assert "type these in (1): Caio Reis" in uploaded.grade("all.zip", uploaded.sheet())


def test_the_platforms_own_penalty_is_left_alone_and_a_second_one_is_a_doubt(course):
    course.write({"class/limaana_LATE_41_901_dobro.py": PROGRAMS[10], "sheet.csv": CANVAS.format("")})
    course.grade("class", "--worksheet=sheet.csv")
    course.write({"sheet.csv": CANVAS.format("9")})
    assert "as after its own penalty" in course.grade("class")
    assert course.doubts() == {}
    assert canvas_gradebook((course.root / "report/worksheet.csv").read_bytes(), ["41"]) == {"9": {}}

    course.write(
        {
            "grader.toml": 'assignment = "dobro"\n' + DEADLINE.replace("day", "once"),
            "sheet.csv": CANVAS.format(""),
        }
    )
    assert "late policy is off" in course.grade("class")
    course.write({"sheet.csv": CANVAS.format("8")})
    course.grade("class")
    assert course.doubts() == {"Lima,": ["mark-penalised-twice"]}


def test_nobody_in_a_canvas_group_is_told_that_they_handed_in_nothing(course):
    course.write({"class/team_1_41_901_dobro.py": PROGRAMS[10], "sheet.csv": CANVAS.format("")})
    assert "Nothing handed in" not in course.grade("class", "--worksheet=sheet.csv")
    assert course.doubts()["Souza,"] == ["may-be-in-group"]
    with zipfile.ZipFile(course.root / "report/feedback.zip") as pages:
        assert pages.namelist() == ["feedback_41_901_page.html"]
    course.write({"roster.csv": "name,team\nAna Lima,Team 1\nBia Souza,Team 1\n"})
    course.grade("class", "--roster=roster.csv")
    assert course.marks() == {"Lima,": 10, "Souza,": 10}


def test_anonymous_grading_is_named(course):
    course.write({"class/anon_aB3x9_901_dobro.py": PROGRAMS[10], "sheet.csv": CANVAS.format("")})
    assert "anonymous grading" in course.run("class", "--worksheet=sheet.csv").stderr


def test_an_edited_export_is_set_aside(uploaded):
    book = openpyxl.load_workbook(uploaded.root / "report/grades.xlsx")
    book.create_sheet("Mine")
    book.save(uploaded.root / "report/grades.xlsx")
    uploaded.hand_in("4", 10, LATE)
    assert "grades-edited.xlsx" in uploaded.grade(uploaded.download("late.zip", "4"))
    assert "Mine" in openpyxl.load_workbook(uploaded.root / "report/grades-edited.xlsx")
    assert "set aside" not in uploaded.grade("all.zip")


def test_a_typed_mark_is_kept_though_it_equals_one_that_never_went_up(uploaded):
    uploaded.write({"overrides.toml": override("Bia Souza", "mark = 8")})
    uploaded.grade("all.zip")
    uploaded.upload()
    uploaded.records["2"] = (Decimal(6), uploaded.records["2"][1])
    uploaded.grade(uploaded.sheet())
    assert uploaded.upload() == []
    assert uploaded.doubts() == {"Bia": ["mark-typed"]}


def test_a_mark_that_was_sent_and_then_withdrawn_is_named(uploaded):
    uploaded.write({"overrides.toml": override("Davi Melo", "mark = 7")})
    uploaded.grade("all.zip")
    uploaded.upload()
    uploaded.write({"overrides.toml": ""})
    assert "clear it there (1): Davi Melo" in uploaded.grade(uploaded.sheet())
