"""An assignment: a reference solution and a list of checks."""

from __future__ import annotations

import random
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, TypeVar

from grader.assignment.dialogue_check import compare_scripts
from grader.assignment.function_check import FunctionCheck
from grader.assignment.student import Student
from grader.errors import AssignmentError
from grader.explain.failure import Diagnosis
from grader.results import COMPILES, Criterion
from grader.runner.limits import read_limits
from grader.runner.run import Run, steady
from grader.runner.values import canonical
from grader.texts import LANGUAGES, OwnCatalogue, Text, as_text

say = OwnCatalogue("judging")

T = TypeVar("T")
Body = Callable[[Student], Run | Sequence[Run] | None]
Cases = Iterable[T] | Callable[[random.Random], Iterable[T]]


class Caller(NamedTuple):
    file: str
    line: int
    variables: dict[str, Any] | None  # the module's, if this is a top-level statement


@dataclass(frozen=True)
class Comparing:
    """What a compare_ method was given. A kit declares the check again from this."""

    method: str
    subject: tuple[str, ...]  # the arguments between the id and the cases
    cases: Cases[Any]
    options: dict[str, Any]


@dataclass(frozen=True)
class Check:
    criterion: Criterion
    body: Body
    needs: tuple[str, ...] = ()
    declared_at: tuple[str, int] = ("", 0)
    callers: tuple[Caller, ...] = ()  # innermost first
    comparing: Comparing | None = None

    def cases(self, seed: int) -> list[Any]:
        """Those that a compare_ method was given, drawn as `Student.random` draws them."""
        cases = self.comparing.cases if self.comparing else ()
        return list(cases(random.Random(f"{seed}:{self.criterion.id}")) if callable(cases) else cases)


