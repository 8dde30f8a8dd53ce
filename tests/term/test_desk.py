"""The desk over a week: late downloads, restarts and a folder that moves."""

import re
import shutil

import pytest

from tests.term.course import DEADLINE, PROGRAMS
from tests.web.running import Desk

pytestmark = pytest.mark.slow


def key(desk, name):
    return re.search(rf'href="/student/([^"?]+)[^>]*>{name}', desk.get("/"))[1]


def test_a_class_that_was_dropped_in_survives_late_zips_a_restart_and_a_renaming(course):
    for number, mark in (("1", 10), ("2", 6)):
        course.hand_in(number, mark)
    course.records["1"] = (9, "")
    course.sheet()
    with Desk(course.root, "--lang", "en") as desk:
        desk.drop(submissions=course.download("all.zip"), worksheet="sheet.csv")
        bia = key(desk, "Bia")
        desk.decide(bia, kind="file", name="dobro.py", program=PROGRAMS[10], reason="A slip.")
        for number in "34":
            course.hand_in(number, 10)
            desk.drop(submissions=course.download("late.zip", number))
        assert "Not in the last download, so their earlier work still counts (3)" in desk.get("/")
        assert desk.mark(bia) == "10 of 10"
    for name in ("all.zip", "late.zip", "sheet.csv"):
        (course.root / name).unlink()
    (course.root / "report").rename(course.root / "week1")
    with Desk(course.root, "week1", "--lang", "en") as desk:
        desk.undo()
        assert desk.mark(bia) == "6 of 10"
        assert "min" in desk.get(f"/student/{bia}")
        assert "9 on the platform, 10 here" in desk.get("/finish")
    assert course.marks("week1") == {"Ana": 10, "Bia": 6, "Caio": 10, "Davi": 10}
    assert course.upload("week1") == ["2", "3", "4"]


def test_another_file_can_be_chosen_after_a_late_zip_with_no_false_doubt(course):
    course.write({"grader.toml": 'assignment = "dobro"\n' + DEADLINE})
    folder = "all/Ana Lima_1_assignsubmission_file"
    course.write({f"{folder}/dobro.py": PROGRAMS[6], f"{folder}/final.py": PROGRAMS[10]})
    course.hand_in("1", 6)
    course.grade("all", course.sheet())
    course.hand_in("2", 10)
    course.grade(course.download("late.zip", "2"), course.sheet())
    with Desk(course.root, "--lang", "en") as desk:
        ana = key(desk, "Ana")
        assert "Grade another of their files" in desk.get(f"/student/{ana}")
        desk.decide(ana, kind="entry", entry="final.py", reason="She said so.")
        assert desk.mark(ana) == "10 of 10"
        assert 'id="doubts"' not in desk.get(f"/student/{ana}")


def test_a_worksheet_that_the_run_refuses_leaves_the_class_open_even_with_new_settings(uploaded):
    sheet = (uploaded.root / "sheet.csv").read_text(encoding="utf-8")
    uploaded.write({"other.csv": sheet.replace("Participant ", "Participant 9")})
    with Desk(uploaded.root, "--lang", "en") as desk:
        text = desk.drop({"seed": "7"}, worksheet="other.csv")
    assert "could not be graded with the new work" in text
    assert "Start with the first" in text


def test_shares_travel_with_a_copy_of_the_folder_and_take_in_a_late_student(course, tmp_path):
    for number in "234":
        course.hand_in(number, 10)
    course.grade(course.download("all.zip"))
    with Desk(course.root, "--lang", "en") as desk:
        seen = re.search(r'name="seen" value="(\w+)"', desk.get("/assistants"))[1]
        desk.request("/assistants", {"seen": seen, "assistants": "Rui, Lia"})
    course.root = shutil.copytree(course.root, tmp_path / "copy")
    course.hand_in("1", 10)
    course.grade(course.download("late.zip", "1"))
    with Desk(course.root, "--lang", "en", "--author", "Lia") as desk:
        listed = desk.get("/").partition('id="students"')[2]
    assert re.findall(r">(\w+) \w+</a></span>", listed) == ["Ana", "Caio"]
