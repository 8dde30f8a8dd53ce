"""Whose decisions are read, and for which assignment."""

import shutil

import pytest

from tests.programs import grader
from tests.term.course import PROGRAMS, override

pytestmark = pytest.mark.slow


def test_an_assistants_file_is_read_unasked(uploaded):
    uploaded.write({"overrides.rui.toml": override("Bia Souza", "mark = 7")})
    assert "overrides.rui.toml" in uploaded.grade("all.zip")
    assert uploaded.marks()["Bia"] == 7


def test_a_disagreement_holds_one_mark_back_and_the_class_is_graded(uploaded):
    uploaded.write({"overrides.toml": override("Bia Souza", "mark = 8") + override("Caio Reis", "mark = 2")})
    uploaded.write({"overrides.rui.toml": override("Bia Souza", "mark = 7")})
    uploaded.grade("all.zip", uploaded.sheet())
    assert uploaded.doubts() == {"Bia": ["disagreement"]}
    assert uploaded.upload() == ["3"]


def test_a_typed_decision_does_not_mark_the_next_assignment(uploaded):
    uploaded.write({"overrides.toml": override("Caio Reis", "mark = 10")})
    uploaded.grade("all.zip")
    shutil.rmtree(uploaded.root / "report")
    shutil.copytree(uploaded.root / "dobro", uploaded.root / "week2")
    uploaded.grade("all.zip", "-a", "week2")
    assert uploaded.marks()["Caio"] == 0
    assert uploaded.doubts() == {"Caio": ["other-assignment"]}
    uploaded.write({"overrides.toml": override("Caio Reis", 'mark = 10\nassignment = "week2"')})
    uploaded.grade("all.zip")
    assert uploaded.marks()["Caio"] == 10


def test_an_assistants_file_is_read_from_any_working_folder(uploaded):
    uploaded.write({"overrides.rui.toml": override("Bia Souza", "mark = 7")})
    assert grader("grade", "-o", "course/report", cwd=uploaded.root.parent).returncode == 0
    assert uploaded.marks()["Bia"] == 7


def test_a_chosen_file_that_a_resubmission_lacks_is_a_doubt_and_stops_nobody(course):
    course.write(
        {"class/ana/final.py": PROGRAMS[10], "overrides.toml": override("ana", 'entry = "final.py"')}
    )
    course.write({"class/bia/dobro.py": PROGRAMS[10], "late/ana/dobro.py": PROGRAMS[6]})
    course.grade("class")
    course.grade("late")
    assert course.marks() == {"ana": 6, "bia": 10}
    assert "override-unused" in course.doubts()["ana"]
