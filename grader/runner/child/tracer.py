"""Follows a repeated run line by line, for a trace table. It keeps the first steps and the last ones."""

import sys
from collections import deque
from collections.abc import Callable, Iterable
from itertools import count, islice
from types import CodeType, FrameType, ModuleType
from typing import Any

_FIRST, _LAST = 40, 60
_MOST_NAMES = 40
_LONGEST = 60  # characters of a value
_MOST_PARTS = 12
_MOST_TABLES = 300  # that are written out in one run, since each takes far longer than a line
_SCALARS = {int, float, str, bool, type(None)}
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
_ABSENT = object()
_tables = count()
_SHOWS_ITSELF = (
    "datetime",
    "decimal",
    "fractions",
    "pathlib",
    "re",
)  # modules whose `repr` is short and plain


class _Snapshot(str):
    """A value that may change later, and so was written out at once."""


class _Step:
    printed, raised, returned = b"", "", _ABSENT
    typed: str | None = None
    column = -1  # the furthest at which a part of the line that ran starts, where Python tells
    values: dict[str, object] | None = None  # after the line

    def __init__(self, number: int, call: int, code: CodeType, line: int, kind: str) -> None:
        self.number, self.call, self.code, self.line, self.kind = number, call, code, line, kind


class Tracer:
    def __init__(self, plan: dict[str, int], files: Iterable[str], stop: Callable[[str], None]) -> None:
        """`plan` says how far to go: so many `lines`, `bytes` of output, `pauses` and `steps`."""
        self.plan = plan
        self._numbers = {file: number for number, file in enumerate(files)}
        self._stop = stop
        self._first: list[_Step] = []
        self._last: deque[_Step] = deque(maxlen=_LAST)
        self._step: _Step | None = None
        self._stack: list[tuple[FrameType, int]] = []
        self._columns: dict[CodeType, list[Any]] = {}
        self._turns: dict[CodeType, set[int]] = {}
        self._count = self._calls = self._printed = self._pauses = self._turn_line = 0

    def start(self) -> None:
        sys._getframe().f_trace_opcodes = True  # Python 3.12 reports none unless some frame has asked by now
        sys.settrace(self._enter)

    def printed(self, data: bytes) -> None:
        self._printed += len(data)
        if self._step and self._stack and len(self._step.printed) < 1000:
            self._step.printed += bytes(data[:1000])

    def typed(self, key: str) -> None:
        if self._step and self._stack:
            self._step.typed = key if self._step.typed is None else f"{self._step.typed}↵{key}"[:200]

    def pause(self) -> None:
        self._pauses += 1
        if self._pauses > self.plan["pauses"]:
            self._stop("waiting")

    def report(self) -> list[list[object]]:
        sys.settrace(None)
        self._close()
        rows: list[list[object]] = []
        for step in (*self._first, *self._last):
            values = {name: _brief(value) for name, value in (step.values or {}).items()}
            returned = None if step.returned is _ABSENT else _brief(step.returned)
            place = [self._numbers[step.code.co_filename], step.line, step.code.co_name]
            printed = step.printed.decode("utf-8", "replace")
            facts = [printed, step.typed, returned, step.raised, step.column]
            rows.append([step.number, step.call, step.kind, *place, values, *facts])
        return rows

    def _enter(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        is_module = code.co_name == "<module>"
        is_function = code.co_flags & 1 and code.co_name[0] != "<"  # not a class, lambda or comprehension
        if code.co_filename not in self._numbers or not (is_module or is_function):
            return None
        if code.co_name == "__repr__" and not self._stack:  # a test framework is wording its message
            return None
        self._close()
        self._calls += 1
        self._stack.append((frame, self._calls))
        self._step = None
        if not is_module:
            self._open("call")
        frame.f_trace = self._follow  # from Python 3.13 on, the next line does nothing without it
        frame.f_trace_opcodes = hasattr(code, "co_positions")
        return self._follow

    def _follow(self, frame: FrameType, event: str, arg: Any) -> Any:
        if not self._stack or self._stack[-1][0] is not frame:
            return None
        if event == "opcode":
            self._note_column(frame)
            return self._follow
        if event == "exception":
            if self._step and arg[0] is not StopIteration:
                self._step.raised = arg[0].__name__
            return self._follow
        if event == "line" and self._is_within_a_comprehension(frame):
            return self._follow
        if self._printed >= self.plan["bytes"]:
            self._stop("waiting")
        self._close()
        if event == "line":
            self._open("line")
            return self._follow
        if self._step and not self._step.raised and frame.f_code.co_name != "<module>":
            self._step.returned = _kept(arg)
        self._stack.pop()
        if self._stack:
            self._open("back")
        return None

    def _is_within_a_comprehension(self, frame: FrameType) -> bool:
        """Whether the line is reached for one of its turns, or on the way back from the last of them."""
        code, line, before = frame.f_code, frame.f_lineno or 0, self._turn_line
        if code not in self._turns:
            self._turns[code] = _comprehension_loops(code)
        is_a_turn = frame.f_lasti in self._turns[code]
        self._turn_line = line if is_a_turn else 0
        return is_a_turn or bool(before and self._step and self._step.line == line != before)

    def _note_column(self, frame: FrameType) -> None:
        """Only this tells whether the statement after a one-line `if` ran."""
        code: Any = frame.f_code
        if code not in self._columns:
            self._columns[code] = list(code.co_positions())
        line, _, column, _ = self._columns[code][frame.f_lasti // 2]
        if self._step and line == self._step.line and (column or 0) > self._step.column:
            self._step.column = column or 0

    def _open(self, kind: str) -> None:
        if self._count >= self.plan["lines"]:
            self._stop("cpu")
        self._count += 1
        frame, call = self._stack[-1]
        self._step = _Step(self._count, call, frame.f_code, frame.f_lineno or 0, kind)
        (self._first if self._count <= _FIRST else self._last).append(self._step)

    def _close(self) -> None:
        if not self._step or not self._stack:
            return
        frame = self._stack[-1][0]
        code, values = frame.f_code, {}
        own = code.co_varnames + code.co_cellvars + code.co_freevars
        for scope, names in ((frame.f_locals, own), (frame.f_globals, code.co_names)):
            for name in names[:_MOST_NAMES]:
                if name in scope and name not in values:
                    value = scope[name]
                    if type(value) in _SCALARS:
                        values[name] = value
                    elif not callable(value) and type(value) is not ModuleType:
                        values[name] = _kept(value)
        self._step.values = values


def _comprehension_loops(code: CodeType) -> set[int]:
    """Returns the offsets of their instructions. From Python 3.12 on, a comprehension has no frame of its own."""
    if sys.version_info < (3, 12):
        return set()
    import dis  # slow to import, and seldom needed

    offsets: set[int] = set()
    before = ["", ""]
    bytecode: Any = dis.Bytecode(code)
    for instruction in bytecode:
        name, at = instruction.opname, instruction.offset
        if name == "FOR_ITER" and before[0].startswith("BUILD_") and before[1] == "SWAP":
            offsets.update(range(at, instruction.argval + 1))
            for handler in bytecode.exception_entries:
                if (
                    handler.start <= at < handler.end
                ):  # its third instruction starts to put the variables back
                    offsets.add(handler.target + 4)
        if name not in ("GET_ITER", "EXTENDED_ARG"):
            before = [before[1], name]
    return offsets


def _kept(value: object) -> object:
    return value if type(value) in _SCALARS else _Snapshot(_brief(value))


def _brief(value: Any, depth: int = 0) -> str:
    """Like `repr`, but short, and without running any of the student's methods."""
    kind = type(value)
    if kind is _Snapshot:
        return str(value)
    if kind is int and value.bit_length() > 1000:
        return f"<int, {value.bit_length()} bits>"
    if kind in _SCALARS or kind in (range, complex, bytes):
        text = repr(value[: _LONGEST + 1] if kind in (str, bytes) else value)
    elif depth > 2:
        text = "…"
    else:
        text = _compound(value, depth + 1)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def _compound(value: Any, depth: int) -> str:
    kind = type(value)
    base: Any
    for base, (opening, closing) in ((base, tuple(pair)) for base, pair in _BRACKETS.items()):
        if not issubclass(kind, base):
            continue
        if base is dict:
            pairs = islice(dict.items(value), _MOST_PARTS)
            parts = [f"{_brief(key, depth)}: {_brief(part, depth)}" for key, part in pairs]
        else:
            parts = [_brief(part, depth) for part in islice(base.__iter__(value), _MOST_PARTS)]
        if not parts and base in (set, frozenset):
            return "set()"
        more = (
            ", …" if base.__len__(value) > _MOST_PARTS else "," if base is tuple and len(parts) == 1 else ""
        )
        return f"{opening}{', '.join(parts)}{more}{closing}"
    module = type.__dict__["__module__"].__get__(kind)
    if _is_a_library(module):
        return _of_a_library(value, module.partition(".")[0])
    # Only an ordinary `__dict__` is read: one that a class defines would be the student's code.
    for base in type.__dict__["__mro__"].__get__(kind):
        slot = type.__dict__["__dict__"].__get__(base).get("__dict__")
        if type(slot).__name__ == "getset_descriptor" and (attributes := slot.__get__(value)):
            pairs = islice(dict.items(attributes), _MOST_PARTS)
            parts = [f"{name}={_brief(part, depth)}" for name, part in pairs if name[:1] != "_" or depth == 1]
            return f"{kind.__name__}({', '.join(parts)})"
    return f"<{kind.__name__}>"


def _is_a_library(name: object) -> bool:
    """The loader gives each of the student's modules a file that starts with `./`."""
    module = sys.modules.get(name) if type(name) is str else None
    return type(module) is ModuleType and not str(vars(module).get("__file__")).startswith("./")


def _of_a_library(value: Any, package: str) -> str:
    """Its content where that is known how to get, and never its inner attributes."""
    name = type(value).__name__
    try:
        if package in _SHOWS_ITSELF:
            return repr(value)
        if name == "deque":
            return f"deque({_brief(list(islice(value, _MOST_PARTS + 1)), 1)})"
        if package == "numpy" and not value.ndim:
            return _brief(value.item())
        if package in ("numpy", "pandas") and next(_tables) < _MOST_TABLES:
            head = value[: _MOST_PARTS + 1] if package == "numpy" else value.iloc[: _MOST_PARTS + 1]
            content = head.to_dict("list") if name == "DataFrame" else head.tolist()
            return f"{name}({_brief(content)})"
    except Exception:  # it is another kind of object from that package
        pass
    return f"<{name}>"
