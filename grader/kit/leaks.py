"""Hears what checks ask of the reference, and looks for the hidden checks' part of it in a kit."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from grader.checks.assignment.loader import values_in
from grader.kit.needs import running
from grader.runner.executor import Conversation, Executor
from grader.runner.frames import Compiled, Frame
from grader.runner.request import Reply, Request

Asked = list[list[Any]]  # for each run: the function, its arguments and the keys


class Listener:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self.asked: Asked = []

    def compile(self) -> Compiled:
        return self._executor.compile()

    def calls(self, requests: Sequence[Request]) -> list[list[Frame]]:
        self.asked += [[request.function, _given(request), request.keys] for request in requests]
        return self._executor.calls(requests)

    def converse(self, request: Request) -> Conversation:
        typed: list[str] = []
        self.asked.append([request.function, _given(request), typed])
        return _Overheard(self._executor.converse(request), typed)

    def with_entry(self, text: str) -> Executor:
        return self._executor.with_entry(text)

    def close(self) -> None:
        self._executor.close()


def _given(request: Request) -> tuple[object, ...]:
    files = [content.decode(errors="replace") for _, content in request.setting.files]
    return (*request.args, *request.setting.argv, *files, *request.steps)


class _Overheard:
    def __init__(self, conversation: Conversation, typed: list[str]) -> None:
        self._conversation = conversation
        self._typed = typed

    def advance(self, reply: Reply | None) -> list[Frame]:
        if isinstance(reply, str):
            self._typed.append(reply)
        return self._conversation.advance(reply)

    def close(self) -> None:
        self._conversation.close()


class Secrets:
    """The values and the whole cases that hidden checks send, and open ones do not."""

    def __init__(self, by_all: Asked, by_open: Asked) -> None:
        every = {tuple(values_in(run[1:])) for run in by_all}
        shown = {tuple(values_in(run[1:])) for run in by_open}
        self._cases = {case for case in every - shown if len(case) > 1}
        self._sent = set().union(*every)
        self._values = self._sent.difference(*shown)
        # A short or round value, such as 5 or 1000, may stand anywhere by chance.
        self._telling = {value for value in self._values if len(value.strip("-0. ")) >= 4}

    def in_statement(self, statement: ast.stmt) -> Iterator[tuple[int, str]]:
        """Each line that gives one away, with what it gives."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant):
                for value in self._telling_in("".join(values_in(node.value))):
                    yield node.lineno, value
        for node in running(statement):
            if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
                values = _words(ast.unparse(node))
                if self._is_a_case(values):
                    yield node.lineno, ast.unparse(node)

    def in_text(self, content: bytes) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(content.decode(errors="replace").splitlines(), 1):
            for value in self._telling_in(line):
                yield number, value
            for group in re.split(r"[][{}]", line):
                if self._is_a_case(_words(group)):
                    yield number, group.strip()

    def _telling_in(self, text: str) -> Iterator[str]:
        for value in sorted(self._telling):
            bare = value.removeprefix("-")  # in code, the sign is no part of the number
            if bare in text and re.search(rf"(?<!\w){re.escape(bare)}(?!\w)", text):
                yield value

    def _is_a_case(self, values: tuple[str, ...]) -> bool:
        """Small values count only in a list that holds nothing but what checks send."""
        return values in self._cases or (
            self._sent.issuperset(values) and not self._values.isdisjoint(values)
        )


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"""[^][(){}\s,;"']+""", text))
