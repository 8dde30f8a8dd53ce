"""The steps of an upload to Moodle, which the terminal and the desk share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from grader.core.errors import InputError
from grader.core.texts import Text
from grader.grading.class_summary import stored_class
from grader.grading.options import Options
from grader.grading.output import locked_store
from grader.grading.pulled import MOODLE
from grader.grading.sending import send
from grader.grading.stored_class import StoredClass
from grader.grading.to_send import Delivery, Plan
from grader.moodle.address import say
from grader.moodle.assignment import MoodleAssignment
from grader.moodle.saving import MoodleFeedback
from grader.store import FILE, Store


def remembered_address(options: Options) -> str:
    """Raises InputError if the folder's class did not come from an address."""
    if (options.output / FILE).is_file():
        with Store.open(options.output) as store:
            if address := (store.option("worksheet") or {}).get("address"):
                return str(address)
    raise InputError(say("no-address", folder=options.output))


def refreshed(options: Options) -> Options:
    """Returns those of the run that comes before an upload. It reads Moodle's marks, and fetches no new work."""
    return replace(options, address=remembered_address(options), fetches_work=False)


@contextmanager
def graded_class(options: Options) -> Iterator[StoredClass]:
    """Yields the class as the last run left it, and keeps any other run out."""
    with locked_store(options.output) as store:
        yield stored_class(store)


def remarks_on(assignment: MoodleAssignment) -> list[Text]:
    """Returns what the teacher should know before agreeing. Raises InputError if it takes no marks."""
    if assignment.maximum is None:
        raise InputError(say("no-points"))
    if assignment.has_rubric:
        raise InputError(say("rubric"))
    facts = {
        "no-comments": not assignment.takes("comments"),
        "no-files": not assignment.takes("file"),
        "workflow": assignment.settings["markingworkflow"],
        "blind": assignment.is_blind,
        "reopens": assignment.reopens(),
    }
    return [say(f"remark.{key}") for key, holds in facts.items() if holds]


def deliver(
    graded: StoredClass, plan: Plan, assignment: MoodleAssignment
) -> Iterator[tuple[Delivery, str, Text]]:
    """Yields what came of each delivery, as `send` does."""
    assert graded.sheet
    lms = MoodleFeedback(assignment, graded.store.option(MOODLE)["users"])
    yield from send(plan.deliveries, lms, graded.store, graded.sheet, graded.run_info.language)
