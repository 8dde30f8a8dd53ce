"""An assignment: a reference solution and a list of checks."""

from __future__ import annotations

import random
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, TypeVar

from grader.errors import AssignmentError
from grader.judging.functions import FunctionCheck
from grader.judging.outcomes import Diagnosis
from grader.judging.scripts import compare_scripts
from grader.judging.student import Student
from grader.results import COMPILES, Criterion
from grader.runner.run import Run
from grader.texts import LANGUAGES, OwnCatalogue, Text, as_text

say = OwnCatalogue("judging")

T = TypeVar("T")
Body = Callable[[Student], Run | Sequence[Run] | None]
Cases = Iterable[T] | Callable[[random.Random], Iterable[T]]


@dataclass(frozen=True)
class Check:
    criterion: Criterion
    body: Body
    needs: tuple[str, ...] = ()
    declared_at: tuple[str, int] = ("", 0)


class Assignment:
    """`file` is what students hand in, and the name of the reference solution beside `assignment.py`.

    `functions` are the names asked for. `data` lists files of that folder which programs may open.
    `sample_runs` are lists of keys, typed into the reference for the published statement.
    """

    def __init__(
        self,
        name: str,
        *,
        file: str,
        title: Text | str = "",
        other_file_names: Sequence[str] = (),
        functions: Sequence[str] = (),
        data: Sequence[str] = (),
        sample_runs: Sequence[Sequence[object]] = (),
        language: str = "pt",
    ) -> None:
        if language not in LANGUAGES:
            raise AssignmentError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
        self.name = name
        self.title = as_text(title or name)
        self.file = file
        self.other_file_names = _names(other_file_names)
        self.functions = _names(functions)
        self.data = _names(data)
        self.sample_runs = tuple(map(tuple, sample_runs))
        self.language = language
        self._folder = Path()
        self._code_files: tuple[Path, ...] = ()
        self._checks = {COMPILES: Check(Criterion(COMPILES, say("compiles"), Decimal(0)), Student._compiles)}

    def check(
        self,
        id: str,
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
    ) -> Callable[[Body], Body]:
        """Decorates a function of a `Student`. It passes by returning, with any runs to show as evidence.

        It is blocked unless the checks in `needs` passed. With 0 points it is advice. A hidden check is
        left out of the students' kit.
        """
        declared_at = _caller()

        def add(body: Body) -> Body:
            if id in self._checks or not re.fullmatch(r"\w[\w.-]*", id):
                raise AssignmentError(
                    f"the check id {id!r} is used twice, or is not letters, digits, . _ and -"
                )
            for needed in _names(needs):
                if needed not in self._checks:
                    raise AssignmentError(f"{id} needs {needed!r}, which is not a check declared before it")
            criterion = Criterion(
                id, as_text(title or (body.__doc__ or id).strip()), as_points(points), hidden
            )
            self._checks[id] = Check(criterion, body, (COMPILES, *_names(needs)), declared_at)
            return body

        return add

    def compare_function(
        self,
        id: str,
        function: str,
        cases: Cases[object],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
        tolerance: float = 1e-9,
        raises: Sequence[type[Exception]] = (),
        changes_arguments: bool = False,
        diagnoses: Sequence[Diagnosis] = (),
    ) -> None:
        """The function must return what the reference's does, and raise what it raises among `raises`.

        A case is a tuple of arguments, one argument that is not a tuple, or a `Case`. `cases` may be a
        function of a seeded `random.Random`. With `changes_arguments`, they must also end up the same.
        """
        check = FunctionCheck(
            function, tolerance, tuple(e.__name__ for e in raises), changes_arguments, diagnoses
        )
        make = _maker(cases)
        self.functions += () if function in self.functions else (function,)
        title = title or say("function-title", name=function)
        declare = self.check(id, points=points, title=title, needs=needs, hidden=hidden)
        declare(lambda student: check.judge(student, make(student.random(id))))

    def compare_dialogue(
        self,
        id: str,
        keys: Cases[Sequence[object]],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
    ) -> None:
        """Run as a script with each list of keys, the program must print what the reference does."""
        make = _maker(keys)
        declare = self.check(
            id, points=points, title=title or say("dialogue-title"), needs=needs, hidden=hidden
        )
        declare(lambda student: compare_scripts(student, make(student.random(id))))


def as_points(value: object) -> Decimal:
    try:
        points = Decimal(str(value))
    except InvalidOperation:
        points = Decimal(-1)
    if not points.is_finite() or points < 0:
        raise AssignmentError(f"points must be a number, 0 or more, not {value!r}")
    return points


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _maker(cases: Cases[T]) -> Callable[[random.Random], Iterable[T]]:
    if callable(cases):
        return cases
    fixed = list(cases)  # a generator would be spent on the first student
    return lambda _: fixed


def _caller() -> tuple[str, int]:
    frame: Any = sys._getframe()
    while frame.f_code.co_filename == _caller.__code__.co_filename:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno
