"""Paths become submissions. Nothing here runs a student's code or changes an input."""

from grader.intake.beside import file_beside, has_wanted_name
from grader.intake.finding import find_handins, single_handin
from grader.intake.handin import Handin, Intake, Wanted
from grader.intake.opening import open_handin

__all__ = [
    "Handin",
    "Intake",
    "Wanted",
    "file_beside",
    "find_handins",
    "has_wanted_name",
    "open_handin",
    "single_handin",
]
