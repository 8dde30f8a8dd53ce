"""The errors that reach the command line. Each message is a sentence that says what to do next."""


class InputError(Exception):
    """A path, option or file that the user gave cannot be used (exit 2)."""


class AssignmentError(InputError):
    """A mistake in an assignment, addressed to its author."""


class RunnerError(Exception):
    """The grader's own machinery failed. It says nothing about the student's program (exit 3)."""
