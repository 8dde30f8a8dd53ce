"""Grades students' interactive programs, in Python or C.

The names below are the API for writing assignments. Every other module is private.
"""

from grader.checks.assignment.assignment import Assignment
from grader.checks.assignment.function_check import Comparison
from grader.checks.assignment.student import Student
from grader.checks.compare.messages import Message
from grader.checks.referee.game import Game
from grader.checks.referee.play import Play
from grader.checks.referee.screen import Said, Screen
from grader.core.texts import Catalogue, Text
from grader.core.texts.printed import fold
from grader.feedback.failure import Blocked, Diagnosis, Failure
from grader.runner.dialogue import Call, Dialogue
from grader.runner.request import Case
from grader.runner.run import Run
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
    "Game",
    "Message",
    "Play",
    "Run",
    "Said",
    "Screen",
    "Student",
    "Text",
    "fold",
]
