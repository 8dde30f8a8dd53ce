"""What a student's source says about one of its lines. Files are known by their place among the sources."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from grader.core.results import SourceFile

Node = TypeVar("Node", bound=ast.AST)

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_SHORTEST_WORD = 4  # of a text that is worth looking for elsewhere
_MOST_HOLDERS = 50


class Outline:
    def __init__(self, sources: Sequence[SourceFile], parse: Callable[[str], ast.Module]) -> None:
        self._parse = parse
        self._sources = sources
        self._trees: dict[int, ast.Module] = {}
        self._statements: dict[tuple[int, int], list[ast.stmt]] = {}

    def way_out(self, file: int, line: int, gave_nothing: bool) -> str:
        """How a function whose last line was this one ended: `returned`, `fell-off` or, if unsure, `ended`."""
        around = self._around(file, line)
        if around and isinstance(around[-1], ast.Return):
            # In `if done: return f()`, None may come from either way.
            shares_its_line = len(around) > 1 and around[-2].lineno == around[-1].lineno
            return "ended" if gave_nothing and shares_its_line else "returned"
        for statement in around:  # these run on after a `return` inside them
            cleans_up = isinstance(statement, ast.With) or getattr(statement, "finalbody", None)
            if cleans_up and any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                return "ended"
        return "fell-off" if gave_nothing else "ended"

    def is_own_call(self, file: int, line: int) -> bool:
        for statement in self._around(file, line)[-1:]:
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
                return getattr(statement.value.func, "id", "") not in ("print", "input")
        return False

    def defines(self, file: int, line: int) -> str | None:
        around = self._around(file, line)
        return around[-1].name if around and isinstance(around[-1], ast.FunctionDef) else None

    def is_definition(self, file: int, line: int) -> bool:
        return any(isinstance(statement, _DEFINITIONS) for statement in self._around(file, line)[-1:])

    def first_line(self, file: int, line: int) -> int:
        """Of the statement, or of the head of the block, that this line is part of."""
        for statement in self._around(file, line)[-1:]:
            body = getattr(statement, "body", None)
            if not isinstance(statement, ast.Match) and (not body or line < body[0].lineno):
                return statement.lineno
        return line

    def outcome(self, file: int, line: int, column: int, following: int | None) -> bool | None:
        """Whether the condition on this line held, given how far along it the run got, and its function's next line."""
        around = self._around(file, line)
        for statement in around[-2:]:
            if not isinstance(statement, (ast.If, ast.While)) or statement.lineno != line:
                continue
            body = statement.body[0]
            if body.lineno > line:
                return following is not None and body.lineno <= following <= _last_line(statement.body[-1])
            if isinstance(statement, ast.While) or column < 0:
                return None
            # Python may leave no instruction for these three.
            is_unseen = isinstance(body, (ast.Pass, ast.Break, ast.Continue))
            return column >= body.col_offset or (_has_jumped(around, body, following) if is_unseen else False)
        return None

    def loops_that_run(self, file: int, line: int) -> list[int]:
        """The first lines of the loops around this line or around the calls of its function, innermost first."""
        loops: list[int] = []
        lines, seen = [line], set()
        for own in lines:  # it grows by the lines that call each function on the way
            for statement in reversed(self._around(file, own)):
                if isinstance(statement, (ast.While, ast.For)):
                    loops.append(statement.lineno)
                elif isinstance(statement, ast.FunctionDef):
                    lines += [] if statement.name in seen else self._calls_of(file, statement.name)
                    seen.add(statement.name)
                    break
        return list(dict.fromkeys(loops))

    def _calls_of(self, file: int, name: str) -> list[int]:
        lines = []
        for own, call in self._every(ast.Call):
            if own == file and name in (getattr(call.func, "id", ""), getattr(call.func, "attr", "")):
                lines.append(call.lineno)
        return lines

    def same_words(self, file: int, line: int, printed: str) -> list[int]:
        """The other statements that hold the very texts with which this one printed that."""
        texts = self._texts_of(file, line)
        word = max(re.findall(r"\w+", " ".join(texts)), key=len, default="")
        if len(word) < _SHORTEST_WORD or word not in printed:
            return []
        rows = self._sources[file].text.split("\n")
        longest = max(re.split(r"""[\n\t"'\\{}]""", "\n".join(texts)), key=len)  # as the source spells it
        holders = [number for number, row in enumerate(rows, 1) if longest in row][:_MOST_HOLDERS]
        others = {self.first_line(file, number) for number in holders} - {self.first_line(file, line)}
        return sorted(number for number in others if self._texts_of(file, number) == texts)

    def written_elsewhere(self, file: int, line: int, printed: str) -> int | None:
        """If this statement has no words of its own, the only line whose text makes up most of what it printed."""
        if re.search(r"[^\W\d]{2}", " ".join(self._texts_of(file, line))):
            return None
        holders = set()
        for own, node in self._every(ast.Constant):
            text = node.value.strip() if own == file and isinstance(node.value, str) else ""
            if text in printed and 2 * len(text) > len(printed):
                holders.add(node.lineno)
        return holders.pop() if len(holders) == 1 and line not in holders else None

    def assignments_to(self, attribute: str) -> list[tuple[int, int]]:
        places = []
        for file, node in self._every(ast.Attribute):
            if node.attr == attribute and isinstance(node.ctx, ast.Store):
                places.append((file, node.lineno))
        return places

    def definitions_of(self, name: str) -> list[tuple[int, int]]:
        places = []
        for file, node in self._every(ast.stmt):
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name == name:
                places.append((file, node.lineno))
        return places

    def files_opened_to_write(self) -> list[tuple[int, int]]:
        places = []
        for file, call in self._every(ast.Call):
            modes = [*call.args[1:2], *(word.value for word in call.keywords if word.arg == "mode")]
            writes = any(isinstance(m, ast.Constant) and set(str(m.value)) & set("wax") for m in modes)
            if writes and getattr(call.func, "id", "") == "open":
                places.append((file, call.lineno))
        return places

    def _texts_of(self, file: int, line: int) -> list[str]:
        texts = []
        for statement in self._around(file, line)[-1:]:
            for node in () if hasattr(statement, "body") else ast.walk(statement):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    texts.append(node.value)
        return texts

    def _around(self, file: int, line: int) -> list[ast.stmt]:
        """The statements that hold this line, outermost first."""
        if (file, line) in self._statements:
            return self._statements[file, line]
        found = self._statements[file, line] = []
        waiting: list[ast.AST] = list(self._tree(file).body)
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.stmt):
                if not node.lineno <= line <= (node.end_lineno or node.lineno):
                    continue
                found.append(node)
                waiting = []
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                waiting += getattr(node, field, ())
        return found

    def _every(self, kind: type[Node]) -> Iterator[tuple[int, Node]]:
        for file in range(len(self._sources)):
            yield from ((file, node) for node in ast.walk(self._tree(file)) if isinstance(node, kind))

    def _tree(self, file: int) -> ast.Module:
        if file not in self._trees:
            self._trees[file] = self._parse(
                self._sources[file].text if 0 <= file < len(self._sources) else ""
            )
        return self._trees[file]


def _last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def _has_jumped(around: Sequence[ast.stmt], jump: ast.stmt, following: int | None) -> bool | None:
    """Whether a `break` or `continue` ran, as far as the next line tells."""
    loops = [statement for statement in around if isinstance(statement, (ast.While, ast.For))]
    if isinstance(jump, ast.Pass) or not loops:
        return None
    first, last = loops[-1].lineno, _last_line(loops[-1].body[-1])
    if following is not None and first < following <= last:
        return False
    if isinstance(jump, ast.Break):
        return following != first
    return True if around[-2] in loops[-1].body[:-1] else None  # or else the turn was over anyway
