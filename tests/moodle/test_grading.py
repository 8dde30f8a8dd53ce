"""An assignment's address as the input of `grader grade`."""

import json
from datetime import datetime, timezone

from tests.moodle.school import PEOPLE
from tests.term.course import DEADLINE, PROGRAMS, override

DUE = int(datetime(2026, 3, 20, 23, 59, tzinfo=timezone.utc).timestamp())
DAY = 24 * 3600


def test_it_brings_the_class_and_later_only_what_changed(school):
    course = school()
    course.hand_in("ana", 10)
    course.hand_in("bia", 6)
    course.hand_in("caio", text="<p>https://example.edu/my-program</p>")
    assert "run grader upload" in course.grade()
    assert course.marks() == {"Ana": 10, "Bia": 6, "Caio": 0, "Davi": None}
    assert course.doubts() == {"Caio": ["online-text"]}
    assert "ana@example.edu" in (course.folder / "report/grades.csv").read_text(encoding="utf-8")
    assert not (course.folder / "report/worksheet.csv").exists()

    course.hand_in("bia", 10)
    course.front.reset()
    assert "Bia Souza: 6 → 10 (the submission changed" in course.grade()
    assert course.front.requests.count("pluginfile") == 1
    assert [attempt["score"] for attempt in course.results()["Bia"]["attempts"]] == [6, 10]

    course.front.reset()
    course.run("grade")
    assert course.front.requests == []
    for file in [file for file in course.folder.rglob("*") if file.is_file()]:
        assert course.token.encode() not in file.read_bytes(), file


def test_times_extensions_and_overrides_decide_lateness(school):
    course = school(toml=DEADLINE, duedate=DUE)
    for who in PEOPLE:
        course.hand_in(who, 10)
        course.do("backdate", who, time=DUE - 60 if who == "ana" else DUE + DAY + 60)
    course.do("extend", "caio", time=DUE + 2 * DAY)
    course.do("override_due_date", "davi", time=DUE + DAY)
    assert "Warning" not in course.grade()
    assert course.marks() == {"Ana": 10, "Bia": 8, "Caio": 10, "Davi": 9}
    assert course.doubts() == {}


def test_blind_marking_stays_blind_until_moodle_reveals_the_names(school):
    course = school(blindmarking=1)
    course.grade()
    course.hand_in("ana", 6)
    course.grade()
    (row,) = [
        row
        for row in json.loads((course.folder / "report/results.json").read_text())["submissions"]
        if row["score"]
    ]
    assert row["name"] == f"Participant {course.do('blind_number')}"
    for file in [file for file in (course.folder / "report").rglob("*") if file.is_file()]:
        assert b"Lima" not in file.read_bytes(), file
        assert b"ana@" not in file.read_bytes(), file
    (course.folder / "overrides.toml").write_text(override(row["id"], "mark = 7"))
    assert "reveal the identities" in course.upload()
    assert "Mark: 7 out of 10" in course.comment("ana")

    course.do("reveal")
    course.grade()
    assert course.marks() == {"Ana": 7, "Bia": None, "Caio": None, "Davi": None}
    assert course.doubts() == {}
    assert course.gradebook("ana") == [7]


def test_attempts_from_before_the_first_look_are_fetched_too(school):
    course = school(toml='attempts = "best"')
    course.hand_in("ana", 10)
    course.do("reopen")
    course.hand_in("ana", 0)
    course.hand_in("bia", 6)
    course.do("reopen", "bia")
    course.grade()
    assert [attempt["score"] for attempt in course.results()["Ana"]["attempts"]] == [10, 0]
    assert course.marks()["Bia"] == 6
    assert course.doubts() == {"Bia": ["reopened"]}
    course.upload()
    assert course.gradebook("ana", "bia") == [10, None]


def test_a_draft_is_a_doubt_and_what_is_handed_in_takes_its_place(school):
    course = school(submissiondrafts=1, toml='attempts = "best"')
    course.hand_in("ana", 10)
    course.grade()
    assert course.doubts() == {"Ana": ["draft"]}
    course.hand_in("ana", 6)
    course.call("ana", "mod_assign_submit_for_grading", assignmentid=course.id, acceptsubmissionstatement=1)
    course.grade()
    assert course.marks()["Ana"] == 6
    assert course.doubts() == {}

    course.do("revert")
    course.grade()
    course.hand_in("ana", 0)
    course.grade()
    assert [attempt["score"] for attempt in course.results()["Ana"]["attempts"]] == [6, 0]


def test_work_that_is_removed_is_a_doubt_and_gets_no_mark(school):
    course = school()
    course.hand_in("ana", 10)
    course.grade()
    course.do("remove")
    assert "removed from Moodle (1) Ana Lima" in course.upload()
    assert course.doubts() == {"Ana": ["removed"]}
    assert course.saves() == 0


def test_students_of_no_group_are_named_when_they_share_a_mark(school):
    course = school(people={"ivo": "Ivo Luz", "lia": "Lia Paz"}, teamsubmission=1)
    course.hand_in("ivo", 10)
    assert "they share its mark: Ivo Luz, Lia Paz" in course.grade()


def test_an_assistant_in_separate_groups_gets_their_own(school):
    course = school(groupmode=1)
    course.hand_in("ana", 10)
    course.hand_in("caio", files={"dobro.py": PROGRAMS[6], "anotações #1?.txt": "x"})
    course.token = course.people["rui"]["token"]
    course.grade()
    assert course.marks() == {"Caio": 6, "Davi": None}
    course.upload()
    assert course.gradebook("ana", "caio") == [None, 6]


def test_a_students_token_and_an_expired_one_are_refused_with_the_cure(school):
    course = school()
    course.grade(GRADER_MOODLE_TOKEN=course.people["ana"]["token"], exit_code=2)
    course.do("expire", token=course.token)
    for _ in range(2):  # Moodle words it one way the first time, and then deletes the token
        assert f"run: grader login {course.front.url}" in course.grade(exit_code=2)
    assert not (course.folder / "report").exists()
