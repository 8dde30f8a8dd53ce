"""Runs a file of unittest's test cases."""

import os
import sys
import unittest
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from .suite import Suite

_SWITCHED_OFF = "_grader_switched_off"


def run(suite: Suite) -> None:
    # A test file may end in a bare `unittest.main()`. `skipIf` does not come through here, so its tests count.
    vars(unittest).update(main=lambda *args, **options: None, skip=_switch_off, expectedFailure=_switch_off)
    path = os.path.abspath(suite.file)
    module = sys.modules["_tests"] = ModuleType("_tests")
    module.__file__ = path
    try:
        with open(path, "rb") as file:
            exec(suite.wildcards.compile(file.read(), path, "exec"), vars(module))
        loaded = unittest.TestLoader().loadTestsFromModule(module)
    except BaseException as error:
        suite.not_found(error)
        return
    tests = [test for test in _flat(loaded) if _counts(test) and not suite.is_the_programs(type(test))]
    suite.found([test.id().removeprefix("_tests.") for test in tests])
    result = _Result(suite, tests[suite.first :])
    unittest.TestSuite(tests[suite.first :]).run(result)
    result.end_those_before(None)


def _switch_off(given: Any) -> Any:
    if not callable(given):  # the reason
        return _switch_off
    setattr(given, _SWITCHED_OFF, True)
    return given


def _counts(test: Any) -> bool:
    return not hasattr(test, _SWITCHED_OFF) and not hasattr(
        getattr(test, test._testMethodName), _SWITCHED_OFF
    )


def _flat(tests: Any) -> Iterator[Any]:
    for test in tests:
        yield from _flat(test) if isinstance(test, unittest.TestSuite) else [test]


class _Result(unittest.TestResult):
    def __init__(self, suite: Suite, tests: list[Any]) -> None:
        super().__init__()
        self._suite = suite
        self._waiting = tests
        self._has_passed = False
        self._set_up_error: BaseException | None = None

    def end_those_before(self, test: object) -> None:
        """unittest says nothing of the tests whose setUpClass or setUpModule failed."""
        while self._waiting and not self._suite.should_stop and self._waiting.pop(0) is not test:
            if self._set_up_error:
                self._suite.raised(self._set_up_error)
            self._suite.end(has_passed=False)

    def startTest(self, test: Any) -> None:
        self.end_those_before(test)
        self._has_passed, self._set_up_error = False, None
        self._suite.begin()

    def stopTest(self, test: Any) -> None:
        if isinstance(sys.exc_info()[1], KeyboardInterrupt):
            return  # unittest lets it end the run, which is then this test's fall
        self._suite.end(self._has_passed)
        self.shouldStop = self._suite.should_stop

    def addSuccess(self, test: Any) -> None:
        self._has_passed = True

    def addError(self, test: Any, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self._suite.raised(err[1])
        else:
            self._set_up_error = err[1]

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self._suite.raised(err[1])
