"""Records built by hand, so that marking can be tested without running any program."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.core.deadline import read_deadline
from grader.core.results import (
    Answer,
    Answers,
    Attempt,
    Enrolment,
    Judgement,
    Note,
    Person,
    Submission,
    Verdict,
    Work,
)
from grader.core.tables import read_rows
from grader.core.texts import Text
from grader.lms import sheet_in
from grader.marking.decisions import Decisions
from grader.marking.directory import ClassList
from grader.marking.entries import entries_of
from grader.marking.mark import mark
from grader.marking.record import Record
from grader.marking.roster import roster_in
from tests.sample_results import RUBRIC, RUN_INFO, SOURCE

SHARED = Work("pair", "pair")
UNMATCHED = Note("unmatched", Text(en="Whose is it?"))
CLASS = [
    Enrolment("joão", "João Sá", Person("João Sá", ("j@x.br",), "Dupla 1", "11", "2026-03-03 10:00"), SHARED),
    Enrolment("bia", "Bia Luz", Person("Bia Luz", (), "Dupla 1", "12"), SHARED),
    Enrolment("ana", "Ana Lima", Person("Ana Lima"), Work("a", "a"), (UNMATCHED,)),
    Enrolment("ana-2", "Ana Lima", Person("Ana Lima")),
]
DEADLINE = {"due": datetime(2026, 3, 2, 23, 59), "time_zone": "UTC", "penalty": "10%", "per": "day"}
LATE = replace(RUN_INFO.rubric, deadline=read_deadline(DEADLINE))
FILE = Path("overrides.toml")
WORK = Submission(SOURCE)


def read_sheet(path, column=None):
    return sheet_in(read_rows(path), path, column)


def read_roster(path):
    return roster_in(read_rows(path), path)


def decided(tables, rubric=RUN_INFO.rubric, enrolments=CLASS, **known):
    """`tables` has each overrides file's table, by its name."""
    entries = [entry for name, table in tables.items() for entry in entries_of(table, Path(name))]
    return Decisions(entries, ClassList(enrolments), rubric, "media", **known)


def record_of(enrolment, verdicts=(), work=WORK, review=(), error=None):
    """Every check passes but for `verdicts`."""
    if enrolment.work is None or work is None:
        return Record(enrolment)
    found = {line.id: Verdict(line.id, "passed") for line in RUBRIC} | {one.id: one for one in verdicts}
    answers = Answers({"": Answer(work, Judgement(tuple(found.values()), review=review, error=error))})
    submitted = enrolment.person.submitted if enrolment.person else ""
    submitted = submitted.strip("-")
    return Record(enrolment, (Attempt(1, enrolment.work, "0123456789abcdef", submitted, "", 1),), answers)


def mark_with(decisions, id="joão", rubric=RUN_INFO.rubric, **work):
    return mark(record_of(decisions.class_list.by_id[id], **work), rubric, decisions)


def codes(of):
    return [note.code for note in of.review]
