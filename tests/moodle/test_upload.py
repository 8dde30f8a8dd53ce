"""`grader upload`: what arrives, and what is left alone."""

import pytest

from tests.moodle.front import HANG_UP
from tests.moodle.school import error
from tests.term.course import override

SAVE = "mod_assign_save_grade"
PAGE = "automatic-grading.html"


def graded(school, marks=(10, 6), **settings):
    course = school(**settings)
    for who, mark in zip(("ana", "bia", "caio"), marks, strict=False):
        course.hand_in(who, mark)
    course.grade()
    return course


def decide(course, who, decision):
    with (course.folder / "overrides.toml").open("a", encoding="utf-8") as file:
        file.write(override(who, decision))


def test_it_shows_asks_and_sends_each_student_their_own_once(school):
    course = graded(school, (10, 6, 0), grade=20)
    said = course.run("upload", typed="\n")
    assert "To send (3) Ana Lima: 20 Bia Souza: 12 Caio Conceição: 0" in said
    assert course.saves() == 0

    assert "Sent (3)" in course.run("upload", typed="y\n")
    assert course.gradebook("ana", "bia", "caio", "davi") == [20, 12, 0, None]
    assert "Mark: 12 out of 20" in course.comment("bia")
    assert "<h1>Bia Souza</h1>" in course.files("bia")[PAGE]
    assert course.do("notifications", "bia") == 1

    course.grade()
    assert "There is nothing to send" in course.upload()
    decide(course, "Bia Souza", "mark = 8")
    assert "To send (1) Bia Souza: 12 → 16" in course.upload()
    assert course.saves() == 4
    assert course.comment("bia").count("Automatic grading:") == 1
    assert [course.do("notifications", who) for who in ("ana", "bia", "davi")] == [1, 2, 0]
    assert not [path for path in course.front.paths if course.token in path]


def test_the_teachers_mark_comment_and_files_stay(school):
    course = graded(school)
    words = '<p>Veja <a href="https://example.edu/?a=1&amp;b=2">isto</a> &lt;3</p>'
    course.type("ana", comment=words, files={"minha correção.txt": "à mão"})
    course.type("bia", 9.5, "Prova oral.")
    assert "another mark in Moodle (1) Bia Souza: 9.5 on the platform, 6 here" in course.upload()
    assert course.gradebook("ana", "bia") == [10, 9.5]
    assert course.comment("ana").startswith(words)
    assert course.files("ana")["minha correção.txt"] == "à mão"
    assert course.comment("bia") == "Prova oral."
    assert course.doubts() == {"Bia": ["mark-typed"]}

    course.type("ana", 10, course.comment("ana").replace("(End of", "Muito bem! (End of"))
    decide(course, "Ana Lima", "mark = 9")
    course.upload("--replace-marks")
    assert course.gradebook("ana", "bia") == [9, 6]
    assert course.comment("ana").startswith(f"{words}<p>Muito bem!</p><p")
    assert course.comment("ana").count("Mark:") == 1
    assert sorted(course.files("ana")) == [PAGE, "minha correção.txt"]
    assert course.comment("bia").startswith("Prova oral.")


def test_a_mark_that_was_cleared_stays_cleared_and_an_equal_one_stays_the_teachers(school):
    course = graded(school)
    course.type("bia", 6)
    course.upload()
    course.type("ana", comment="Em análise.")
    decide(course, "Bia Souza", "mark = 2")
    said = course.upload()
    assert "cleared the mark that we had sent (1) Ana Lima" in said
    assert "another mark in Moodle (1) Bia Souza" in said
    assert course.gradebook("ana", "bia") == [None, 6]


def test_another_folder_knows_our_comment_from_the_teachers_words(school):
    course = graded(school, (10,))
    course.upload()
    course.type("ana", 10, course.comment("ana").replace("Mark: 10", "Boa! <br>Mark: 10", 1))
    course.grade("-o", "other")
    course.upload("-o", "other")
    assert course.comment("ana").startswith("<p>Boa!</p>")
    assert course.comment("ana").count("Mark: 10") == 1


def test_an_assignment_with_a_rubric_is_refused_and_an_assistant_saves_over_no_mark(school):
    course = graded(school, (10,))
    course.type("ana", 10)
    course.do("use_rubric")
    course.front.reset()
    assert "graded with a rubric" in course.upload(exit_code=2)
    course.upload(GRADER_MOODLE_TOKEN=course.people["rui"]["token"])
    assert course.saves() == 0


def test_a_mark_typed_during_the_upload_stays(school):
    course = graded(school)
    course.front.once("upload", lambda: course.type("ana", 3), after=True)
    assert "changed in Moodle meanwhile (1) Ana Lima" in course.upload()
    course.upload()
    assert course.gradebook("ana", "bia") == [3, 6]


