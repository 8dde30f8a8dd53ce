"""Which attempt counts, through `grader grade`."""

import pytest

from tests.programs import results_in
from tests.term.course import ASSIGNMENT, DEADLINE, LATE, ON_TIME, PROGRAMS, Course, override

pytestmark = pytest.mark.slow

BEST = 'attempts = "best"\n'
EARLY = "2026-03-19 10:00"


def handed_in(folder, settings, *attempts):
    """Returns a course in which Ana handed in each of those marks at its time, and Bia a 6."""
    course = Course(folder, settings)
    course.hand_in("2", 6, EARLY)
    for number, (mark, time) in enumerate(attempts):
        course.hand_in("1", mark, time)
        course.said = course.grade(course.download(f"{number}.zip"), course.sheet())
    return course


def ana(course):
    return results_in(course.root / "report")["Ana Lima_1"]


def scores(course):
    return [attempt["score"] for attempt in ana(course)["attempts"]]


def page(course):
    return (course.root / "report" / ana(course)["page"]).read_text(encoding="utf-8")


def decide(course, *decisions):
    course.write({"overrides.toml": "".join(override("Ana Lima", decision) for decision in decisions)})
    return course.grade()


def on_attempt(course, number):
    return f'\nsubmission = "{ana(course)["attempts"][number - 1]["id"]}"'


def test_the_last_counts_unless_asked_and_the_run_names_a_higher_one(tmp_path):
    course = handed_in(tmp_path, "", (10, EARLY), (0, ON_TIME))
    assert ana(course)["score"] == 0
    assert scores(course) == [10, 0]
    assert "higher mark; you can choose it in grader review (1): Ana Lima" in course.said
    assert "handed in on 2026-03-19 10:00" in page(course)

    course.write({"grader.toml": f'assignment = "dobro"\n{BEST}'})
    assert "0 → 10 (another attempt counts;" in course.grade()
    assert [attempt["counts"] for attempt in ana(course)["attempts"]] == [True, False]
    assert "The best attempt counts" in page(course)
    assert f"# {EARLY}" in page(course)
    assert course.upload() == ["1", "2"]
    assert course.records["1"][0] == 10


@pytest.mark.parametrize(("penalty", "marks", "best"), [("10%", [6, 9], 9), ("50%", [6, 5], 6)])
def test_the_best_is_found_after_lateness(tmp_path, penalty, marks, best):
    course = handed_in(tmp_path, BEST + DEADLINE.replace("10%", penalty), (6, ON_TIME), (10, LATE))
    assert scores(course) == marks
    assert ana(course)["score"] == best
    assert course.doubts() == {}


def test_a_chosen_attempt_counts_and_a_newer_one_is_a_doubt(tmp_path):
    course = handed_in(tmp_path, "", (10, EARLY), (0, ON_TIME))
    decide(course, "attempt = 1")
    assert ana(course)["score"] == 10
    assert "chose the attempt that counts. Reason: Appeal." in page(course)
    assert course.doubts() == {}

    course.hand_in("1", 6, LATE)
    course.grade(course.download("third.zip"), course.sheet())
    assert ana(course)["score"] == 10
    assert course.doubts() == {"Ana": ["stale-override"]}

    decide(course, "attempt = 4")
    assert ana(course)["score"] == 6
    assert course.doubts() == {"Ana": ["override-unused"]}


def test_an_appeal_changes_only_its_own_attempt(tmp_path):
    course = handed_in(tmp_path, BEST, (6, EARLY), (0, ON_TIME))
    decide(course, 'check = "large"\nstatus = "passed"')
    assert scores(course) == [10, 0]
    assert course.doubts() == {}

    decide(course, 'check = "large"\nstatus = "passed"' + on_attempt(course, 2))
    assert scores(course) == [6, 4]
    assert course.doubts() == {"Ana": ["other-attempt"]}


def test_points_taken_from_two_attempts_stay_taken_from_both(tmp_path):
    course = handed_in(tmp_path, BEST, (10, EARLY), (10, ON_TIME))
    failed = 'check = "small"\nstatus = "failed"'
    decide(course, failed + on_attempt(course, 2))
    assert scores(course) == [10, 4]
    assert course.doubts() == {"Ana": ["other-attempt"]}

    decide(course, failed + on_attempt(course, 2), failed + on_attempt(course, 1))
    assert scores(course) == [4, 4]
    assert course.doubts() == {}


def test_a_repair_is_of_the_attempt_that_counted_and_shows_the_old_mark(tmp_path):
    course = handed_in(tmp_path, BEST + DEADLINE, (6, ON_TIME), (0, LATE))
    course.write({"repair.py": PROGRAMS[10]})
    said = decide(course, 'file = "repair.py"')
    assert scores(course) == [10, 0]
    assert "6 → 10 (the teacher's override;" in said
    assert "Before the review: 6" in page(course)
    assert [(step["before"], step["after"]) for step in ana(course)["adjustments"]] == [(6, 10)]
    assert course.doubts() == {}


def test_a_later_attempt_that_cannot_be_read_is_a_doubt(tmp_path):
    course = Course(tmp_path, BEST)
    course.write({"first/ana/dobro.py": PROGRAMS[6], "second/ana/dobro.rar": "Rar!\x1a\x07\x00"})
    course.grade("first")
    course.grade("second")
    assert course.marks() == {"ana": 6}
    assert course.doubts() == {"ana": ["other-attempt"]}

    course.write({"overrides.toml": override("ana", "reviewed = true")})
    course.grade()
    assert course.doubts() == {}


def test_an_attempt_of_no_known_time_does_not_escape_the_penalty_unseen(tmp_path):
    course = Course(tmp_path, BEST + DEADLINE)
    course.hand_in("1", 10, LATE)
    course.grade(course.download("first.zip"))
    course.hand_in("1", 6, "2026-03-22 10:00")
    course.grade(course.download("second.zip"), course.sheet())
    assert course.doubts() == {"Ana": ["late-unknown"]}


def stricter(course):
    """Gives the first check a case that the program worth 6 fails, and one that it passes to the second."""
    file = course.root / "dobro/assignment.py"
    file.write_text(file.read_text().replace("[1, 2]", "[1, 7]").replace("[9]", "[2]"))


def test_marks_that_fall_with_a_mended_test_can_be_kept_in_one_step(tmp_path):
    course = Course(tmp_path, DEADLINE)
    for number, mark, time in (("1", 6, LATE), ("2", 6, ON_TIME), ("3", 10, ON_TIME), ("4", 6, ON_TIME)):
        course.hand_in(number, mark, time)
    course.grade(course.download("all.zip"), course.sheet())
    stricter(course)
    course.write({"overrides.toml": override("Davi Melo", 'check = "small"\nstatus = "failed"')})
    course.grade()
    assert course.marks() == {"Ana": 3.6, "Bia": 4, "Caio": 10, "Davi": 4}
    assert "--keep-higher keeps the earlier ones (2): Ana Lima, Bia Souza" in course.grade()
    assert 'id="falls"' in (tmp_path / "report/index.html").read_text(encoding="utf-8")

    assert "--keep-higher keeps" not in course.grade("--keep-higher")
    assert course.marks() == {"Ana": 5.4, "Bia": 6, "Caio": 10, "Davi": 4}
    assert "you keep the points that they had given" in page(course)
    assert course.doubts() == {}


def test_kept_points_leave_room_for_marks_by_hand(tmp_path):
    course = handed_in(tmp_path, 'scale = 6\n[by_hand.style]\ntitle = "Style"\npoints = 2\n', (6, ON_TIME))
    stricter(course)
    course.grade("--keep-higher")
    assert ana(course)["score"] == 3
    assert ana(course)["provisional"]

    with (tmp_path / "overrides.toml").open("a") as file:
        file.write(override("Ana Lima", 'check = "style"\nscore = 2'))
    course.grade()
    assert ana(course)["score"] == 4


def test_a_resubmission_is_no_fall(tmp_path):
    course = handed_in(tmp_path, "", (6, EARLY))
    stricter(course)
    course.hand_in("1", 0)
    assert "earlier ones (1): Bia Souza" in course.grade(course.download("next.zip"), course.sheet())


def edit(course, old, new):
    file = course.root / "dobro/assignment.py"
    file.write_text(file.read_text().replace(old, new))


def test_kept_points_are_a_share_and_stay_with_their_attempt(tmp_path):
    course = handed_in(tmp_path, "scale = 10\n", (6, EARLY))
    stricter(course)
    course.grade("--keep-higher")
    edit(course, "points=6", "points=2")
    edit(course, "points=4", "points=1")
    course.grade()
    assert ana(course)["score"] == 6

    course.hand_in("1", 0)
    course.grade(course.download("next.zip"), course.sheet())
    assert ana(course)["score"] == 0
    assert [attempt["score"] for attempt in ana(course)["attempts"]] == [6, 0]
    assert "you keep the points" not in page(course)


def test_points_that_are_kept_do_not_hide_a_failed_check_unseen(tmp_path):
    course = handed_in(tmp_path, "", (6, EARLY))
    stricter(course)
    course.grade("--keep-higher")
    with (tmp_path / "overrides.toml").open("a") as file:
        file.write(override("Ana Lima", 'check = "large"\nscore = 0'))
    course.grade()
    assert course.doubts() == {"Ana": ["kept-hides"]}


@pytest.mark.parametrize("decision", ['check = "large"\nscore = 4', 'file = "repair.py"'])
def test_a_decision_that_is_taken_back_is_no_fall(tmp_path, decision):
    course = handed_in(tmp_path, "", (6, EARLY))
    course.write({"repair.py": PROGRAMS[10]})
    decide(course, decision)
    edit(course, "[9]", "[8]")
    course.grade()
    assert "--keep-higher" not in decide(course)
    assert ana(course)["score"] == 6


def test_a_fall_of_the_best_attempt_outlasts_further_edits(tmp_path):
    course = handed_in(tmp_path, BEST, (6, EARLY), (0, ON_TIME))
    edit(course, "[1, 2]", "[1, 7]")
    course.grade()
    edit(course, "[9]", "[8]")
    course.grade("--keep-higher")
    assert scores(course) == [6, 0]


def test_a_lower_attempt_that_may_be_an_old_download_is_held_back(tmp_path):
    course = Course(tmp_path)
    course.hand_in("1", 0, EARLY)
    course.download("old.zip")
    course.hand_in("1", 10)
    course.grade(course.download("new.zip"), course.sheet())
    course.grade("old.zip")
    assert course.doubts() == {"Ana": ["sheet-older"]}
    assert course.upload() == []


@pytest.mark.parametrize("rule", ["", BEST])
def test_a_list_that_comes_in_parts_is_a_doubt(tmp_path, rule):
    course, files = Course(tmp_path), {"grader.toml": f'assignment = "lista"\n{rule}'}
    for name in "ab":
        files[f"lista/{name}/assignment.py"] = ASSIGNMENT.replace("dobro", name)
        files[f"lista/{name}/{name}.py"] = PROGRAMS[10].replace("dobro", name)
    for path, mark in (("1/ana/a", 10), ("1/ana/b", 6), ("2/ana/b", 10)):
        files[f"{path}.py"] = PROGRAMS[mark].replace("dobro", path[-1])
    course.write(files)
    course.grade("1")
    course.grade("2")
    assert course.doubts() == {"ana": ["other-attempt"]}
