"""The assignment's folder, and the test files that were read from it."""

from __future__ import annotations

import os
from pathlib import Path

from grader.core.errors import AssignmentError, did_you_mean
from grader.core.texts.decoding import decode, with_plain_line_ends

MOST_BYTES = 5_000_000


class TestFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kept: dict[str, bytes] = {}  # what a kit must hold of each file

    def name_of(self, given: str | os.PathLike[str]) -> str:
        if not isinstance(given, (str, os.PathLike)):
            raise AssignmentError(f'use_tests takes one path, such as "test_fila.py", not {given!r}')
        path = Path(os.path.normpath(self.folder / os.fspath(given).replace("\\", "/")))
        if not path.is_relative_to(self.folder):
            raise AssignmentError(f"{given} is outside the assignment's folder: move it there")
        if not path.exists():
            near = sorted(os.listdir(path.parent)) if path.parent.is_dir() else []
            hint = f": {did_you_mean(path.name, near)}" if near else ""
            raise AssignmentError(f"there is no {given} in the assignment's folder{hint}")
        return path.relative_to(self.folder).as_posix()

    def text(self, name: str, if_missing: str | None = None) -> str:
        """A file that may be missing is opened all the same, so that a regrade notices when it appears."""
        try:
            with open(self.folder / name, "rb") as file:
                raw = file.read(MOST_BYTES + 1)
        except OSError as error:
            if if_missing is not None and isinstance(error, FileNotFoundError):
                return if_missing
            raise AssignmentError(f"{name} cannot be read ({error.strerror})") from None
        if len(raw) > MOST_BYTES:
            raise AssignmentError(f"{name} is larger than {MOST_BYTES} bytes, the most for a test file")
        self.kept[name] = raw
        return with_plain_line_ends(decode(raw)[0])