@pytest.mark.parametrize("moment", ["before the upload", "upload", SAVE])
def test_work_that_comes_in_after_the_grading_gets_no_mark(school, moment):
    course = graded(school)
    if moment == "before the upload":
        course.hand_in("ana", 0)
    course.front.once(moment, lambda: course.hand_in("ana", 0))
    assert "newer work" in course.upload()
    assert course.gradebook("ana", "bia") == [None, 6]
    assert course.comment("ana") == ""
    assert course.files("ana") == {}

    course.grade()
    course.upload()
    assert course.gradebook("ana") == [0]


@pytest.mark.parametrize(
    "settings", [{}, {"markingworkflow": 1}, {"attemptreopenmethod": "untilpass", "gradepass": 7}]
)
@pytest.mark.parametrize("is_saved", [False, True])
def test_an_upload_that_is_killed_is_finished_with_nothing_doubled(school, is_saved, settings):
    course = graded(school, (6, 10), **settings)
    with course.start("upload", "--yes") as process:
        course.front.once(SAVE, lambda: process.kill() or HANG_UP, after=is_saved)
        process.communicate()
    assert process.returncode == -9
    course.upload()
    assert "There is nothing to send" in course.upload()
    assert course.saves() == 3 - is_saved
    for who in ("ana", "bia") if "markingworkflow" in settings else ():
        course.do("release", who)
    assert course.gradebook("ana", "bia") == [6, 10]
    assert course.attempt("ana") == ("gradepass" in settings)


def test_each_member_of_a_group_gets_their_own_mark_and_page(school):
    course = school(teamsubmission=1)
    course.hand_in("bia", 6)
    decide(course, "Ana Lima", "mark = 5")
    course.grade()
    assert course.marks() == {"Ana": 5, "Bia": 6, "Caio": None, "Davi": None}
    assert course.results()["Ana"]["team"] == "Grupo A & B"
    assert course.doubts() == {}
    course.upload()
    assert course.gradebook("ana", "bia", "caio") == [5, 6, None]
    assert "<h1>Ana Lima</h1>" in course.files("ana")[PAGE]


def test_a_group_is_left_out_where_one_members_mark_would_reopen_it_for_all(school):
    course = graded(school, (6,), teamsubmission=1, attemptreopenmethod="untilpass", gradepass=7)
    assert "have attempts granted manually (2)" in course.upload()
    assert course.saves() == 0


def test_a_workflow_keeps_its_state_and_what_it_hides(school):
    course = graded(school, markingworkflow=1)
    course.type("bia", comment="Minha nota de rodapé.", workflowstate="inreview")
    said = course.upload()
    assert "students see nothing until you release it" in said
    assert "it could be erased (1) Bia Souza" in said
    assert course.comment("ana") == ""

    decide(course, "Ana Lima", "mark = 9")
    course.upload()
    for who in ("ana", "bia"):
        course.do("release", who)
    course.upload()
    assert course.gradebook("ana", "bia") == [9, 6]
    assert "Mark: 9 out of 10" in course.comment("ana")
    assert course.comment("bia").startswith("Minha nota de rodapé.")
    assert course.status("bia")["lastattempt"]["gradingstatus"] == "released"


@pytest.mark.parametrize(("is_told", "saves"), [(True, 1), (False, 3)])
def test_a_locked_grade_gets_no_comment_that_states_a_mark(school, is_told, saves):
    course = graded(school)
    course.do("lock_grade", locked=True)
    for _ in range(0 if is_told else 2):  # as where the gradebook's report is turned off
        course.front.once("gradereport_user_get_grade_items", lambda: error("nopermissions"))
    assert "locked" in course.upload(exit_code=0 if is_told else 2)
    assert "locked or overridden in the gradebook (1) Ana Lima" in course.upload()
    assert course.saves() == saves
    assert course.gradebook("ana", "bia") == [None, 6]
    assert course.comment("ana") == ""

    course.do("lock_grade", locked=False)
    course.upload()
    assert course.gradebook("ana") == [10]


@pytest.mark.parametrize(
    ("method", "attempts"), [("manual", [0, 0]), ("untilpass", [0, 1]), ("automatic", [1, 1])]
)
def test_no_way_of_reopening_spends_an_attempt_that_was_not_handed_in(school, method, attempts):
    course = graded(school, attemptreopenmethod=method, gradepass=7)
    if method == "automatic" and course.call("prof", "core_webservice_get_site_info")["release"] < "4.5":
        pytest.skip("this Moodle has no automatic reopening")
    decide(course, "Davi Melo", "mark = 2")
    course.upload()
    decide(course, "Bia Souza", "mark = 5")
    course.grade()
    course.upload()
    assert [course.attempt(who) for who in ("ana", "bia", "davi")] == [*attempts, 0]
    assert course.gradebook("ana", "bia", "davi") == ([10, 5, 2] if method == "manual" else [10, 6, None])

    if method == "manual":
        course.do("reopen", "bia")
    course.hand_in("bia", 10)
    (course.folder / "overrides.toml").write_text("")
    course.grade()
    course.upload()
    assert course.gradebook("bia") == [10]
    assert course.attempt("bia") == 1 + (method == "automatic")
