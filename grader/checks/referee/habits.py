"""What the reference's plays show: the messages that end its game, and the lines that it prints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from grader.checks.assignment.student import Student
from grader.checks.referee.screen import Screen, shape
from grader.core.errors import AssignmentError
from grader.runner.executor import Unavailable


@dataclass
class Habits:
    demanded: set[str] = field(default_factory=set)  # `expect_end` held on a screen with one of these
    mid_game: set[str] = field(default_factory=set)
    last: set[str] = field(default_factory=set)
    shapes: set[str] = field(default_factory=set)
    values: dict[str, set[str]] = field(default_factory=dict)  # after a colon, in lines that are no message

    def add(self, screen: Screen, names: Sequence[str], is_at_the_end: bool) -> None:
        """`names` are the messages that were expected there, and `is_at_the_end` whether `expect_end` held."""
        self.shapes.update(map(shape, screen.lines))
        for index in screen.unread:
            label, _, value = shape(screen.lines[index]).rpartition(":")
            self.values.setdefault(label, set()).add(value)
        is_over = is_at_the_end or not screen.waiting
        (self.last if is_over else self.mid_game).update(names)
        if is_at_the_end:
            self.demanded.update(names)

    def has_line(self, line: str) -> bool:
        """Returns whether the reference prints it too, but for a one-word value that changes there."""
        label, _, value = shape(line).rpartition(":")
        varies = bool(label) and len(self.values.get(label, ())) > 1
        return shape(line) in self.shapes or (varies and len(value.split()) <= 1)

    def ends_the_game(self, names: Iterable[str]) -> bool | None:
        """Returns None if the reference plays on after one of these, or else whether a check demands the end."""
        due = set(names)
        if self.mid_game & due or not self.last & due:
            return None
        return bool(self.demanded & due)


def habits_so_far(reference: Student) -> Habits:
    """Returns the one record, which the reference's plays add to."""
    return reference.once(_no_habits)


def habits_of(reference: Student) -> Habits:
    """Returns the record once every check has been played."""
    reference.once(_play_every_check)
    return habits_so_far(reference)


def _no_habits(reference: Student) -> Habits:
    return Habits()


def _play_every_check(reference: Student) -> None:
    """They have nearly always been played by now, and are then not played again."""
    for check in sorted(reference._check_ids):
        with suppress(AssignmentError, Unavailable):
            reference.passed(check)
