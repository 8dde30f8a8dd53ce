"""Runs a file with pytest itself, which must be among the packages on offer."""

import io
import os
import sys
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.assertion import rewrite

from .suite import Suite

_NEEDLESS = (
    "cacheprovider faulthandler junitxml pastebin stepwise threadexception unraisableexception doctest"
)


def run(suite: Suite) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    # In place of the built-in one. It gets the tests when pytest has worded their assertions.
    vars(rewrite)["compile"] = suite.wildcards.compile
    folder = os.getcwd()
    with open("grader.ini", "w") as settings:  # so that no file of the student's configures pytest
        settings.write("[pytest]\npython_files = grader-none\n")
    options = ["-c", "grader.ini", "--capture=no", "--tb=native", "--color=no", "--import-mode=importlib"]
    options += [f"--basetemp={os.path.join(folder, 'grader-tmp')}", f"--confcutdir={folder}", "--no-summary"]
    for plugin in _NEEDLESS.split():
        options += ["-p", f"no:{plugin}"]
    pytest.main([*options, suite.file], plugins=[_Plugin(suite)])


class _Plugin:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._screen = sys.stdout
        self._has_passed = self._is_broken = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            self._suite.not_found(outcome.excinfo[1].__cause__ or outcome.excinfo[1])
        sys.stdout = io.StringIO()  # pytest's own report goes to whatever this is when it is configured

    def pytest_sessionstart(self) -> None:
        sys.stdout = self._screen

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when == "collect" and not self._is_broken:
            self._is_broken = True
            error = call.excinfo.value
            self._suite.not_found(
                error.__cause__
                if isinstance(error, pytest.Collector.CollectError) and error.__cause__
                else error
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        if self._is_broken:
            return True
        items = [item for item in session.items if self._counts(item)]
        self._suite.found([item.nodeid.partition("::")[2].replace("::", ".", 1) for item in items])
        for index in range(self._suite.first, len(items)):
            following = items[index + 1] if index + 1 < len(items) else None
            self._has_passed = False
            items[index].config.hook.pytest_runtest_protocol(item=items[index], nextitem=following)
            self._suite.end(self._has_passed)
            if self._suite.should_stop:
                break
        return True

    def _counts(self, item: Any) -> bool:
        """Not one that the teacher switched off. An empty list of parameters is not that."""
        for mark in item.iter_markers():
            is_off = mark.name == "xfail" or (
                mark.name == "skip" and "empty parameter" not in str(mark.kwargs)
            )
            if is_off:
                return False
        return not self._suite.is_the_programs(getattr(item, "cls", None) or getattr(item, "function", None))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        self._suite.begin()  # wording a failure is not the program's time
        report = (yield).get_result()
        error = call.excinfo and call.excinfo.value
        if report.skipped:
            self._suite.note("skipped")
        elif isinstance(error, pytest.FixtureLookupError):
            self._suite.note("no-fixture", detail=str(error.argname))
        elif call.excinfo:
            self._suite.raised(error, isinstance(error, pytest.fail.Exception))
        elif report.failed:
            self._suite.note("failed")
        elif call.when == "call":
            self._has_passed = True
