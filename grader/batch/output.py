"""The output folder. Files are replaced whole, and nothing is touched that the grader did not write."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.errors import InputError
from grader.judging.reading import fold

PAGES = "students"
STATE = ".grader"  # its presence says that the folder's reports are ours
_OUR_NAMES = ("index.html", "grades.csv", "results.json", PAGES)


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def claim(self) -> None:
        with _explained(self.path):
            taken = [name for name in _OUR_NAMES if os.path.lexists(self.path / name)]
            if taken and not (self.path / STATE).is_dir():
                raise InputError(
                    f"'{self.path}' holds a {taken[0]} that the grader did not write: choose another folder with -o."
                )
            for folder in (STATE, PAGES):
                (self.path / folder).mkdir(parents=True, exist_ok=True)
            for unfinished in (self.path / STATE).glob("*.part"):
                unfinished.unlink()
        self.write(f"{STATE}/.gitignore", "*\n")

    def write(self, name: str, content: str | bytes | Iterable[str]) -> None:
        write_whole(self.path / name, content, self.path / STATE)

    def earlier_pages(self) -> set[str]:
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            (self.path / "results.json").open("rb") as file,
        ):
            found = (re.search(rb'"page": ("students/[\w.-]+\.html")', line) for line in file)
            return {json.loads(page[1]) for page in found if page}
        return set()

    def remove(self, names: Iterable[str]) -> None:
        with _explained(self.path):
            for name in names:
                (self.path / name).unlink(missing_ok=True)


def write_whole(file: Path, content: str | bytes | Iterable[str], drafts: Path | None = None) -> None:
    draft = (drafts or file.parent) / f".{os.getpid()}.part"
    with _explained(file.parent):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                for piece in [content] if isinstance(content, (str, bytes)) else content:
                    stream.write(
                        piece if isinstance(piece, bytes) else piece.encode("utf-8", "backslashreplace")
                    )
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write in '{folder}' ({error.strerror}): free it up, or choose another place with -o."
        ) from error


def page_name(id: str) -> str:
    """Safe on every file system, and distinct even where case is ignored."""
    stem = re.sub(r"[^a-z0-9_]+", "-", fold(id)).strip("-")[:60]
    if stem != id or re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", stem):
        stem = f"{stem or 'student'}.{hashlib.sha256(id.encode('utf-8', 'backslashreplace')).hexdigest()[:8]}"
    return f"{stem}.html"
