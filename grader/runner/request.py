"""What a check asks of a program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.runner.values import canonical

Steering = tuple[dict[int, Any] | None, Any]  # arguments to change, or None and the value to return
Reply = str | Steering


@dataclass(frozen=True)
class Case:
    """Arguments together with the keys to type. A plain tuple is a case with no keys."""

    args: tuple[Any, ...] = ()
    keys: Sequence[object] = ()


def as_case(given: object) -> Case:
    return given if isinstance(given, Case) else Case(given if isinstance(given, tuple) else (given,))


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

    @cached_property
    def identity(self) -> str:
        rest = (self.keys, self.repeat, self.load_keys, self.watched, self.steered)
        return repr((self.function, canonical(self.args), *rest))
