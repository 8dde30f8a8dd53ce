"""Frozen data that every stage shares."""

from grader.results.answers import Answer, Answers
from grader.results.copies import Compared, Copies, Group, Match, Pair
from grader.results.grade import (
    Adjustment,
    Comment,
    Conditions,
    Criterion,
    Grade,
    Mark,
    Results,
    Section,
    prefix_of,
)
from grader.results.people import Origin, Person, Seat, Sheet, Work
from grader.results.statement import Statement
from grader.results.submission import Note, SourceFile, Submission
from grader.results.verdict import (
    COMPILES,
    NOT_HANDED_IN,
    DeskStep,
    Event,
    Evidence,
    Judgement,
    Location,
    Status,
    Verdict,
)

__all__ = [
    "COMPILES",
    "NOT_HANDED_IN",
    "Adjustment",
    "Answer",
    "Answers",
    "Comment",
    "Compared",
    "Conditions",
    "Copies",
    "Criterion",
    "DeskStep",
    "Event",
    "Evidence",
    "Grade",
    "Group",
    "Judgement",
    "Location",
    "Mark",
    "Match",
    "Note",
    "Origin",
    "Pair",
    "Person",
    "Results",
    "Seat",
    "Section",
    "Sheet",
    "SourceFile",
    "Statement",
    "Status",
    "Submission",
    "Verdict",
    "Work",
    "prefix_of",
]
