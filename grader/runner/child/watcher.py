"""Tells the grader of the calls that a program makes to its own functions, and lets it change some."""

import sys
from collections.abc import Callable, Container
from functools import wraps
from types import CodeType, FrameType
from typing import Any

from . import console
from .compiler import WATCH
from .wire import Wire, encode

MOST_WATCHED_CALLS = 400


class Watcher:
    def __init__(self, wire: Wire, is_loading: Callable[[], bool], pause: Callable[[], None]) -> None:
        """`pause` is called before it waits for the grader."""
        self.watched: Container[str] = ()
        self.steered: Container[str] = ()
        self.calls = 0
        self._wire, self._is_loading, self._pause = wire, is_loading, pause

    def watch(self, function: Any, name: str = "") -> Any:
        name = name or function.__name__
        steered = name in self.steered
        if not steered and name not in self.watched:
            return function
        if not callable(function) or (hasattr(function, WATCH) and getattr(function, "__name__", "") == name):
            return function  # not a function after all, or one that is watched already
        code = getattr(function, "__code__", None)
        parameters = code.co_varnames[: code.co_argcount] if code else ()

        @wraps(function)
        def watched(*args: Any, **named: Any) -> Any:
            if self._is_loading() or self.calls >= MOST_WATCHED_CALLS:
                return function(*args, **named)
            self.calls += 1
            values = list(args)
            while len(values) < len(parameters) and parameters[len(values)] in named:
                values.append(named.pop(parameters[len(values)]))
            console.flush()
            if steered:
                self._pause()
            (self._wire.send if steered else self._wire.queue)("enter", name, [encode(v) for v in values])
            steering: Any = self._wire.command() if steered else ({}, None)
            changes, result = steering
            if changes is not None:
                result = function(*(changes.get(index, value) for index, value in enumerate(values)), **named)
            self._wire.queue("leave", name, encode(result))
            return result

        vars(watched)[WATCH], watched.__name__ = function, name
        return watched


class Depths:
    """For each of the student's functions, the most calls of it that were under way at once."""

    def __init__(self, files: Container[str]) -> None:
        self.most: dict[str, int] = {}
        self._files = files
        self._now: dict[CodeType, int] = {}
        sys.setprofile(self._hear)

    def _hear(self, frame: FrameType, event: str, arg: object) -> None:
        code = frame.f_code
        if event not in ("call", "return") or code.co_filename not in self._files:
            return
        depth = self._now[code] = self._now.get(code, 0) + (1 if event == "call" else -1)
        self.most[code.co_name] = max(self.most.get(code.co_name, 0), depth)
        if depth >= 20:  # enough to tell, and counting slows the program
            sys.setprofile(None)
