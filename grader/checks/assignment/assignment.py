"""An assignment: a reference solution and a list of checks."""

from __future__ import annotations

import functools
import os
import random
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from grader.checks.assignment import rule_checks
from grader.checks.assignment.cases import Cases, Comparer, Family, Given, file_names, lasting, maker
from grader.checks.assignment.function_check import FunctionCheck
from grader.checks.assignment.script_check import AnswersCheck, DialogueCheck
from grader.checks.assignment.steps_check import StepsCheck, names_called
from grader.checks.assignment.student import Student
from grader.checks.compare.source import checked_rule
from grader.core.errors import AssignmentError, explain
from grader.core.limits import read_limits
from grader.core.results import COMPILES, Criterion, SourceFile
from grader.core.settings import MODES
from grader.core.texts import LANGUAGES, OwnCatalogue, Text, as_text
from grader.feedback.failure import Diagnosis
from grader.languages import language_of
from grader.runner.request import Case
from grader.runner.run import Run

say = OwnCatalogue("judging")

Body = Callable[[Student], Run | Sequence[Run] | None]
Errors = Sequence[type[Exception] | str]


@dataclass(frozen=True)
class Declaration:
    """What one of `Assignment`'s ready-made checks was given. A kit declares the check again from this."""

    method: str
    subject: tuple[Any, ...]  # the arguments after the id, less the cases
    cases: Given[Any] = ()
    options: dict[str, Any] = field(default_factory=dict)
    added: list[Any] = field(default_factory=list)  # the cases of added-cases.toml


@dataclass(frozen=True)
class Check:
    criterion: Criterion
    body: Body
    needs: tuple[str, ...] = ()
    declared_at: tuple[str, int] = ("", 0)
    in_hidden_file: bool = False
    declaration: Declaration | None = None  # None for an author's own function
    test_files: Mapping[str, bytes] | None = None  # of use_tests, as a kit must hold them
    comparer: Comparer | None = None

    @property
    def is_ours(self) -> bool:
        return self.declaration is not None

    @property
    def comparing(self) -> Declaration | None:
        """The declaration, if it is of a compare_ method."""
        if self.declaration and self.declaration.method.startswith("compare_"):
            return self.declaration
        return None

    @property
    def subject(self) -> object:
        """What it compares, and how. The checks of one function have the same."""
        return self.comparing and (self.comparing.method, self.comparing.subject)

    def cases(self, seed: int) -> list[Any]:
        """Those that a compare_ method was given, drawn as `Student.random` draws them."""
        cases, added = (self.declaration.cases, self.declaration.added) if self.declaration else ((), [])
        return [*(cases(random.Random(f"{seed}:{self.criterion.id}")) if callable(cases) else cases), *added]


