from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest

from grader.core.deadline import read_deadline
from grader.core.errors import InputError
from grader.core.results import Enrolment, Note, Person, Work
from grader.core.texts import Text
from grader.marking.adjustments import Adjuster, files_digest
from grader.marking.overrides import read_overrides
from grader.reports.html.student import student_page
from tests.sample_results import BLOCKED, CRASH, RUBRIC, RUN_INFO, graded, unmarked

SHARED = Work("pair", "pair")
UNMATCHED = Note("unmatched", Text(en="Whose is it?"))
SEATS = [
    Enrolment("joão", "João Sá", Person("João Sá", ("j@x.br",), "Dupla 1", "11", "2026-03-03 10:00"), SHARED),
    Enrolment("bia", "Bia Luz", Person("Bia Luz", (), "Dupla 1", "12"), SHARED),
    Enrolment("ana", "Ana Lima", Person("Ana Lima"), Work("a", "a"), (UNMATCHED,)),
    Enrolment("ana-2", "Ana Lima", Person("Ana Lima")),
]
PASS = {"check": "mean.empty", "status": "passed"}
LATE = read_deadline(
    {"due": datetime(2026, 3, 2, 23, 59), "time_zone": "UTC", "penalty": "10%", "per": "day"}
)


def adjuster(*entries, deadline=None):
    table = {"format": 1, "override": [{"student": "joão", "reason": "Appeal.", **e} for e in entries]}
    made = Adjuster(SEATS, RUN_INFO.rubric, deadline)
    for override in read_overrides(table, RUBRIC, Decimal(10)):
        made.add(override)
    return made


def reached(made):
    return [enrolment.id for enrolment in SEATS if made.overrides_of(enrolment.id)]


@pytest.mark.parametrize("student", ["joão", "JOAO  SA", "J@x.br", 11])
def test_a_check_is_shared_and_a_mark_is_personal(student):
    assert reached(adjuster({"student": student, **PASS})) == ["joão", "bia"]
    assert reached(adjuster({"student": student, "mark": 5})) == ["joão"]


def test_a_team_can_be_named():
    assert reached(adjuster({"student": "dupla 1", "comment": "Good."})) == ["joão", "bia"]


def test_checks_come_before_lateness_and_the_mark_last():
    made = adjuster({"mark": Decimal("9.5")}, PASS, deadline=LATE)
    grade = made.apply(graded("João", CRASH), {})
    steps = [(step.kind, float(step.before), float(step.after)) for step in grade.adjustments]
    assert steps == [("check", 7.8, 10), ("late", 10, 9), ("mark", 9, 9.5)]
    assert grade.score == Decimal("9.5") and grade.first_to_fix is None


def test_part_of_a_check_keeps_its_evidence():
    grade = adjuster({"check": "mean.empty", "score": 1}).apply(graded("João", CRASH), {})
    mark = grade.first_to_fix
    assert (grade.score, mark.score, mark.verdict.evidence) == (Decimal("8.8"), 1, CRASH.evidence)


@pytest.mark.parametrize("state", ["absent", "error"])
def test_only_a_mark_grades_the_ungraded(state):
    grade = unmarked("Ana", state, review=(Note("grader-error", Text()), UNMATCHED))
    marked = adjuster({"student": "ana", "mark": 0}).apply(grade, {})
    assert (marked.state, marked.score, marked.review) == ("graded", 0, (UNMATCHED,))
    checked = adjuster({"student": "ana", **PASS}).apply(grade, {})
    assert (checked.state, checked.score, checked.review[-1].code) == (state, None, "override-unused")


def test_an_entry_settles_the_choice_of_file():
    made = adjuster({"entry": "src\\b.py"})
    assert (made.entries_for("pair"), made.entries_for("a")) == ({"": "src/b.py"}, {})
    grade = graded("Bia", review=(Note("ambiguous-entry", Text()), Note("zero", Text())))
    assert [note.code for note in made.apply(grade, {}).review] == ["zero"]


def test_an_override_for_other_files_is_flagged_and_applied():
    old = graded("João", CRASH)
    new = replace(old, hashes=(("media.py", "cd" * 32),))
    seen = dict.fromkeys(adjuster({"mark": 9}).overrides_of("joão"), files_digest(old))

    def codes(grade, first_seen, **more):
        grade = adjuster({"mark": 9, **more}).apply(grade, first_seen)
        assert grade.score == 9
        return [note.code for note in grade.review]

    assert codes(old, seen) == codes(new, {}) == codes(new, seen, sha256="CDCDCD") == []
    assert codes(new, seen, reason="Reworded.") == codes(new, {}, sha256="ababab") == ["stale-override"]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([{"mark": 5, "student": "ana lima"}], r'could be Ana Lima \("ana"\) or Ana Lima \("ana-2"\)'),
        ([{"mark": 5, "student": "Bia Lus"}], "did you mean Bia Luz"),
        ([{"mark": 5, "reason": " "}], r"override 1 \(joão\): reason"),
        ([{"marck": 5}], "did you mean mark"),
        ([{"mark": 11}], "from 0 to 10"),
        ([{"mark": True}], "from 0 to 10"),
        ([{"mark": 5, "comment": "x"}], "exactly one"),
        ([{"mark": 5, "student": []}], "student needs some text"),
        ([{"mark": 5, "student": ["bia", ["ana"]]}], "student needs some text"),
        ([{"reviewed": False}], "write reviewed = true"),
        ([{"comment": "x", "replaces": 5}], "only with mark"),
        ([{"file": "nowhere.py"}], "there is no file 'nowhere.py'"),
        ([{"score": 5}], "belong to a check"),
        ([{"check": "mean.emty", "score": 1}], "did you mean mean.empty"),
        ([{"check": "mean.empty", "score": 3}], "from 0 to 2.2"),
        ([{"check": "mean.empty"}], "either a score or a status"),
        ([{"mark": 5, "sha256": "xyz"}], "hexadecimal"),
        ([{"entry": "a.py", "student": "ana-2"}], "handed nothing in"),
        ([PASS, {**PASS, "student": "bia", "status": "failed"}], "keep one of them"),
    ],
)
def test_mistakes_are_named(entries, message):
    with pytest.raises(InputError, match=message):
        adjuster(*entries)


