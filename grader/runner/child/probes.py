"""What a request may want to know of a run, besides its result: the files that it left, and its recursion."""

import gc
import io
import sys
from collections.abc import Container
from contextlib import suppress
from types import CodeType, FrameType


def flush_open_files() -> None:
    """As Python does when it exits, for a program that never closes what it writes."""
    for one in gc.get_objects():
        if issubclass(type(one), (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)):
            with suppress(Exception):
                one.flush()


def content_of(path: str, most: int) -> str | None:
    try:
        with io.FileIO(path) as file:
            return file.read(most).decode("latin-1")
    except OSError:
        return None


class Depths:
    """For each of the student's functions, the most calls of it that were under way at once."""

    def __init__(self, files: Container[str]) -> None:
        self.most: dict[str, int] = {}
        self._files = files
        self._now: dict[CodeType, int] = {}
        sys.setprofile(self._hear)

    def _hear(self, frame: FrameType, event: str, arg: object) -> None:
        code = frame.f_code
        if event not in ("call", "return") or code.co_filename not in self._files:
            return
        depth = self._now[code] = self._now.get(code, 0) + (1 if event == "call" else -1)
        self.most[code.co_name] = max(self.most.get(code.co_name, 0), depth)
        if depth >= 20:  # enough to tell, and counting slows the program
            sys.setprofile(None)
