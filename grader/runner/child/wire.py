"""What crosses between the child and the grader: marshal inwards, where the sender is trusted; JSON outwards."""

import json
import marshal
import sys
from _thread import RLock
from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from os import read, write
from struct import Struct
from typing import Any

from . import forms, objects
from .forms import MOST_PARTS

START, FINISH, WAIT = 1, 2, 3
STILL_RUNNING = 1000  # in place of an exit code
SERVER_MESSAGE = Struct("ii")
END_OF_INPUT = "\x04"
ASKED, ENDED = -1, -2  # among places, instead of a number of bytes printed
DEEPEST = 30

_MOST_OVERFLOWS = 3  # attributes that are too large, before the whole value is
_DEEPEST_DERIVED = 2  # a property may give a new object that has that property too
_COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset)
_BUILT_IN = {int, float, str, bytes, dict, *_COLLECTIONS}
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


def read_exactly(fd: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += read(fd, size - len(data)) or _hang_up()
    return data


def _hang_up() -> bytes:
    raise ConnectionAbortedError("the grader is gone")


def encode(value: object) -> object:
    """Returns the value as JSON. No student's `__eq__` or `__repr__` runs; only an object's properties do."""
    if value is None or (type(value) is int and value.bit_length() < 64):  # the commonest
        return value
    return Encoder().whole(value)


class Encoder:
    """Objects are numbered and listed after the value, so that they may be shared, cyclic or chained far."""

    is_argument = False  # then it has no limit of size, and keeps all that it takes to make the value again

    def __init__(self) -> None:
        self._room = sys.maxsize if self.is_argument else MOST_PARTS
        self._numbers: dict[int, int] = {}
        self._met: list[tuple[object, int]] = []  # each with the number of properties that led to it
        self._derived = self._overflows = 0

    def whole(self, value: object) -> object:
        try:
            encoded = self._walk(value, 0)
            listed = []
            for item, derived in self._met:  # it grows
                self._derived = derived
                listed.append(self._object(item))
        except (OverflowError, RecursionError):
            return ["opaque", type(value).__name__]
        return ["objects", [encoded, listed]] if listed else encoded

    def form_of(self, item: Any) -> forms.Form | None:
        return forms.form_of(item, self.is_argument)

    def parts_of(self, item: Any) -> tuple[str, dict[str, Any], dict[str, Any], list[Any]]:
        """Returns an object's class, its state, its other attributes, and how to make it."""
        if self.is_argument:
            return type(item).__name__, objects.attributes_of(item, True)[0], {}, objects.recipe_of(item)
        return type(item).__name__, *objects.attributes_of(item, self._derived < _DEEPEST_DERIVED), []

    def _object(self, item: object) -> list[object]:
        kind, state, others, recipe = self.parts_of(item)
        state = {name: self._attribute(value) for name, value in state.items()}
        self._derived += 1
        return [kind, state, {name: self._attribute(value) for name, value in others.items()}, recipe]

    def _attribute(self, value: object) -> object:
        """One that is too large may be one that no check reads."""
        room, count = self._room, len(self._met)
        try:
            return self._walk(value, 0)
        except OverflowError:
            self._overflows += 1
            if self._overflows > _MOST_OVERFLOWS:
                raise
        for item, _ in self._met[count:]:
            del self._numbers[id(item)]
        del self._met[count:]
        self._room = room
        return ["opaque", type(value).__name__]

    def _walk(self, item: Any, depth: int) -> object:
        kind = type(item)
        self._room -= 1 + (str.__len__(item) // 10 if issubclass(kind, str) else 0)
        if self._room < 0 or depth > DEEPEST:
            raise OverflowError
        if item is None or kind is bool:
            return item
        if kind not in _BUILT_IN and (form := self._safe_form(item)):
            data = self._walk(form[1], depth + 1)
            return [form[0], data] if form[0] else data
        if issubclass(kind, int):
            return int.__int__(item) if int.bit_length(item) < 64 else ["int", int.__format__(item, "x")]
        if issubclass(kind, float):
            return float.__float__(item)
        if issubclass(kind, str):
            return str.__str__(item)
        if issubclass(kind, dict):
            pairs = dict.items(item)
            return ["dict", [[self._walk(k, depth + 1), self._walk(v, depth + 1)] for k, v in pairs]]
        for base in _COLLECTIONS:
            if issubclass(kind, base):
                return [base.__name__, [self._walk(part, depth + 1) for part in base.__iter__(item)]]
        if kind is bytes:
            return ["bytes", item.hex()]
        if id(item) not in self._numbers:
            if not objects.is_readable(kind):
                return ["opaque", kind.__name__]
            self._numbers[id(item)] = len(self._met)
            self._met.append((item, self._derived))
        return ["object", self._numbers[id(item)]]

    def _safe_form(self, item: object) -> forms.Form | None:
        try:
            return self.form_of(item)
        except (AttributeError, LookupError, TypeError, ValueError):  # it only has the name of a known type
            return None


class Builder:
    """Makes what an `Encoder` took apart. The grader and a child differ in what they make of a class."""

    def __init__(self, makers: dict[str, Callable[[Any], object]]) -> None:
        self._makers = {**forms.STANDARD_MAKERS, **makers}
        self.listed: list[Any] = []
        self.made: list[Any] = []
        self._unfilled: dict[int, None] = {}

    def new(self, kind: str, recipe: list[Any]) -> object:
        raise NotImplementedError

    def fill(self, number: int, depth: int) -> None:
        raise NotImplementedError

    def whole(self, encoded: Any) -> Any:
        if isinstance(encoded, list) and encoded[0] == "objects":
            encoded, self.listed = encoded[1]
            self.made = [self.new(kind, recipe) for kind, _, _, recipe in self.listed]
            self._unfilled = dict.fromkeys(range(len(self.made)))
            for number in reversed(range(len(self.made))):
                self._object(number, 0)
        return self._build(encoded, 0)

    def attributes(self, encoded: dict[str, Any], depth: int = 0) -> dict[str, Any]:
        return {name: self._build(value, depth) for name, value in encoded.items()}

    def _object(self, number: int, depth: int) -> object:
        """An object's parts are filled in before it is, as far as a cycle and the stack allow."""
        if number in self._unfilled and depth < DEEPEST:
            del self._unfilled[number]
            self.fill(number, depth + 1)
        return self.made[number]

    def _build(self, encoded: Any, depth: int) -> Any:
        if not isinstance(encoded, (list, dict)):
            return encoded
        tag, data = encoded[0], encoded[1]
        if tag == "object":
            return self._object(data, depth)
        if tag == "dict":
            return {self._build(key, depth + 1): self._build(value, depth + 1) for key, value in data}
        for base in _COLLECTIONS:
            if tag == base.__name__:
                return base([self._build(part, depth + 1) for part in data])
        return bytes.fromhex(data) if tag == "bytes" else self._makers[tag](self._build(data, depth + 1))


def unpacked(arguments: bytes, names: dict[str, Any]) -> Any:
    """Returns a call's arguments. `names` are the program's own."""
    given = marshal.loads(arguments)
    if isinstance(given, tuple):
        return given
    builder = _ArgumentBuilder(names)
    with objects.unobserved():
        given = builder.whole(given)
        # A constructor may have changed the objects that it was given.
        for item, (_, state, _, _) in zip(builder.made, builder.listed, strict=True):
            objects.restore(item, builder.attributes(state))
    return given


class _ArgumentBuilder(Builder):
    """It uses the program's own class of each name, and a stand-in where there is none."""

    def __init__(self, names: dict[str, Any]) -> None:
        makers: dict[str, Callable[[Any], object]] = {"int": lambda digits: int(digits, 16)}
        makers |= {"array": forms.make_array, "table": forms.make_table}
        super().__init__({**makers, "enum": self._member, "namedtuple": self._namedtuple})
        self._names = names

    def new(self, kind: str, recipe: list[Any]) -> object:
        module, by_value, _ = recipe
        own = objects.class_named(kind, module, self._names)
        with suppress(Exception):  # there is none, or it needs its values at once
            return own.__new__(own)
        return objects.stand_in(kind, by_value)()

    def fill(self, number: int, depth: int) -> None:
        kind, encoded, _, (module, _, taken) = self.listed[number]
        state = self.attributes(encoded, depth)
        own, values = objects.class_named(kind, module, self._names), [state[name] for name in taken]
        # Its own constructor gives it the attributes that the author's class lacks, or names otherwise.
        with suppress(Exception, SystemExit):  # the attributes are set in any case
            if type(self.made[number]) is own:
                own.__init__(self.made[number], *values)
            elif own:
                self.made[number] = own(*values)
        objects.restore(self.made[number], state)

    def _member(self, parts: Any) -> object:
        kind, module, name, value, is_mixed = parts
        own = objects.class_named(kind, module, self._names)
        with suppress(Exception):
            return getattr(own, name) if own and hasattr(own, name) else own(value)
        return objects.stand_in_member(kind, name, value, is_mixed)

    def _namedtuple(self, parts: Any) -> object:
        kind, module, fields, values = parts
        own = objects.class_named(kind, module, self._names)
        with suppress(Exception, SystemExit):
            return own(**dict(zip(fields, values, strict=True)))
        with suppress(Exception, SystemExit):
            return own(*values)
        return namedtuple(kind, fields, rename=True)(*values)
