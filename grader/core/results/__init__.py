"""Frozen data that every stage shares."""

from grader.core.results.answers import Answer, Answers
from grader.core.results.copies import Compared, Copies, Group, Match, Pair
from grader.core.results.marks import (
    Adjustment,
    CheckScore,
    Comment,
    Criterion,
    Mark,
    Results,
    Rubric,
    RunInfo,
    Section,
    prefix_of,
)
from grader.core.results.people import Enrolment, Origin, Person, Sheet, Work
from grader.core.results.statement import Statement
from grader.core.results.submission import Note, SourceFile, Submission
from grader.core.results.verdict import (
    COMPILES,
    NOT_HANDED_IN,
    Event,
    Evidence,
    Judgement,
    Location,
    Status,
    TraceStep,
    Verdict,
)

__all__ = [
    "COMPILES",
    "NOT_HANDED_IN",
    "Adjustment",
    "Answer",
    "Answers",
    "CheckScore",
    "Comment",
    "Compared",
    "Copies",
    "Criterion",
    "Enrolment",
    "Event",
    "Evidence",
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
    "Rubric",
    "RunInfo",
    "Section",
    "Sheet",
    "SourceFile",
    "Statement",
    "Status",
    "Submission",
    "TraceStep",
    "Verdict",
    "Work",
    "prefix_of",
]
