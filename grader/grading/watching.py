"""Grades what comes in on Moodle and sends feedback on it, again and again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from grader.core.errors import InputError
from grader.core.results import RunInfo
from grader.core.texts import Text, join
from grader.grading.options import Options
from grader.grading.pipeline import grade_class
from grader.grading.to_send import feedback_to_send
from grader.grading.uploading import deliver, graded_class
from grader.moodle.address import say
from grader.moodle.assignment import MoodleAssignment

T = TypeVar("T")
_OVERLAP = 300  # seconds: work is stamped when its upload starts, and shows only when that ends
_POLLS_BETWEEN_TRIES = 3
_WORTH_ANOTHER_TRY = ("newer", "changed", "refused")


class Harmful(InputError):
    """The assignment's settings do not suit early feedback."""


class Watcher:
    def __init__(self, options: Options, with_marks: bool) -> None:
        self._options, self._with_marks = options, with_marks
        self._assignment: MoodleAssignment | None = None
        self._answered: dict[int, tuple[str, str]] = {}  # by owner: the version and the status
        self._since = 0  # on Moodle's clock
        self._retry_in: int | None = 0  # polls, until what was left is taken up again
        self._remarks: list[Text] = []
        self._told: set[object] = set()
        self.language = options.lang or ""

    def poll(self) -> Iterator[Text]:
        """Yields a line for each thing that it does. If it raises, the next poll takes up what was left."""
        assignment, self._assignment = self._assignment, None  # after a failure, the token is read again
        assignment = assignment or self._opened()
        recent = assignment.submissions(self._since)
        found = {owner: (one.version, one.status) for owner, one in recent.items()}
        if self._retry_in == 0 or not found.items() <= self._answered.items():
            self._retry_in = 0  # in case it raises
            yield from self._grade_and_send()
        elif self._retry_in:
            self._retry_in -= 1
        self._answered |= found
        self._since = max([self._since, *(one.time - _OVERLAP for one in recent.values())])
        self._assignment = assignment

    def _opened(self) -> MoodleAssignment:
        assignment = MoodleAssignment(self._options.address or "")
        faults = assignment.against_early_feedback()
        faults += [say("no-points")] if self._with_marks and assignment.maximum is None else []
        if faults:
            raise Harmful(join([say("harmful"), *faults], "\n"))
        return assignment

    def _grade_and_send(self) -> Iterator[Text]:
        self._remarks = []
        outcome = grade_class(self._options, self)
        self._options = replace(self._options, fresh=False)
        yield from (remark for remark in self._remarks if remark not in self._told)
        self._told |= set(self._remarks)
        is_behind = "not-at-hand" in outcome.upload.listed
        assignment = self._opened()  # its settings may have changed since the last round
        with graded_class(self._options) as graded:
            plan = feedback_to_send(graded, self._with_marks)
            for delivery, result, detail in deliver(graded, plan, assignment):
                if result == "hidden":
                    raise Harmful(join([say("harmful"), say("harmful.hidden")], "\n"))
                is_behind |= result in _WORTH_ANOTHER_TRY
                yield from self._once(delivery.name, delivery.version, result, detail)
            for reason, people in plan.left_out.items():
                for id, _ in people:
                    name, count = graded.class_list.by_id[id].name, len(graded.attempts[id])
                    yield from self._once(name, f"{id} {count}", reason, Text())
        self._retry_in = _POLLS_BETWEEN_TRIES if is_behind else None

    def _once(self, name: str, work: str, result: str, detail: Text) -> Iterator[Text]:
        if (name, work, result) not in self._told:
            self._told.add((name, work, result))
            yield join([f"{name}:", say(f"result.{result}"), detail])

    def started(self, run_info: RunInfo, remarks: list[Text], recalled: str) -> None:
        self.language, self._remarks = run_info.language, remarks

    def progress(self, items: Iterator[T], count: int) -> Iterable[T]:
        return items
