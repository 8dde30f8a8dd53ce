"""Runs a teacher's test file against the program. It is sent with the job, as is the module for the file's kind.

The first step that it reports lists the tests. Each later one is a test's outcome, in that order.
"""

import builtins
import linecache
import os
import sys
from collections.abc import Callable
from typing import Any

from . import console
from .loader import Loader, Stop
from .places import describe
from .wildcards import Wildcards
from .wire import Wire, encode

_LONGEST_TEXT = 1500
_STARTUP_SECONDS = 3  # for the test framework, on top of the program's limit


class Suite:
    def __init__(
        self, plan: dict[str, Any], loader: Loader, wire: Wire, arm: Callable[[float], None], seconds: float
    ) -> None:
        """`arm` gives what runs next so many seconds, and the whole output limit."""
        self.file: str = plan["file"]
        self.text: str = plan["text"]
        self.module: str = plan["names"][0]
        self.fatal: list[int] = plan["fatal"]  # the tests that took earlier processes down
        self.first = max(self.fatal, default=-1) + 1
        self.should_stop = False
        self._goes_on: bool = plan["goes_on"]
        self._loader = loader
        self._wire = wire
        self._arm = arm
        self._seconds = seconds
        self._scratch = os.getcwd()
        self.wildcards = Wildcards(self._scratch)
        self._keyboard = builtins.input, sys.stdin
        self._has_begun = False
        self._outcome: tuple[Any, ...] | None = None
        loader.importing = self._import
        loader.withheld = {"conftest", os.path.basename(self.file).removesuffix(".py")}
        for name in plan["names"]:
            loader.answer_to(name)
        entry, asked_for = next(iter(loader.files)), f"{self.module}.py"
        if not os.path.exists(asked_for):  # a test may open the program by that name
            with open(entry, "rb") as saved, open(asked_for, "wb") as copy:
                copy.write(saved.read())
        self._arm(seconds + _STARTUP_SECONDS)

    def is_the_programs(self, test: object) -> bool:
        """`from program import *` also brings the tests that a student wrote."""
        module = sys.modules.get(getattr(test, "__module__", ""))
        return getattr(module, "__loader__", None) is self._loader

    def found(self, names: list[str]) -> None:
        self._has_begun = True
        self._wire.send("step", encode([name[:200] for name in names]), {})
        self.begin()

    def not_found(self, error: BaseException) -> None:
        """The file itself failed, as when it imports a name that the program lacks."""
        self._wire.send("step", encode(self._statement(error)), self._describe(error))

    def begin(self) -> None:
        self._arm(self._seconds)

    def raised(self, error: BaseException, is_verdict: bool = False, statement: str = "") -> None:
        """`is_verdict` marks a framework's own way of failing a test."""
        crash, statement = self._describe(error), statement or self._statement(error)
        if (is_verdict or isinstance(error, AssertionError)) and "line" not in crash:
            self.note("failed", statement, str(error))
        else:
            self.note("crashed", statement, crash=crash)

    def note(
        self,
        outcome: str,
        statement: str = "",
        detail: str = "",
        expected: str = "",
        crash: dict[str, Any] | None = None,
    ) -> None:
        """What went wrong first is what is told."""
        self._outcome = self._outcome or (
            outcome,
            *map(self._steady, (statement, detail, expected)),
            crash or {},
        )

    def end(self, has_passed: bool) -> None:
        """A test passes only if its framework says so, and nothing went wrong in it."""
        self.begin()
        if wildcard := self.wildcards.found(is_needed=has_passed and not self._outcome):
            kind, file, line = wildcard
            self.note("wildcard", linecache.getline(file, line).strip(), kind)
        *outcome, crash = self._outcome or ("passed" if has_passed else "skipped", "", "", "", {})
        self._outcome = None
        self.should_stop = outcome[0] not in ("passed", "wildcard") and not self._goes_on
        console.flush()
        self._wire.send("step", encode(outcome), crash)
        self.begin()

    def _import(self, execute: Callable[[], None]) -> None:
        """A program that starts its menu is loaded with care, unless the test is there to type into it."""
        loader = self._loader
        if loader.loading or (builtins.input, sys.stdin) != self._keyboard:
            execute()
        elif self._has_begun:
            self._import_in_a_test(execute)
        else:
            self.begin()
            loader.loading = True
            execute()
            loader.loading = False
            self._wire.send("loaded", loader.describe_failed_imports())
            self._arm(self._seconds + _STARTUP_SECONDS)

    def _import_in_a_test(self, execute: Callable[[], None]) -> None:
        """It may be the whole of the test, so a crash or a hang is not passed over."""
        loader = self._loader
        loader.loading, loader.first_error = True, None
        loader.skip_nothing()
        execute()
        loader.loading = False
        if loader.first_error and not isinstance(loader.first_error, (Stop, SystemExit)):
            raise loader.first_error

    def _describe(self, error: BaseException) -> dict[str, Any]:
        crash = describe(error, self._loader.files)
        return {**crash, "message": self._steady(crash["message"])}

    def _statement(self, error: BaseException) -> str:
        """The last line of the teacher's that was running."""
        statement = ""
        step = error.__traceback__
        while step:
            file = step.tb_frame.f_code.co_filename
            if file.startswith(self._scratch):
                statement = linecache.getline(file, step.tb_lineno).strip()
            step = step.tb_next
        return statement

    def _steady(self, text: str) -> str:
        return text.replace(self._scratch, ".")[:_LONGEST_TEXT]
