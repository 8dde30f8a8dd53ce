"""The errors that reach the command line. Each message is a sentence that says what to do next."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name."""
    near = get_close_matches(name, names := list(known), 1)
    return f"did you mean {near[0]}?" if near else f"use one of {', '.join(names)}."


class InputError(Exception):
    """A path, option or file that the user gave cannot be used (exit 2)."""


class AssignmentError(InputError):
    """A mistake in an assignment, addressed to its author."""


class MissingPackage(AssignmentError):
    """The assignment names packages that this Python does not have. A kit says so in its student's language."""

    names = ""
    command = ""  # that installs them


class CannotConfine(InputError):
    """Programs must be confined, and here these cannot be."""


class RunnerError(Exception):
    """The grader's own machinery failed. It says nothing about the student's program (exit 3)."""
