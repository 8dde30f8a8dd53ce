"""The desk's one state: an output folder, the files that it was graded from, and the run under way."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from filelock import FileLock

from grader.core.errors import InputError
from grader.core.settings import OVERRIDES_FILE, read_toml
from grader.grading.output import STATE, OutputFolder, page_name
from grader.grading.state import State
from grader.marking.overrides import FORMAT
from grader.web import ledger
from grader.web.gradebook import Gradebook
from grader.web.job import Grader, Job
from grader.web.ledger import Change
from grader.web.refusals import Conflict, Refusal


class AppState:
    """Paths are from the working folder in which the class was graded. Whoever uses it holds its `lock`."""

    def __init__(
        self, folder: Path, grader: Grader, author: str = "", overrides: Sequence[Path] = ()
    ) -> None:
        self.folder, self.author = folder, author
        self.lock = threading.RLock()
        self.gradebook: Gradebook | None = None
        self.job: Job | None = None
        self.failure = ""  # of the last run
        self.history: list[list[Change]] = []  # to undo, the latest last
        self.turn = 0  # counts the decisions and the undos
        self._grader, self._output = grader, OutputFolder(folder)
        self._given = list(overrides)
        self._contents: dict[Path, bytes] = {}
        self._state_time: object = None
        self.own_file = self._own_file()

    @property
    def state(self) -> State:
        return self._output.state()

    def _own_file(self) -> Path:
        if self.author:
            return Path(f"overrides.{page_name(self.author.lower()).partition('.')[0]}.toml")
        known = [path for path in self._remembered() if not path.match("overrides.*.toml")]
        return next(iter([*self._given, *known]), Path(OVERRIDES_FILE))

    def _remembered(self) -> list[Path]:
        """As in `grade`, the usual file is found unasked, and may have been removed."""
        paths = map(Path, self.state.flags.get("overrides") or [OVERRIDES_FILE])
        return [path for path in paths if path.name != OVERRIDES_FILE or path.exists()]

    def grade(self, submissions: Path | None = None, flags: Sequence[str] = ()) -> None:
        """Starts a run. What is not given is as the folder remembers it."""
        paths = [str(submissions)] if submissions else self.state.flags.get("submissions")
        if self.job or not paths:
            return
        if not self.own_file.exists() and self.own_file not in self._remembered():
            ledger.replace_file(self.own_file, b"", f"format = {FORMAT}\n".encode())
        files = [f"--overrides={path}" for path in (*self._remembered(), *self._given, self.own_file)]
        self.gradebook, self.failure = None, ""
        self.job = Job(self._grader, [f"--output={self.folder}", *files, *flags, "--", *paths])

    def refresh(self) -> None:
        """Catches up with a run that has ended, a hand edit, or a run that was made elsewhere."""
        if self.job and self.job.result:
            result, self.job = self.job.result, None
            if isinstance(result, str):
                self.failure = result
                return
            self.gradebook, self._contents = Gradebook(result), {}
            self._state_time = None
        if self.gradebook is None:
            return
        if self.gradebook.needs_grading or self._was_graded_elsewhere(self.gradebook):
            self.grade()
            return
        contents = {path: _read(path) for path in map(Path, self.gradebook.outcome.state.flags["overrides"])}
        if contents != self._contents:
            self.gradebook.adopt(self.gradebook.adjuster_for({path: read_toml(path) for path in contents}))
            ledger.table_of(contents[self._own(contents)])  # so that the next decision finds it parsed
            self._contents = contents
        if self.gradebook.needs_grading:
            self.grade()

    def _was_graded_elsewhere(self, gradebook: Gradebook) -> bool:
        """With other files or options. A run that only wrote our own marks changes nothing here."""
        written = self._output.last_written(f"{STATE}/state.json")
        if written == self._state_time:
            return False
        self._state_time = written
        return _grounds(self.state) != _grounds(gradebook.outcome.state)

    def is_own(self, file: Path | None) -> bool:
        return file is not None and file.resolve() == self.own_file.resolve()

    def _own(self, paths: Iterable[Path]) -> Path:
        """Its own file, as the folder spells it."""
        return next(filter(self.is_own, paths), self.own_file)

    def entries(self, section: str) -> list[ledger.Entry]:
        """Those of its own file, as the sitting has them."""
        return list(ledger.table_of(self._contents[self._own(self._contents)]).get(section, []))

    def save(self, changes: list[Change]) -> None:
        if changes:
            self._write(changes)
            self.history.append(changes)

    def undo(self) -> None:
        if not self.history:
            raise Refusal("nothing-to-undo")
        try:
            self._write([change.reversed() for change in reversed(self.history[-1])])
        except Conflict:  # or it would bar the way to those before it
            self.history.pop()
            self.turn += 1
            raise
        self.history.pop()
        if self.failure:  # that decision may have been the cause
            self.grade()

    def _write(self, changes: Sequence[Change]) -> None:
        """Nothing is written that `grade` would refuse."""
        own = self._own(self._contents)
        before = self._contents[own] if self.gradebook else _read(own)
        contents = self._contents | {own: ledger.changed(before, changes)}
        tables = {path: ledger.table_of(content) for path, content in contents.items()}
        adjuster = self.gradebook.adjuster_for(tables) if self.gradebook else None
        with FileLock(self.folder / STATE / "decisions.lock"):  # against another desk
            ledger.replace_file(own, before, contents[own])
        self.turn += 1
        if self.gradebook and adjuster:
            self.gradebook.adopt(adjuster)
            self._contents = contents

    def close(self) -> None:
        """Leaves the folder's pages and upload files with every decision in them, if it can."""
        if self.job and not self.turn:
            self.job.stop()
            return
        if self.job:  # it may have read the file before an undo
            self.job.wait()
        try:
            self.refresh()
            if self.gradebook and not self.gradebook.is_written:
                self.grade()
            if self.job:
                self.job.wait()
                self.failure = self.job.result if isinstance(self.job.result, str) else ""
        except (Refusal, InputError) as error:
            self.failure = str(error)


def _grounds(state: State) -> object:
    return state.flags, state.causes, {id: summary["files"] for id, summary in state.marks.items()}


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Refusal("cannot-read", file=file, reason=error.strerror) from None
