"""Runs doctests among the program's own names. Each example that shows a result is one test."""

import doctest
import json
from contextlib import suppress
from importlib import import_module
from typing import Any

from .suite import Suite


def run(suite: Suite) -> None:
    vars(doctest)["compile"] = suite.wildcards.compile  # in place of the built-in one
    imports, texts = json.loads(suite.text)
    names: dict[str, Any] = {}
    for statement in imports:
        with suppress(ImportError):
            exec(statement, names)
    names.update(vars(import_module(suite.module)))
    tests = []
    for text in texts:
        scope = dict(names)
        for examples in _split(doctest.DocTestParser().get_examples(text)):
            test = doctest.DocTest(examples, {}, suite.file, None, 0, None)
            test.globs = scope  # not a copy: an example sees what the earlier ones did
            tests.append(test)
    suite.found([_name(test.examples) for test in tests])
    for index, test in enumerate(tests):
        if index >= suite.first:
            suite.end(has_passed=not _Runner(suite).run(test, clear_globs=False).failed)
        elif index not in suite.fatal and suite.first < len(tests) and test.globs is tests[suite.first].globs:
            # It runs again in silence, to leave the names as they were before the process died.
            doctest.DocTestRunner(verbose=False).run(test, out=len, clear_globs=False)
            suite.begin()
        if suite.should_stop:
            return


def _split(examples: list[doctest.Example]) -> list[list[doctest.Example]]:
    groups: list[list[doctest.Example]] = []
    for example in examples:
        if example.options.get(doctest.SKIP):
            continue
        if not groups or groups[-1][-1].want:
            groups.append([])
        groups[-1].append(example)
    return groups


def _name(examples: list[doctest.Example]) -> str:
    return examples[-1].source.strip().partition("\n")[0]


class _Runner(doctest.DocTestRunner):
    def __init__(self, suite: Suite) -> None:
        super().__init__(verbose=False)
        self._suite = suite

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        # A traceback would show this machine's paths, and only its last line was compared.
        want = example.exc_msg or example.want
        got = got.rstrip().rpartition("\n")[2] if example.exc_msg and "Traceback (most" in got else got
        self._suite.note("differs", example.source.strip(), got.rstrip("\n"), expected=want.rstrip("\n"))

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        self._suite.raised(exc_info[1], statement=example.source.strip())
