"""Grades students' interactive Python programs.

The names below are the API for writing assignments. Every other module is private.
"""

from grader.assignment.assignment import Assignment
from grader.assignment.function_check import Comparison
from grader.assignment.student import Student
from grader.compare.messages import Message
from grader.explain.failure import Blocked, Diagnosis, Failure
from grader.referee.game import Game
from grader.referee.play import Play
from grader.referee.screen import Said, Screen
from grader.runner.dialogue import Call, Dialogue
from grader.runner.request import Case
from grader.runner.run import Run
from grader.texts import Catalogue, Text
from grader.texts.printed import fold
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
