"""The output folder. Files are replaced whole, and nothing is touched that the grader did not write."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.core.errors import InputError
from grader.core.texts.printed import fold
from grader.grading.state import State, dump_state, read_state

PAGES = "students"
STATE = ".grader"
RECORDS = f"{STATE}/judgements"
WORK = f"{STATE}/work"
_STATE_FILE = f"{STATE}/state.json"


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def state(self) -> State:
        return read_state(self.path / _STATE_FILE)

    @contextmanager
    def claimed(self, earlier: State, names: Collection[str], inputs: Iterable[Path]) -> Iterator[None]:
        """Holds the folder for one run, which began from the state `earlier` and writes `names`."""
        from filelock import FileLock, Timeout  # slow to import, and other commands only write a file

        self._require_ours(names, inputs)
        busy = InputError(f"Another run is using '{self.path}': try again when it ends, or use another -o.")
        with _explained(self.path):
            (self.path / STATE).mkdir(parents=True, exist_ok=True)
            try:
                lock = FileLock(self.path / STATE / "lock").acquire(timeout=0)
            except Timeout:
                raise busy from None
        with lock:
            if self.state() != earlier:
                raise busy
            self.write(f"{STATE}/.gitignore", "*\n")
            self.write(_STATE_FILE, dump_state(replace(earlier, written=sorted({*earlier.written, *names}))))
            with _explained(self.path):
                for unfinished in (self.path / STATE).glob(".*.part"):
                    unfinished.unlink()
            yield

    def _require_ours(self, names: Collection[str], inputs: Iterable[Path]) -> None:
        state = self.state()
        ours = {*state.written, *([PAGES] if state.written else [])}
        given = {path.resolve() for path in inputs}
        for name in (*names, PAGES, *state.written):
            if (self.path / name).resolve() in given:
                raise InputError(
                    f"'{self.path / name}' is an input, and would be replaced: choose another folder with -o."
                )
            if name not in ours and os.path.lexists(self.path / name):
                raise InputError(
                    f"'{self.path}' holds a {name} that the grader did not write: choose another folder with -o."
                )

    def settle(self, state: State) -> None:
        """Removes what the run before wrote and this one did not, such as a worksheet with old marks."""

        def files(of: State) -> set[Path]:
            pages = (self.path / PAGES / Path(summary["page"]).name for summary in of.marks.values())
            return {*(self.path / Path(name).name for name in of.written), *pages}

        with _explained(self.path):
            for stale in files(self.state()) - files(state):
                stale.unlink(missing_ok=True)
        self.write(_STATE_FILE, dump_state(state))

    def fill(self, folder: str, pages: Iterable[tuple[str, str]]) -> None:
        """Leaves these pages in the folder, each under its key, and removes those of other keys."""
        stale = {file.name for file in (self.path / folder).glob("[0-9a-f]" * 12 + ".html")}
        for key, page in pages:
            stale.discard(f"{key}.html")
            content = page.encode("utf-8", "backslashreplace")
            if content != self.read(f"{folder}/{key}.html"):
                self.write(f"{folder}/{key}.html", content)
        with _explained(self.path):
            for name in stale:
                (self.path / folder / name).unlink()

    def way_to(self, folder: Path) -> str:
        """Relative, so that it still holds when the course's folder is moved."""
        try:
            return os.path.relpath(folder.resolve(), self.path.resolve())
        except ValueError:  # on another drive
            return str(folder.resolve())

    def last_written(self, name: str) -> tuple[int, int] | None:
        file = self.path / name
        return (file.stat().st_mtime_ns, file.stat().st_size) if file.is_file() else None

    def read(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except OSError:
            return b""

    def write(self, name: str, content: str | bytes | Iterable[str]) -> None:
        write_whole(self.path / name, content, self.path / STATE)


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
