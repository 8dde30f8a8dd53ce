"""A site that fails, against the stand-in."""

import json
import time

import pytest

from grader.moodle import site
from tests.moodle.front import HANG_UP, serving
from tests.moodle.school import School, error
from tests.moodle.test_watch import POLL, watching

pytestmark = pytest.mark.slow


@pytest.fixture
def course(stand_in, tmp_path):
    course = School(stand_in, tmp_path)
    course.hand_in("ana", 10)
    course.hand_in("bia", 6)
    return course


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (HANG_UP, "did not answer"),
        ((200, b"<html>Sign in to the campus network</html>"), "did not answer as Moodle does"),
        ((200, b'{"assignments": [{"submissions": [{"userid"'), "did not answer as Moodle does"),
        ((502, b""), "HTTP 502"),
        ((403, b""), "turned off the service"),
        (error("sitemaintenance"), "under maintenance"),
        (error("dmlreadexception", "No database."), "Moodle refused: No database. (dmlreadexception)"),
        (
            (200, b'{"assignments": [], "warnings": [{"warningcode": "1"}]}'),
            "does not let this account grade",
        ),
    ],
)
def test_a_failed_request_is_named_and_never_taken_for_an_empty_class(course, answer, cause):
    course.front.once(POLL, lambda: answer)
    assert cause in course.grade(exit_code=2)
    assert not (course.folder / "report").exists()


def test_a_site_that_says_nothing_is_given_up_on(course, monkeypatch):
    monkeypatch.setattr(site, "SECONDS", 0.1)
    course.front.once(POLL, lambda: time.sleep(2))
    with pytest.raises(site.SiteError, match="did not answer"):
        site.Site(course.front.url, course.token).call(POLL)


@pytest.mark.parametrize(
    "answer", [(200, b"def dobro(n):\n"), (200, b'{"error":"Gone.","errorcode":"filenotfound"}'), (404, b"")]
)
def test_a_file_that_does_not_arrive_whole_is_no_zero_and_is_fetched_next_time(course, answer):
    course.grade()
    course.hand_in("bia", 10)
    course.front.once("pluginfile", lambda: answer)
    assert "The new work of Bia Souza was not fetched" in course.grade()
    assert course.doubts() == {"Bia": ["resubmitted"]}
    course.upload()
    assert course.gradebook("ana", "bia") == [10, None]
    course.grade()
    assert [attempt["score"] for attempt in course.results()["Bia"]["attempts"]] == [6, 10]


def test_the_token_follows_no_redirect_goes_to_no_other_host_and_shows_in_no_error(course):
    with serving() as other:
        course.front.once(POLL, lambda: (307, b"", ("Location", f"{other.url}/webservice/rest/server.php")))
        assert "does not follow it" in course.grade(exit_code=2)
        reply = json.dumps(course.call("prof", POLL, since=0)).replace(course.front.url, other.url)
        course.front.once(POLL, lambda: (200, reply.encode()))
        assert "is not on this site" in course.grade(
            HTTP_PROXY=other.url, http_proxy=other.url, no_proxy="", NO_PROXY=""
        )
        assert other.requests == []
    course.front.once(POLL, lambda: error("invalidparameter", f"wstoken={course.token}"))
    assert "wstoken=…" in course.grade(exit_code=2)


def test_a_students_program_cannot_read_the_token(course):
    program = "import os\n\ndef dobro(n):\n    return str(os.environ)\n"
    course.hand_in("caio", files={"dobro.py": program})
    course.grade()
    report = (course.folder / "report/results.json").read_text()
    assert "environ(" in report
    assert "GRADER_MOODLE" not in report


def test_one_students_refusal_does_not_stop_the_others(course):
    course.grade()
    course.front.once("upload", lambda: (200, b'[{"errortype": "fileoversized", "error": "Too large."}]'))
    assert "Not saved (1) Ana Lima: Moodle refused: Too large." in course.upload(exit_code=2)
    assert course.gradebook("ana", "bia") == [None, 6]


def test_a_folder_holds_one_assignment(course):
    course.grade()
    assert "holds the class of" in course.run("grade", course.address + "3", exit_code=2)


def test_a_quiet_poll_of_a_large_class_is_one_request(stand_in, tmp_path):
    course = School(stand_in, tmp_path, people={f"u{n}": f"Aluno {n:03}" for n in range(500)})
    course.hand_in("u499", 6)
    with watching(course) as wait_for:
        wait_for("Aluno 499: Sent")
        wait_for("Watching")
        stand_in.reset()
        while len(stand_in.requests) < 3:
            time.sleep(0.05)
    assert set(stand_in.requests) == {POLL}
    assert len(json.loads((tmp_path / "report/results.json").read_text())["submissions"]) == 500
