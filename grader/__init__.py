"""Grades students' interactive Python programs.

The names below are the API for writing assignments. Every other module is private.
"""

from grader.judging.assignment import Assignment
from grader.judging.functions import Comparison
from grader.judging.outcomes import Blocked, Diagnosis, Failure
from grader.judging.reading import fold
from grader.judging.student import Student
from grader.judging.wording import Message
from grader.runner.dialogue import Call, Dialogue
from grader.runner.program import Case
from grader.runner.run import Run
from grader.texts import Catalogue, Text
from grader.version import __version__ as __version__

__all__ = [
    "Assignment",
    "Blocked",
    "Call",
    "Case",
    "Catalogue",
    "Comparison",
    "Diagnosis",
    "Dialogue",
    "Failure",
    "Message",
    "Run",
    "Student",
    "Text",
    "fold",
]
