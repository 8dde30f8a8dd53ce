"""The cases that an author gives to a check."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, Protocol, TypeVar

from grader.checks.assignment.student import Student
from grader.core.errors import AssignmentError
from grader.feedback.failure import Failure
from grader.runner.request import Case
from grader.runner.run import Run, steady
from grader.runner.values import canonical

T = TypeVar("T")
Given = Iterable[T] | Callable[[random.Random], Iterable[T]]
Cases = Callable[[Student], Iterable[Any]]


class Comparer(Protocol):
    """A check that compares a program with the reference, case by case. It is a frozen dataclass."""

    @property
    def own(self) -> Cases: ...

    def judge(self, student: Student) -> list[Run]: ...

    def cases(self, reference: Student) -> list[Any]:
        """Returns its own, each in its one full form."""

    def runs(self, program: Student, cases: Sequence[Any]) -> Iterator[Run]: ...

    def is_answer(self, run: Run) -> bool: ...

    def failures(self, student: Student) -> list[tuple[Any, Failure | None]]:
        """Returns the cases with their failures, unexplained. Unless it is `partial`, it may stop at the first."""


class Family:
    """The cases of all the checks of one function, or of the script. Hidden ones reach no open check."""

    def __init__(self) -> None:
        self.members: list[tuple[bool, Cases]] = []  # hidden or not, and the cases

    def all_cases(self, student: Student) -> list[Any]:
        return [case for _, make in self.members for case in make(student)]

    def open_cases(self, student: Student) -> list[Any]:
        return [case for hidden, make in self.members if not hidden for case in make(student)]


def lasting(cases: Given[T]) -> Given[T]:
    if isinstance(cases, str):
        raise AssignmentError(f"cases must be a list, such as [{cases!r}]")
    return cases if callable(cases) else list(cases)  # a generator would be spent on the first student


def maker(id: str, cases: Given[T], added: list[T]) -> Callable[[Student], list[T]]:
    """Returns what gives the cases. `added` may grow until the first student is judged."""
    if not callable(cases):
        return lambda _: [*cases, *added]

    def make(student: Student) -> list[T]:
        made = list(cases(student.random(id)))
        if student is student.reference:
            first, again = canonical(made), canonical(list(cases(student.random(id))))
            if steady(first) != steady(again):
                raise AssignmentError(
                    f"the cases of {id} change from call to call; draw them from the generator that is passed in"
                )
        return made + added

    return make


def require_sound(case: Case) -> None:
    if isinstance(case.argv, str) or not isinstance(case.argv, Sequence):
        raise AssignmentError(f"argv is a list, such as [{case.argv!r}]")
    if not isinstance(case.files, Mapping) or not all(
        isinstance(c, (str, bytes)) for c in case.files.values()
    ):
        raise AssignmentError('files gives each name its content, as in files={"a.txt": "1 2 3"}')
    file_names(list(case.files))


def file_names(names: Sequence[str]) -> tuple[str, ...]:
    names = (names,) if isinstance(names, str) else tuple(names)
    for name in names:
        is_text = isinstance(name, str) and name and "\\" not in name
        if not is_text or PureWindowsPath(name).anchor or ".." in PurePosixPath(name).parts:
            raise AssignmentError(f"{name!r} is not the name of a file in the program's folder")
    return names
