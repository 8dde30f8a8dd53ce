from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest

from grader.course.deadline import read_deadline
from grader.errors import InputError
from grader.gradebook.adjustments import Adjuster, files_digest
from grader.gradebook.overrides import read_overrides
from grader.results import Note, Person, Seat, Work
from grader.texts import Text
from tests.sample_results import CONDITIONS, CRASH, RUBRIC, graded, unmarked

SHARED = Work("pair", "pair")
UNMATCHED = Note("unmatched", Text(en="Whose is it?"))
SEATS = [
    Seat("joão", "João Sá", Person("João Sá", ("j@x.br",), "Dupla 1", "11", "2026-03-03 10:00"), SHARED),
    Seat("bia", "Bia Luz", Person("Bia Luz", (), "Dupla 1", "12"), SHARED),
    Seat("ana", "Ana Lima", Person("Ana Lima"), Work("a", "a"), (UNMATCHED,)),
    Seat("ana-2", "Ana Lima", Person("Ana Lima")),
]
PASS = {"check": "mean.empty", "status": "passed"}


def adjuster(*entries, deadline=None):
    table = {"format": 1, "override": [{"student": "joão", "reason": "Appeal.", **e} for e in entries]}
    made = Adjuster(SEATS, CONDITIONS, deadline)
    for override in read_overrides(table, RUBRIC, Decimal(10)):
        made.add(override)
    return made


def reached(made):
    return [seat.id for seat in SEATS if made.overrides_of(seat.id)]


@pytest.mark.parametrize("student", ["joão", "JOAO  SA", "J@x.br", 11])
def test_a_check_is_shared_and_a_mark_is_personal(student):
    assert reached(adjuster({"student": student, **PASS})) == ["joão", "bia"]
    assert reached(adjuster({"student": student, "mark": 5})) == ["joão"]


def test_a_team_can_be_named():
    assert reached(adjuster({"student": "dupla 1", "comment": "Good."})) == ["joão", "bia"]


def test_checks_come_before_lateness_and_the_mark_last():
    rule = {"due": datetime(2026, 3, 2, 23, 59), "time_zone": "UTC", "penalty": "10%", "per": "day"}
    made = adjuster({"mark": Decimal("9.5")}, PASS, deadline=read_deadline(rule))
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
