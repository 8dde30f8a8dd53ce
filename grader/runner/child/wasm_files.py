"""Makes `open` behave in the sandbox as on a computer, where WebAssembly's C library differs."""

import builtins
import errno
import io
import os
from typing import Any

_open = builtins.open


class _Null(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)


class _ReadFile(io.FileIO):
    """The library's own sticks at the end of a file that is open to append, or that another handle adds to."""

    def __init__(self, file: Any, mode: str) -> None:
        super().__init__(file, mode, opener=lambda path, flags: os.open(path, flags & ~os.O_APPEND))
        self._appends = "a" in mode

    def readinto(self, buffer: Any) -> int:
        data = os.pread(self.fileno(), len(buffer), self.tell())
        buffer[: len(data)] = data
        self.seek(len(data), os.SEEK_CUR)
        return len(data)

    def readall(self) -> bytes:
        return io.RawIOBase.readall(self)

    def read(self, size: int | None = -1) -> Any:
        return io.RawIOBase.read(self, -1 if size is None else size)

    def write(self, data: Any) -> int:
        if self._appends:
            self.seek(0, os.SEEK_END)
        return super().write(data)


def install() -> None:
    for module in (builtins, io):
        vars(module).update(open=open_file)


def open_file(file: Any, mode: str = "r", buffering: int = -1, *args: Any, **options: Any) -> Any:
    if file == os.devnull:
        return _Null() if "b" in mode else io.TextIOWrapper(_Null(), "utf-8")
    try:
        opened: Any = _open(file, mode, buffering, *args, **options)
    except (PermissionError, IsADirectoryError) as error:
        if file != "" and not (isinstance(error, PermissionError) and ".." in str(file)):
            raise
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), error.filename) from None
    is_plain = not isinstance(file, int) and buffering and len(args) < 4 and not options.get("opener")
    if not is_plain or not ("r" in mode or {"a", "+"} <= set(mode)):
        return opened
    with opened:  # it has checked the arguments
        raw = _ReadFile(opened.name, mode.replace("t", ""))
    buffered = io.BufferedRandom(raw) if "+" in mode else io.BufferedReader(raw)
    if "b" in mode:
        return buffered
    newline = args[2] if len(args) > 2 else options.get("newline")
    text: Any = io.TextIOWrapper(buffered, opened.encoding, opened.errors, newline, buffering == 1)
    text.mode = mode
    return text


open_file.__name__ = open_file.__qualname__ = "open"  # as an error about its arguments should call it
