"""The student's keyboard and screen. Every way of reading a line says so first, so the grader never guesses."""

import builtins
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .wire import END_OF_INPUT

Show = Callable[[int, bytes], None]

_open, _read, _write = builtins.open, os.read, os.write
_STDIN_NAMES = (0, "/dev/stdin", "/dev/tty", "/dev/fd/0", "CONIN$")


class _Device(io.RawIOBase):
    def close(self) -> None:
        """It belongs to the grader."""

    def isatty(self) -> bool:
        return True


class _Screen(_Device):
    def __init__(self, fd: int, show: Show) -> None:
        self._fd, self._show = fd, show

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._fd

    def write(self, data: Any) -> int:
        self._show(self._fd, data)
        return len(data)


class Keyboard(_Device):
    def __init__(self, ask: Callable[[bool], str]) -> None:
        self.reads_to_the_end = False
        self._ask = ask
        self._line = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self._line:
            key = self._ask(self.reads_to_the_end)
            line = f"{key}\n".removesuffix(f"{END_OF_INPUT}\n")  # as on a terminal, it takes Enter's place
            self._line = line.encode("utf-8", "surrogateescape")
        size = min(len(buffer), len(self._line))
        buffer[:size], self._line = self._line[:size], self._line[size:]
        return size

    def readall(self) -> bytes:
        self.reads_to_the_end = True
        return super().readall()


class _Stdin(io.TextIOWrapper):
    def close(self) -> None:
        """`exit()` closes it, and a function may be called after a menu that has left that way."""

    def __iter__(self) -> Any:
        buffer: Any = self.buffer
        buffer.raw.reads_to_the_end = True
        return self


def install(show: Show, ask: Callable[[bool], str]) -> Keyboard:
    """`ask` is told whether the reader expects an end of input."""
    keyboard = Keyboard(ask)
    screens: dict[int, Any] = {fd: _Screen(fd, show) for fd in (1, 2)}
    stdin = _Stdin(io.BufferedReader(keyboard), "utf-8", "surrogateescape")
    stdout = io.TextIOWrapper(screens[1], "utf-8", "surrogateescape", "\n", write_through=True)
    stderr = io.TextIOWrapper(screens[2], "utf-8", "backslashreplace", "\n", write_through=True)
    for name, stream in (("stdin", stdin), ("stdout", stdout), ("stderr", stderr)):
        vars(sys).update({name: stream, f"__{name}__": stream})

    def open_file(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if file in _STDIN_NAMES and "r" in mode:
            return stdin.buffer if "b" in mode else stdin
        return _open(file, mode, *args, **options)

    vars(builtins).update(input=_input, open=open_file)
    vars(os).update(
        read=lambda fd, size: keyboard.read(size) if fd == 0 else _read(fd, size),
        write=lambda fd, data: screens[fd].write(data) if fd in screens else _write(fd, data),
    )
    return keyboard


def flush() -> None:
    """A program may have wrapped the screen in a buffer of its own."""
    with suppress(AttributeError, ValueError, OSError):
        sys.stdout.flush()


def _input(prompt: object = "", /) -> str:
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


_input.__name__ = _input.__qualname__ = "input"  # as a TypeError about its arguments should call it
