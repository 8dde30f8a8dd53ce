"""Whatever runs requests and answers in frames: child processes, or a recording."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from grader.core.texts import OwnCatalogue
from grader.runner.frames import Compiled, Frame, Noted
from grader.runner.request import Reply, Request

NOTHING_COMPILED = Compiled("", [], [], {})


class NotRun(BaseException):
    """The program has had its share of timeouts. No `except Exception` in a check may take this for a result."""


class Unavailable(NotRun):
    """The run needs something that a browser does not have, which says nothing about the program."""

    def __init__(self, need: str, name: str = "") -> None:
        self.text = OwnCatalogue("judging")(f"unavailable.{need}", name=name)


class Conversation(Protocol):
    def advance(self, reply: Reply | None) -> list[Frame]:
        """Starts the run, or answers what it is waiting for. Returns the frames up to its next pause."""

    def close(self) -> None: ...


class Executor(Protocol):
    """Runs the requests made of one submission."""

    noted: list[Noted]  # in all its runs so far

    def compile(self) -> Compiled: ...

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        """The frames of the first call, and perhaps of some after it. All are calls of one function."""

    def converse(self, request: Request) -> Conversation: ...

    def with_entry(self, text: str) -> Executor:
        """An executor for the same submission with this text in its entry file."""

    def close(self) -> None:
        """Ends its processes. It can still be used."""
