"""Why the desk did not do what was asked, in the teacher's language."""

from __future__ import annotations

import traceback
from collections.abc import Mapping

from grader.core.errors import AssignmentError, InputError, MissingPackage, RunnerError, explain, os_reason
from grader.core.texts import OwnCatalogue, Text, join

say = OwnCatalogue("desk")


class Refusal(Exception):
    """The page stays as it is. The sentence is shown beside the form's `field` of that name, if one is given."""

    def __init__(self, key: str, field: str = "", **slots: object) -> None:
        self.text, self.field = say(f"refused.{key}", **slots), field
        super().__init__(self.text.en)


class Conflict(Refusal):
    """What the page showed is no longer what the file holds."""


def text_of(error: Exception) -> Text:
    """Returns what went wrong, for the teacher. Only what is meant for an author or a maintainer stays English."""
    if isinstance(error, AssignmentError) and not isinstance(error, MissingPackage):
        return explain("desk.assignment", detail=error.text)
    if isinstance(error, (Refusal, InputError)):
        return error.text
    if isinstance(error, OSError):
        return join([error.filename and str(error.filename), os_reason(error)], ": ")
    detail = str(error) if isinstance(error, RunnerError) else "".join(traceback.format_exception(error))
    return explain("desk.grader-failed", detail=detail)


class Question(Conflict):
    """The action waits for a yes, which sends the same form again with `confirmed` set to the `count`."""

    def __init__(self, action: Text, count: int) -> None:
        super().__init__("question", action=action, count=count)
        self.count = count


def require_confirmed(form: Mapping[str, str], action: Text, count: int) -> None:
    """Asks first, unless the teacher has already agreed to change that many marks."""
    if form.get("confirmed") != str(count):
        raise Question(action, count)
