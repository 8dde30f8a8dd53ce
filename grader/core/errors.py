"""The errors that reach the command line and the desk. Each message is a sentence that says what to do next."""

from __future__ import annotations

import errno
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path

from grader.core.texts import OwnCatalogue, Text, as_text, join

explain = OwnCatalogue("errors")


def suggestion(name: str, known: Iterable[str]) -> Text:
    """Returns the end of a sentence about an unknown name."""
    near = get_close_matches(name, names := list(known), 1)
    return explain("did-you-mean", name=near[0]) if near else explain("use-one-of", names=", ".join(names))


def require_known_keys(table: Iterable[str], known: Collection[str], top_level: Collection[str] = ()) -> None:
    """Raises InputError for any other key. One of `top_level` is named as a setting that stands under a heading."""
    for key in table:
        if key in known:
            continue
        if key in top_level:
            raise InputError(explain("criterion.setting", key=key))
        raise InputError(explain("no-key", key=key, hint=suggestion(key, known)))


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Returns the suggestion in English, for an author or the terminal."""
    return suggestion(name, known).en


def os_reason(error: OSError) -> Text:
    """Returns why the system refused, which Python says only in English."""
    key, english = f"os.{errno.errorcode.get(error.errno or 0)}", error.strerror or str(error)
    return Text(explain(key).pt if key in explain else english, english)


class InputError(Exception):
    """A path, option or file that the user gave cannot be used (exit 2).

    The desk shows `text` in the teacher's language. `str` gives its English or, where the cure is a flag
    that the desk does not have, `in_terminal`.
    """

    def __init__(self, message: Text | str, in_terminal: str = "") -> None:
        self.text = as_text(message)
        super().__init__(in_terminal or self.text.get("en"))

    def at(self, place: Text | str | Path | None) -> InputError:
        """Returns the same error, with the file or the part of it before the message."""
        where = place if isinstance(place, Text) else as_text(str(place))
        return InputError(join([where, self.text], ": "), f"{where.get('en')}: {self}")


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
