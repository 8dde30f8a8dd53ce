"""Frozen data that every stage shares."""

from grader.results.grade import Conditions, Criterion, Grade, Mark, Results
from grader.results.statement import Statement
from grader.results.submission import Note, SourceFile, Submission
from grader.results.verdict import COMPILES, Event, Evidence, Judgement, Location, Status, Verdict

__all__ = [
    "COMPILES",
    "Conditions",
    "Criterion",
    "Event",
    "Evidence",
    "Grade",
    "Judgement",
    "Location",
    "Mark",
    "Note",
    "Results",
    "SourceFile",
    "Statement",
    "Status",
    "Submission",
    "Verdict",
]
