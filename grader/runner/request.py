"""What a check asks of a program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from grader.runner.values import canonical, is_built_in

Steering = tuple[dict[int, Any] | None, Any]  # arguments to change, or None and the value to return
Reply = str | Steering


@dataclass(frozen=True)
class Case:
    """All that one run is given. A plain tuple is a case with arguments alone."""

    args: tuple[Any, ...] = ()
    keys: Sequence[object] = ()
    argv: Sequence[object] = ()  # the command line, after the program's name
    files: Mapping[str, str | bytes] = field(default_factory=dict, hash=False)  # put in its folder


def as_case(given: object) -> Case:
    return given if isinstance(given, Case) else Case(given if isinstance(given, tuple) else (given,))


@dataclass(frozen=True)
class Setting:
    """What a run finds around it, and what is taken from it afterwards."""

    argv: tuple[str, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    writes: tuple[str, ...] = ()  # files to read back
    measures_depth: bool = False  # how often each function is under way at once


def setting_of(case: Case, writes: Sequence[str] = ()) -> Setting:
    files = []
    for name, content in case.files.items():
        files.append((name, content.encode() if isinstance(content, str) else content))
    return Setting(tuple(map(str, case.argv)), tuple(files), tuple(writes))


class Tests(NamedTuple):
    """A teacher's test file, which the setting's files hold."""

    kind: str  # pytest, unittest or doctest
    file: str
    names: tuple[str, ...]  # of the module that it imports the program as
    text: str = ""  # the doctests, as JSON
    goes_on: bool = False  # after a test that fails
    fatal: tuple[int, ...] = ()  # the tests that ended earlier runs; this one starts after the last


class Tracing(NamedTuple):
    """How far a repeated run is followed. It stops at the first of these that it reaches."""

    lines: int
    bytes: int  # of output
    pauses: int  # for a key or a wrapper
    steps: int


@dataclass(frozen=True)
class Request:
    """A call of `function`, or with None a run of the whole script."""

    function: str | None
    args: tuple[Any, ...] = ()
    keys: tuple[str, ...] | None = None  # None for a live dialogue
    repeat: int = 0  # tells equal requests apart, so that each draws its own random numbers
    load_keys: tuple[str, ...] = ()
    watched: tuple[str, ...] = ()
    steered: tuple[str, ...] = ()
    setting: Setting = Setting()
    # In place of one call: statements to run in order, or the arguments of one call after another.
    steps: tuple[str | tuple[Any, ...], ...] = ()
    tests: Tests | None = None  # in place of a call, too
    tracing: Tracing | None = None  # no part of its identity, so the repeat draws the same numbers

    @cached_property
    def identity(self) -> str:
        rest = (self.keys, self.repeat, self.load_keys, self.watched, self.steered)
        unusual = () if self.is_plain else (self.setting, canonical(self.steps))
        return repr((self.function, canonical(self.args), *rest, *unusual, *(self.tests or ())))

    @cached_property
    def is_plain(self) -> bool:
        # An object among the arguments has methods, which may change what the function itself cannot reach.
        return self.setting == Setting() and not self.steps and not self.tests and is_built_in(self.args)
