"""What crosses between the child and the grader: marshal inwards, where the sender is trusted; JSON outwards."""

import json
import marshal
from _thread import RLock
from collections.abc import Callable
from os import read, write
from struct import Struct
from typing import Any

START, FINISH, WAIT = 1, 2, 3
STILL_RUNNING = 1000  # in place of an exit code
SERVER_MESSAGE = Struct("ii")
END_OF_INPUT = "\x04"
ASKED, ENDED = -1, -2  # among places, instead of a number of bytes printed
MOST_PARTS = 50_000
DEEPEST = 30

# Each gives a package's value as plain data, or else as it came.
plain_forms: list[Callable[[Any], object]] = []
_WITH_PLACES = ("prompt", "key", "step", "end")
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Wire:
    """Printed bytes and marked frames share one stream, so their order is never in doubt."""

    def __init__(self, commands: int) -> None:
        self.marker = b""
        self.unsent = bytearray()
        self.places: list[int] = []  # a file's number, a line and what it did, again and again
        self.steps = 0
        self._commands = commands
        self._sending = RLock()  # a program may print from several threads

    def queue(self, *frame: object) -> None:
        """Places follow their frame on its line, where the grader need not read them."""
        end = b"\n"
        if self.places and frame[0] in _WITH_PLACES:
            places, self.places = self.places, []
            end = b"%a\n" % (places,)
        self.steps += frame[0] == "step"
        self.unsent += self.marker + _dumps(frame).encode() + end

    def send(self, *frame: object) -> None:
        self.queue(*frame)
        with self._sending:
            while self.unsent:
                del self.unsent[: write(1, bytes(self.unsent))]

    def command(self) -> Any:
        return marshal.loads(
            read_exactly(self._commands, int.from_bytes(read_exactly(self._commands, 4), "big"))
        )

    def key(self) -> str:
        line = b""
        while not line.endswith(b"\n"):
            line += read(0, 65536) or _hang_up()
        return line[:-1].decode("utf-8", "surrogateescape")


def pack(command: Any) -> bytes:
    body = marshal.dumps(command)
    return len(body).to_bytes(4, "big") + body


def unpacked(arguments: bytes, names: dict[str, Any]) -> Any:
    """Returns a call's arguments. `names` are the program's own."""
    return marshal.loads(arguments)


def read_exactly(fd: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += read(fd, size - len(data)) or _hang_up()
    return data


def _hang_up() -> bytes:
    raise ConnectionAbortedError("the grader is gone")


def encode(value: object) -> object:
    """Plain data as JSON. Only built-in types' own methods are used: no student's `__eq__` or `__repr__` runs."""
    parts = 0

    def walk(item: Any, depth: int) -> object:
        nonlocal parts
        parts += 1
        kind = type(item)
        if item is None or kind is bool:
            return item
        if parts > MOST_PARTS or depth > DEEPEST:
            raise OverflowError
        if issubclass(kind, int):
            return int.__int__(item) if int.bit_length(item) < 64 else ["int", int.__format__(item, "x")]
        if issubclass(kind, float):
            return float.__float__(item)
        if issubclass(kind, str):
            parts += str.__len__(item) // 10
            return str.__str__(item)
        if issubclass(kind, dict):
            return ["dict", [[walk(k, depth + 1), walk(v, depth + 1)] for k, v in dict.items(item)]]
        base: Any
        for base in (list, tuple, set, frozenset):
            if issubclass(kind, base):
                return [base.__name__, [walk(part, depth + 1) for part in base.__iter__(item)]]
        if kind is bytes:
            return ["bytes", item.hex()]
        for plain_form in plain_forms:
            if (plain := plain_form(item)) is not item:
                return walk(plain, depth + 1)
        return ["opaque", kind.__name__]

    try:
        encoded = walk(value, 0)
    except (OverflowError, RecursionError):
        parts = MOST_PARTS + 1
    return encoded if parts <= MOST_PARTS else ["opaque", type(value).__name__]
