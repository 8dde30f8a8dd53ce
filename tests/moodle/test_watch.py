"""`grader watch`."""

import re
import time
from contextlib import contextmanager

import pytest

from tests.moodle.front import HANG_UP
from tests.moodle.school import error
from tests.moodle.test_upload import PAGE
from tests.programs import ROOT

POLL = "mod_assign_get_submissions"


@contextmanager
def watching(course, *arguments, **environment):
    """Yields a function that waits for a line with those words."""
    with course.start(
        "watch", course.address, "--every", "0.2", "--lang", "en", *arguments, **environment
    ) as process:
        try:
            yield lambda words: next(line for line in process.stdout if words in line)
        finally:
            process.kill()


def test_a_student_gets_the_open_checks_mends_and_hands_in_again(school):
    course = school()
    course.hand_in("bia", 6)
    course.type("bia", 5)
    with watching(course) as wait_for:
        wait_for("Bia Souza: Left out: it already has a mark")
        wait_for("Watching")
        course.hand_in("ana", 0)
        wait_for("Ana Lima: Sent")
        comment, page = course.comment("ana"), course.files("ana")[PAGE]
        assert "passes: 1 of 2" in comment
        assert "dobro(1) returned -1" in comment
        assert "This is not your mark" in page
        assert " of 6" not in page

        course.hand_in("ana", 6)
        wait_for("Ana Lima: Sent")
        assert "passes: 2 of 2" in course.comment("ana")
        assert "passes: 1 of 2" not in course.comment("ana")
        assert "4321" not in course.files("ana")[PAGE] + course.comment("ana")

        course.front.reset()
        while course.front.requests.count(POLL) < 4:
            time.sleep(0.05)
        assert set(course.front.requests[-3:]) == {POLL}
    assert course.gradebook("ana", "bia") == [None, 5]
    assert course.attempt("ana") == 0

    course.upload()
    assert course.gradebook("ana") == [6]
    assert "early feedback" not in course.comment("ana")
    assert "4321" in course.files("ana")[PAGE]
    course.front.reset()
    course.run("watch", "--once")
    assert course.saves() == 0


def test_the_comment_counts_the_checks_as_the_page_does(school):
    course = school()
    program = ROOT / "submissions_example/nim/felipe/jogo_nim.py"
    course.hand_in("ana", files={program.name: program.read_bytes()})
    course.run("watch", course.address, "-a", "nim", "--once", "--lang", "en")
    passed, failed = map(int, re.findall(r"(?:Passed|Failed): (\d+)<", course.files("ana")[PAGE]))
    assert f"passes: {passed} of {passed + failed}." in course.comment("ana")


def test_marks_go_too_if_the_teacher_asks_but_no_hidden_case(school):
    course = school()
    course.hand_in("ana", 6)
    course.run("watch", course.address, "--once", "--marks")
    assert course.gradebook("ana") == [6]
    assert "4321" not in course.files("ana")[PAGE] + course.comment("ana")
    course.hand_in("ana", 10)
    course.run("watch", "--once", "--marks")
    assert course.gradebook("ana") == [10]


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"attemptreopenmethod": "automatic"}, "Grant attempts"),
        ({"attemptreopenmethod": "untilpass"}, "Grant attempts"),
        ({"markingworkflow": 1}, "Use marking workflow"),
        ({"submissiondrafts": 1}, "click the submit button"),
        ({"assignfeedback_comments_enabled": 0, "assignfeedback_file_enabled": 0}, "Turn on"),
    ],
)
def test_a_setting_that_makes_it_harmful_is_named(school, settings, cure):
    course = school(**settings)
    course.hand_in("ana", 6)
    assert cure in course.run("watch", course.address, exit_code=2)
    assert course.saves() == 0


def test_a_hidden_grade_is_named(school):
    course = school()
    course.hand_in("ana", 6)
    course.do("hide_grade")
    assert "show this assignment's grade" in course.run("watch", course.address, exit_code=2)
    assert course.saves() == 0


@pytest.mark.parametrize("arguments", [[], ["--marks"]])
def test_a_teachers_mark_on_an_earlier_attempt_stays_in_the_gradebook(school, arguments):
    course = school()
    course.hand_in("ana", 6)
    course.type("ana", 8)
    course.do("reopen")
    course.hand_in("ana", 0)
    assert "already has a mark" in course.run("watch", course.address, "--once", *arguments)
    assert course.gradebook("ana") == [8]


def test_it_outlasts_a_lost_network_and_a_refused_token(school):
    course = school()
    with watching(course) as wait_for:
        wait_for("Watching")
        failures = {
            "did not answer": HANG_UP,
            "grader login": error("invalidtoken"),
            "keep trying": (200, b"{}"),
        }
        for words, failure in failures.items():
            course.front.once(POLL, lambda failure=failure: failure)
            wait_for(words)
            wait_for("Watching again")
        course.front.once("mod_assign_save_grade", lambda: HANG_UP, after=True)
        course.hand_in("ana", 6)
        wait_for("did not answer")
        wait_for("Watching again")
    assert course.saves() == 1
    assert "passes: 2 of 2" in course.comment("ana")
