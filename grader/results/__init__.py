"""Frozen data that every stage shares."""

from grader.results.grade import Adjustment, Conditions, Criterion, Grade, Mark, Results
from grader.results.people import Origin, Person, Seat, Sheet, Work
from grader.results.statement import Statement
from grader.results.submission import Note, SourceFile, Submission
from grader.results.verdict import COMPILES, Event, Evidence, Judgement, Location, Status, Verdict

__all__ = [
    "COMPILES",
    "Adjustment",
    "Conditions",
    "Criterion",
    "Event",
    "Evidence",
    "Grade",
    "Judgement",
    "Location",
    "Mark",
    "Note",
    "Origin",
    "Person",
    "Results",
    "Seat",
    "Sheet",
    "SourceFile",
    "Statement",
    "Status",
    "Submission",
    "Verdict",
    "Work",
]
