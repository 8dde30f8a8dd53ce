"""The student's keyboard and screen. Every way of reading a line says so first, so the grader never guesses."""

import builtins
import io
import os
import sys
from collections.abc import Callable
from typing import Any

from .wire import END_OF_INPUT

_open, _read = builtins.open, os.read
_STDIN_NAMES = (0, "/dev/stdin", "/dev/tty", "/dev/fd/0", "CONIN$")


class _Device(io.RawIOBase):
    used = False

    def close(self) -> None:
        """`exit()` and `with open(0)` close the stream, and the next run still needs it."""
        self.used = True

    def isatty(self) -> bool:
        return True


class _Screen(_Device):
    def __init__(self, show: Callable[[bytes], None]) -> None:
        self._show = show

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self._show(data)
        return len(data)


class _Keyboard(_Device):
    def __init__(self, ask: Callable[[bool], str]) -> None:
        self.reads_to_the_end = False
        self._ask = ask
        self._line = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        self.used = True
        if not self._line:
            key = self._ask(self.reads_to_the_end)
            self._line = b"" if key == END_OF_INPUT else key.encode("utf-8", "surrogateescape") + b"\n"
        size = min(len(buffer), len(self._line))
        buffer[:size], self._line = self._line[:size], self._line[size:]
        return size

    def readall(self) -> bytes:
        self.reads_to_the_end = True
        return super().readall()


class _Stdin(io.TextIOWrapper):
    def __iter__(self) -> Any:
        buffer: Any = self.buffer
        buffer.raw.reads_to_the_end = buffer.raw.used = True
        return self


class Console:
    """`ask` is told whether the reader expects an end of input."""

    def __init__(self, show: Callable[[bytes], None], ask: Callable[[bool], str]) -> None:
        self._show, self._ask = show, ask
        self._streams = {name: getattr(sys, name) for name in ("stdin", "stdout", "stderr")}
        self._make_streams()
        vars(builtins).update(input=_input, open=self._open)
        vars(os).update(read=lambda fd, size: self._keyboard.read(size) if fd == 0 else _read(fd, size))

    def renew(self) -> None:
        if self._keyboard.used:
            self._make_streams()

    def _make_streams(self) -> None:
        """New ones for the next run, except where the program has put its own."""
        self._keyboard = _Keyboard(self._ask)
        screen: Any = _Screen(self._show)
        stdin = _Stdin(io.BufferedReader(self._keyboard), "utf-8", "surrogateescape")
        stdout = io.TextIOWrapper(screen, "utf-8", "surrogateescape", "\n", write_through=True)
        for name, stream in (("stdin", stdin), ("stdout", stdout), ("stderr", stdout)):
            if getattr(sys, name, None) is self._streams[name]:
                setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)
            self._streams[name] = stream

    def _open(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if file in _STDIN_NAMES and "r" in mode:
            return self._streams["stdin"].buffer if "b" in mode else self._streams["stdin"]
        return _open(file, mode, *args, **options)


def flush() -> None:
    """A program may have wrapped the screen in a buffer of its own."""
    try:  # noqa: SIM105 (contextlib would be one more import in every child)
        sys.stdout.flush()
    except (AttributeError, ValueError, OSError):
        pass


def _input(prompt: object = "", /) -> str:
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


_input.__name__ = _input.__qualname__ = "input"  # as a TypeError about its arguments should call it