class Assignment:
    """`file` is what students hand in, and the name of the reference solution beside `assignment.py`.

    `functions` are the names asked for. `data` lists files of that folder which programs may open.
    `sample_runs` are lists of keys, typed into the reference for the published statement.
    `limits` replace the default ones, by name. `packages` are those that programs may import.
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
        limits: Mapping[str, float] | None = None,
        packages: Sequence[str] = (),
    ) -> None:
        if not isinstance(name, str) or not isinstance(file, str):
            raise AssignmentError(
                'name and file are one text each, as in Assignment("week1", file="main.py"); '
                "other names that a student may use go in other_file_names"
            )
        if language not in LANGUAGES:
            raise AssignmentError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
        self.name = name
        self.title = as_text(title or name)
        self.file = file
        self.other_file_names = _names(other_file_names)
        self.functions = _names(functions)
        self.data = _names(data)
        self.packages = _names(packages)
        self.sample_runs = tuple(map(tuple, sample_runs))
        self.language = language
        self._limits = read_limits(limits or {})
        self._declared_at = _callers()[0][:2]
        self._hides_all = False
        self._cases: dict[str | None, _Family] = {}  # by function, and None for the script
        compiles = Criterion(COMPILES, say("compiles"), Decimal(0))
        self._checks = {COMPILES: Check(compiles, Student._compiles, callers=_callers())}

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
        if not isinstance(id, str):
            raise AssignmentError('a check needs an id, as in @assignment.check("name")')
        declared_at = _callers()[0][:2]

        def add(body: Body) -> Body:
            if id in self._checks or not re.fullmatch(r"\w[\w.-]*", id):
                raise AssignmentError(
                    f"the check id {id!r} is used twice, or is not letters, digits, . _ and -"
                )
            for needed in _names(needs):
                if needed not in self._checks:
                    raise AssignmentError(f"{id} needs {needed!r}, which is not a check declared before it")
            name = as_text(title or (body.__doc__ or id).strip())
            criterion = Criterion(id, name, as_points(points), bool(hidden) or self._hides_all)
            self._checks[id] = Check(criterion, body, (COMPILES, *_names(needs)), declared_at, _callers())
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
        raises: Sequence[type[Exception] | str] = (),
        changes_arguments: bool = False,
        prints: bool = False,
        diagnoses: Sequence[Diagnosis] = (),
    ) -> None:
        """The function must return what the reference's does, and raise what it raises among `raises`.

        A case is a tuple of arguments, one argument that is not a tuple, or a `Case`. `cases` may be a
        function of a seeded `random.Random`. With `changes_arguments` they must also end up the same, and
        with `prints` so must the output. Both are implied where that is all that the reference does.
        """
        if not isinstance(function, str):
            raise AssignmentError(f"give the function's name as text, not {function!r}")
        if not isinstance(tolerance, (int, float)) or not tolerance >= 0:
            raise AssignmentError(f"tolerance must be a number, 0 or more, not {tolerance!r}")
        if not isinstance(diagnoses, Sequence) or not all(isinstance(d, Diagnosis) for d in diagnoses):
            raise AssignmentError("diagnoses must be a list of Diagnosis(name, text, when)")
        errors = [raises] if isinstance(raises, (type, str)) else raises
        kinds = tuple(error if isinstance(error, str) else error.__name__ for error in errors)
        check = FunctionCheck(function, tolerance, kinds, changes_arguments, prints, diagnoses)
        options = {
            "tolerance": tolerance,
            "raises": kinds,
            "changes_arguments": changes_arguments,
            "prints": prints,
            "diagnoses": diagnoses,
        }
        comparing = Comparing("compare_function", (function,), _lasting(cases), options)
        own, related = self._keep_cases(id, function, comparing.cases, hidden)
        self.functions += () if function in self.functions else (function,)
        title = title or say("function-title", name=function)
        declare = self.check(id, points=points, title=title, needs=needs, hidden=hidden)
        declare(lambda student: check.judge(student, own, related))
        self._checks[id] = replace(self._checks[id], comparing=comparing)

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
        comparing = Comparing("compare_dialogue", (), _lasting(keys), {})
        own, related = self._keep_cases(id, None, comparing.cases, hidden)
        declare = self.check(
            id, points=points, title=title or say("dialogue-title"), needs=needs, hidden=hidden
        )
        declare(lambda student: compare_scripts(student, own, related))
        self._checks[id] = replace(self._checks[id], comparing=comparing)

    def _keep_cases(
        self, id: str, function: str | None, cases: Cases[T], hidden: bool
    ) -> tuple[Callable[[Student], list[T]], Callable[[Student], Iterable[T]]]:
        """A check's own cases, and those of all checks of the same thing. Hidden ones reach no open check."""
        hidden = hidden or self._hides_all
        own = _maker(id, cases)
        family = self._cases.setdefault(function, _Family())
        family.members.append((hidden, own))
        return own, family.all_cases if hidden else family.open_cases


class _Family:
    """The cases of all the checks of one function, or of the script."""

    def __init__(self) -> None:
        self.members: list[tuple[bool, Callable[[Student], list[Any]]]] = []  # hidden or not, and the cases

    def all_cases(self, student: Student) -> list[Any]:
        return [case for _, make in self.members for case in make(student)]

    def open_cases(self, student: Student) -> list[Any]:
        return [case for hidden, make in self.members if not hidden for case in make(student)]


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


def _lasting(cases: Cases[T]) -> Cases[T]:
    if isinstance(cases, str):
        raise AssignmentError(f"cases must be a list, such as [{cases!r}]")
    return cases if callable(cases) else list(cases)  # a generator would be spent on the first student


def _maker(id: str, cases: Cases[T]) -> Callable[[Student], list[T]]:
    if not callable(cases):
        return lambda _: list(cases)

    def make(student: Student) -> list[T]:
        made = list(cases(student.random(id)))
        if student is student.reference:
            first, again = canonical(made), canonical(list(cases(student.random(id))))
            if steady(first) != steady(again):
                raise AssignmentError(
                    f"the cases of {id} change from call to call; draw them from the generator that is passed in"
                )
        return made

    return make


def _callers() -> tuple[Caller, ...]:
    callers = []
    for frame, line in traceback.walk_stack(sys._getframe()):
        code = frame.f_code
        if frame.f_globals is not globals():
            callers.append(
                Caller(code.co_filename, line, frame.f_globals if code.co_name == "<module>" else None)
            )
    return tuple(callers)