def from_files(*files, deadline=None):
    """Each is a file's name and its one entry."""
    made = Adjuster(SEATS, RUN_INFO.rubric, deadline)
    for name, entry in files:
        table = {"author": name[:-5].title(), "override": [{"student": "joão", "reason": "Appeal.", **entry}]}
        for override in read_overrides(table, RUBRIC, Decimal(10), Path(name)):
            made.add(override)
    return made


def codes_of(grade):
    return [note.code for note in grade.review]


def test_files_add_up_and_those_that_agree_count_once():
    both = {**PASS, "student": ["joão", "bia", "ana"]}
    made = from_files(("rui.toml", both), ("eva.toml", PASS), ("eva.toml", {"comment": "Good."}))
    assert reached(made) == ["joão", "bia", "ana"]
    assert [step.en for step in made.apply(graded("João", CRASH), {}).steps_told] == [
        "The check “An empty list is handled” was set to 2.2 of 2.2. Reason: Appeal. (Decided by Rui.) "
        "(Mark from 7.8 to 10, out of 10.)",
        "Good.\nReason: Appeal. (Decided by Eva.)",
    ]


@pytest.mark.parametrize("other", [{"mark": 6}, {"reviewed": True}])
def test_files_that_disagree_are_both_named(other):
    with pytest.raises(InputError, match=r"of rui\.toml by Rui and .* of eva\.toml by Eva disagree"):
        from_files(("rui.toml", {"mark": 5}), ("eva.toml", other))


@pytest.mark.parametrize(
    ("entries", "deadline", "hidden"),
    [
        ([{"mark": 8}], None, ""),
        ([{"mark": 8}, PASS], None, "hides an appeal on a check: without it the mark would be 10."),
        ([{"mark": 10}, PASS], None, ""),
        ([{"mark": 8, "replaces": 10}, PASS], None, ""),
        ([{"mark": 8, "replaces": Decimal("7.8")}, PASS], None, "replaces = 10."),
        ([{"mark": 8, "replaces": 5}], None, "a later change"),
        ([{"mark": 8}], LATE, "hides the penalty for lateness: without it the mark would be 7.02."),
        ([{"mark": 8}, {"waive_lateness": True}], LATE, ""),
    ],
)
def test_a_mark_that_hides_another_step_stands_and_is_reported(entries, deadline, hidden):
    grade = adjuster(*entries, deadline=deadline).apply(graded("João", CRASH), {})
    assert (grade.score, codes_of(grade)) == (entries[0]["mark"], ["mark-hides"] if hidden else [])
    assert all(hidden in note.text.en for note in grade.review)


def test_a_waiver_gives_the_penalty_back_to_the_team():
    grade = adjuster({"waive_lateness": True}, deadline=LATE).apply(graded("Bia"), {})
    steps = [(step.kind, step.before, step.after) for step in grade.adjustments]
    assert (grade.score, steps) == (10, [("late", 10, 9), ("waiver", 9, 10)])


def test_a_review_releases_a_zero_but_not_that_of_other_files():
    zero = graded("Ana", score=Decimal(0), review=(Note("zero", Text()), UNMATCHED))
    made = adjuster({"student": "ana", "reviewed": True})
    kept = made.apply(zero, {})
    assert (zero.is_held_back, kept.is_held_back, codes_of(kept)) == (True, False, ["unmatched"])
    other = made.apply(zero, dict.fromkeys(made.overrides_of("ana"), "other files"))
    assert (other.is_held_back, codes_of(other)) == (True, ["zero", "unmatched", "stale-override"])
    assert codes_of(made.apply(unmarked("Ana", "error"), {})) == ["override-unused"]


def test_an_appeal_on_a_blocking_check_asks_for_the_others():
    waiting = graded("João", CRASH, replace(BLOCKED, finding=Text(en="Only once it is fixed.")))
    grade = adjuster(PASS).apply(waiting, {})
    assert (grade.score, codes_of(grade)) == (8, ["still-blocked"])
    assert "script.run" in grade.review[0].text.en
    assert grade.checks[3].verdict.finding.en.startswith("This check was not made")
    for answer in ({"check": "script.run", "score": 1}, {"reviewed": True}):
        assert not adjuster(answer, PASS).apply(waiting, {}).review


def test_no_congratulations_above_a_lowered_mark():
    for entry, is_praised in (({"mark": 5}, False), ({"comment": "Good."}, True)):
        page = student_page(adjuster(entry).apply(graded("João"), {}), {}, RUN_INFO)
        assert ("Parabéns" in page) == is_praised


def test_a_check_without_points_is_told_without_them():
    grade = adjuster({"check": "file.compiles", "status": "passed"}).apply(graded("João"), {})
    assert grade.steps_told[0].en == "The check “The file compiles” was set to passed. Reason: Appeal."