class Assignment:
    """`file` is what students hand in, and the name of the reference solution beside `assignment.py`.

    `functions` are the names asked for. `data` lists files of that folder which programs may open.
    `sample_runs` are lists of keys, typed into the reference for the published statement.
    `limits` replace the default ones, by name. `packages` are those that programs may import.
    `starter` is the code that students were given, which is no sign of copying.
    `main` is a file in C that calls the functions which students write.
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
        starter: str | Sequence[str] = (),
        main: str = "",
    ) -> None:
        if not isinstance(name, str) or not isinstance(file, str):
            raise AssignmentError(
                'name and file are one text each, as in Assignment("week1", file="main.py"); '
                "other names that a student may use go in other_file_names"
            )
        programming = language_of(file)
        if programming is None:
            raise AssignmentError(
                f"only programs in Python or C, and notebooks, can be graded: {file} is none"
            )
        if not programming.is_installed():
            raise AssignmentError(explain("missing-extra", language=programming.name, extra=programming.key))
        if packages:
            programming.require("packages=")
        if main:
            programming.require("main=")
        if language not in LANGUAGES:
            raise AssignmentError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}")
        self.name = name
        self.title = as_text(title or name)
        self.file = file
        self.main = main
        self._language = programming
        self.other_file_names = _names(other_file_names)
        self.functions = _names(functions)
        self.data = _names(data)
        self.packages = _names(packages)
        self.starter = _names(starter)
        self.sample_runs = tuple(map(tuple, sample_runs))
        self.language = language
        self._limits = read_limits(limits or {})
        self._declared_at = _authors_line()
        # For a kit, as they are before any check adds to them.
        self._keywords = {
            "file": file,
            "title": self.title,
            "other_file_names": self.other_file_names,
            "functions": self.functions,
            "language": language,
            "limits": self._limits,
            "packages": self.packages,
        }
        self._hides_all = False
        self._cases: dict[str | None, Family] = {}  # by function, and None for the script
        compiles = Criterion(COMPILES, programming.compiles, Decimal(0))
        self._checks = {COMPILES: Check(compiles, Student._compiles)}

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
        declared_at = _authors_line()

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
            self._checks[id] = Check(
                criterion, body, (COMPILES, *_names(needs)), declared_at, self._hides_all
            )
            return body

        return add

    def compare_function(
        self,
        id: str,
        function: str,
        cases: Given[object],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
        tolerance: float = 1e-9,
        raises: Errors = (),
        changes_arguments: bool = False,
        prints: bool = False,
        diagnoses: Sequence[Diagnosis] = (),
        partial: bool = False,
        ordered: bool = False,
        repeatable: bool = False,
        writes: Sequence[str] = (),
    ) -> None:
        """The function must return what the reference's does, and raise what it raises among `raises`.

        A case is a tuple of arguments, one argument that is not a tuple, or a `Case`. `cases` may be a
        function of a seeded `random.Random`. With `changes_arguments` they must also end up the same, and
        with `prints` so must the output. Both are implied where that is all that the reference does.
        """
        self._language.require("compare_function")
        if not isinstance(diagnoses, Sequence) or not all(isinstance(d, Diagnosis) for d in diagnoses):
            raise AssignmentError("diagnoses must be a list of Diagnosis(name, text, when)")
        options: dict[str, Any] = {
            "tolerance": _tolerance(tolerance),
            "raises": _error_names(raises),
            "changes_arguments": changes_arguments,
            "prints": prints,
            "diagnoses": diagnoses,
            "partial": partial,
            "ordered": ordered,
            "repeatable": repeatable,
            "writes": file_names(writes),
        }
        self._ask_for(function)
        comparing = Declaration("compare_function", (function,), lasting(cases), options)
        check = FunctionCheck(*self._keep_cases(id, function, comparing, hidden), function, **options)
        title = title or say("function-title", name=function)
        self._add(id, check, points, title, needs, hidden, comparing)

    def compare_answers(
        self,
        id: str,
        cases: Given[Sequence[object] | Case],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
        partial: bool = False,
        tolerance: float | None = None,
        writes: Sequence[str] = (),
        exit_code: bool = False,
    ) -> None:
        """Run as a script with each list of keys, the program must give the reference's results, in any words."""
        options: dict[str, Any] = {"partial": partial, "writes": file_names(writes), "exit_code": exit_code}
        options["tolerance"] = None if tolerance is None else _tolerance(tolerance)
        comparing = Declaration("compare_answers", (), lasting(cases), options)
        check = AnswersCheck(*self._keep_cases(id, None, comparing, hidden), **options)
        self._add(id, check, points, title or say("answers-title"), needs, hidden, comparing)

    def compare_dialogue(
        self,
        id: str,
        keys: Given[Sequence[object] | Case],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
        partial: bool = False,
        wording: str | None = None,
        writes: Sequence[str] = (),
        exit_code: bool = False,
    ) -> None:
        """Run as a script with each list of keys, the program must print what the reference does."""
        if wording not in (None, *MODES):
            raise AssignmentError(f"wording must be one of {', '.join(MODES)}, not {wording!r}")
        options: dict[str, Any] = {"partial": partial, "writes": file_names(writes), "exit_code": exit_code}
        options["wording"] = wording
        comparing = Declaration("compare_dialogue", (), lasting(keys), options)
        check = DialogueCheck(*self._keep_cases(id, None, comparing, hidden), **options)
        self._add(id, check, points, title or say("dialogue-title"), needs, hidden, comparing)

    def compare_steps(
        self,
        id: str,
        cases: Given[Sequence[str]],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
        partial: bool = False,
        tolerance: float = 1e-9,
        raises: Errors = (),
    ) -> None:
        """Each case is a list of statements to run in the program. Expressions must have the reference's values."""
        self._language.require("compare_steps")
        options: dict[str, Any] = {"partial": partial, "tolerance": _tolerance(tolerance)}
        options["raises"] = _error_names(raises)
        comparing = Declaration("compare_steps", (), lasting(cases), options)
        for name in () if callable(comparing.cases) else names_called(comparing.cases):
            self._ask_for(name)
        check = StepsCheck(maker(id, comparing.cases, comparing.added), **options)
        self._add(id, check, points, title or say("steps-title"), needs, hidden, comparing)

    def forbid(
        self,
        id: str,
        rules: Sequence[str],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
    ) -> None:
        """The code must use none of these: `"sorted"`, `".sort"`, `"import itertools"`, `"while"` and the like."""
        self._language.require("forbid")
        checked = [checked_rule(rule) for rule in _names(rules)]
        if not checked:
            raise AssignmentError('there is nothing to forbid; give a list such as ["sorted", ".sort"]')
        title = title or say("forbid-title", rules=", ".join(checked))
        body = functools.partial(rule_checks.forbid, rules=checked)
        self._add(id, body, points, title, needs, hidden, Declaration("forbid", (checked,)))

    def require_recursion(
        self,
        id: str,
        function: str,
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
    ) -> None:
        """The function must call itself, or leave its work to a helper that does."""
        self._language.require("require_recursion")
        self._ask_for(function)
        cases = self._related(function, hidden)
        title = title or say("recursion-title", name=function)
        body = functools.partial(rule_checks.require_recursion, function=function, cases=cases)
        self._add(id, body, points, title, needs, hidden, Declaration("require_recursion", (function,)))

    def use_tests(
        self,
        id: str,
        path: str | os.PathLike[str],
        *,
        points: float = 1,
        title: Text | str = "",
        needs: Sequence[str] = (),
        hidden: bool = False,
        partial: bool = False,
    ) -> None:
        """The program must pass a pytest or unittest file, doctests, a folder of .in and .out, or VPL's .cases."""
        from grader.checks.assignment.own_tests import reading  # slow to import, and seldom needed

        test_files = reading.TestFiles(Path(sys.modules["_assignment"].__file__ or "").parent)
        check = reading.read_tests(
            test_files, path, (self.file, *self.other_file_names), partial, self._language
        )
        self.packages += tuple(name for name in check.packages if name not in self.packages)
        title = title or OwnCatalogue("own_tests")("title", name=Path(path).name)
        worth = float(as_points(points))
        declaration = Declaration("use_tests", (test_files.name_of(path),), options={"partial": partial})
        self._add(id, lambda student: check.judge(student, worth), points, title, needs, hidden, declaration)
        self._checks[id] = replace(self._checks[id], test_files=test_files.kept)

    def _add(
        self,
        id: str,
        body: Body | Comparer,
        points: float,
        title: Text | str,
        needs: Sequence[str],
        hidden: bool,
        declaration: Declaration,
    ) -> None:
        add = self.check(id, points=points, title=title, needs=needs, hidden=hidden)
        add(body if callable(body) else body.judge)
        comparer = None if callable(body) else body
        self._checks[id] = replace(self._checks[id], declaration=declaration, comparer=comparer)

    def _source(self, text: str) -> SourceFile:
        """Returns the file that is asked for, with this text."""
        return SourceFile(self.file, text, "", language=self._language.key)

    def _ask_for(self, function: str) -> None:
        if not isinstance(function, str):
            raise AssignmentError(f"give the function's name as text, not {function!r}")
        self.functions += () if function in self.functions else (function,)

    def _keep_cases(
        self, id: str, function: str | None, declared: Declaration, hidden: bool
    ) -> tuple[Cases, Cases]:
        """A check's own cases, and those of all checks of the same thing."""
        own, related = maker(id, declared.cases, declared.added), self._related(function, hidden)
        self._cases[function].members.append((hidden or self._hides_all, own))
        return own, related

    def _related(self, function: str | None, hidden: bool) -> Cases:
        family = self._cases.setdefault(function, Family())
        return family.all_cases if hidden or self._hides_all else family.open_cases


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


def _tolerance(value: float) -> float:
    if not isinstance(value, (int, float)) or not value >= 0:
        raise AssignmentError(f"tolerance must be a number, 0 or more, not {value!r}")
    return value


def _error_names(raises: Errors) -> tuple[str, ...]:
    errors = [raises] if isinstance(raises, (type, str)) else raises
    return tuple(error if isinstance(error, str) else error.__name__ for error in errors)


def _authors_line() -> tuple[str, int]:
    """The file and line of the nearest caller outside this module."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno
