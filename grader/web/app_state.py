"""The desk's one state: an output folder, its class if it has one, and the run under way."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, RunnerError, explain
from grader.core.files import from_here
from grader.core.settings import FILE_NAME, OVERRIDES_FILE, read_toml
from grader.core.texts import Text
from grader.core.texts.names import page_name
from grader.grading import own_file
from grader.grading.collecting import is_collected
from grader.grading.decision_files import decision_files
from grader.grading.gradebook import Gradebook
from grader.grading.identity import is_another_assignment
from grader.grading.options import CLASS_LISTS, Options, recall, working_folder
from grader.grading.output import UNFINISHED, has_earlier_release, locked_store
from grader.grading.own_file import NewEntry
from grader.grading.problem_set import ProblemSet
from grader.grading.upgrade import import_earlier_release
from grader.marking.decisions import Decisions
from grader.marking.entries import Table
from grader.store import FILE, Store
from grader.web.job import Job
from grader.web.notices import Notice, described
from grader.web.open_class import OpenClass
from grader.web.refusals import Refusal, say, text_of

Times = dict[Path, int | None]


class AppState:
    """Paths are from the working folder in which the class was graded. Whoever uses it goes there first."""

    def __init__(
        self, folder: Path, author: str = "", overrides: Sequence[Path] = (), no_confinement: bool = False
    ) -> None:
        self.folder, self.author = folder, author
        self._no_confinement = no_confinement
        self.working_folder = Path.cwd()
        self.current: OpenClass | None = None
        self.job: Job | None = None
        self.failure: Text | None = None  # of the last run, or of opening the class
        self.remarks: list[Text] = []  # of the last run
        self.notice: Notice | None = None  # for the next page
        self.games: dict[tuple[str, ...], tuple[str, list[str]]] = {}  # each try's call and keys
        self.remembered: dict[str, Any] = {}  # the store's options, as far as the first page shows them
        self.own_file = Path(OVERRIDES_FILE)
        self._given = list(overrides)
        self._resources = ExitStack()
        self.has_run_failed = self._has_decided = False
        self._files: dict[Path, tuple[bytes, Table]] = {}  # the overrides files, as last read
        self._inputs: Times = {}  # of the files that the open class was made from
        self._written: object = None  # the decisions and the reports, when these were last written
        self._run_from: object = None

    @classmethod
    def opened(cls, folder: Path, author: str, overrides: Sequence[Path], no_confinement: bool) -> AppState:
        """Goes to where the paths that the output folder remembers start, and returns its state."""
        folder, overrides, remarks = folder.resolve(), [file.resolve() for file in overrides], []
        if has_earlier_release(folder):
            with locked_store(folder) as store:
                remarks = import_earlier_release(store, Options(folder, no_confinement=no_confinement))
        if (folder / FILE).is_file():
            with Store.open(folder) as store:
                os.chdir(working_folder(store))
        state = cls(
            Path(from_here(folder)), author, [Path(from_here(file)) for file in overrides], no_confinement
        )
        state.remarks = remarks
        return state

    def grade(self, options: Options | None = None, agreed: str = "") -> None:
        """Starts a run. What is not given is as the folder remembers it."""
        if self.job:
            return
        self._close_class()
        self.failure, self.has_run_failed, self._written = None, False, None
        options = replace(options or Options(self.folder), no_confinement=self._no_confinement)
        if self._given or not self._is_own_file_read():
            if not self.own_file.exists():
                own_file.append(self.own_file, b"", own_file.addition_for(b"", []))
            options = replace(options, overrides=(*self._named_files(), *self._given, self.own_file))
        self._run_from = self._decisions_on_disk()
        self.job = Job(options, agreed)

    def refresh(self) -> None:
        """Catches up with a run that has ended, a hand edit, or a run that was made elsewhere."""
        if self.job and self.job.has_ended:
            job, self.job = self.job, None
            self.failure, self.has_run_failed = job.failure, bool(job.failure)
            self.remarks += [remark for remark in job.remarks if remark not in self.remarks]
            if not job.failure:
                self._given, self._written = [], (self._run_from, self._report_times())
            elif job.has_new_files and self.remembered.get("assignment"):  # the class goes on without them
                told = say("told.not-added" if job.has_input else "told.stopped", reason=job.failure)
                self.notice, self.has_run_failed = Notice(told, is_failure=True), False
            else:
                self.notice = None
        if self.job:
            return
        if self.current is None or _times_of(self._inputs) != self._inputs:
            self._open_class()
        elif self._decisions_on_disk() != {file: raw for file, (raw, _) in self._files.items()}:
            self._adopt(self._read_decisions())
        if self.current and self.current.gradebook.unjudged():
            self._catch_up()

    def _open_class(self) -> None:
        self._close_class()
        self.failure = self.failure if self.has_run_failed else None
        try:
            gradebook = self._gradebook()
            if gradebook:
                self.current = OpenClass(gradebook)
                self._files = self._read_decisions(gradebook.tables)
        except (InputError, RunnerError) as error:
            self._close_class()
            self.failure = self.failure or text_of(error)

    def _gradebook(self) -> Gradebook | None:
        """Returns the folder's class, or None if it has none or a run must come first."""
        self.own_file = self._own_file()
        if not (self.folder / FILE).is_file() or not (self.folder / FILE).stat().st_size:
            return None
        store = self._resources.enter_context(Store.open(self.folder))
        self.remembered = {name: store.option(name) for name in ("flags", "assignment", "seed", *CLASS_LISTS)}
        self.own_file = self._own_file()
        options = recall(Options(self.folder, no_confinement=self._no_confinement), store).options
        named = [self.folder / FILE, Path(FILE_NAME), options.config, options.worksheet, options.roster]
        self._inputs = _times_of(filter(None, named))
        settings = options.settings(store.option("seed"), store.option("year"))
        problem_set = self._resources.enter_context(ProblemSet(settings))
        for exercise in problem_set.exercises.values():
            self._inputs |= _times_of(exercise.read_to_load.paths)
        if is_another_assignment(store, problem_set):  # opening a desk must not set a class aside
            raise InputError(
                explain("desk.other-assignment", folder=self.folder, before=store.option("assignment"))
            )
        in_sandbox = any(exercise.runner.in_sandbox for exercise in problem_set.exercises.values())
        if in_sandbox and store.option("was_unconfined"):  # opening a desk must not change a mark either
            raise InputError(explain("desk.was-unconfined", folder=self.folder))
        is_behind = (self.folder / UNFINISHED).exists() or not is_collected(store, problem_set, options)
        if (is_behind or self._given or not self._is_own_file_read()) and not self.has_run_failed:
            self.grade()
            return None
        return Gradebook(store, problem_set, options)

    def _catch_up(self) -> None:
        """Starts the run that the class is waiting for, unless that has just failed."""
        if self.has_run_failed:
            self._close_class()
        else:
            self.grade()

    def _close_class(self) -> None:
        self.current = None
        self._resources.close()

    def _named_files(self) -> list[Path]:
        """Returns the overrides files that a run reads, but for the assistants' beside them."""
        paths = map(Path, (self.remembered.get("flags") or {}).get("overrides", [OVERRIDES_FILE]))
        return [path for path in paths if decision_files([path])]

    def _own_file(self) -> Path:
        if self.author:
            return Path(f"overrides.{page_name(self.author.lower()).partition('.')[0]}.toml")
        teachers = [path for path in self._named_files() if not path.match("overrides.*.toml")]
        return next(iter([*self._given, *teachers]), Path(OVERRIDES_FILE))

    def _is_own_file_read(self) -> bool:
        """Returns whether `grade` would find the desk's file, once there is one."""
        named = self._named_files() or [Path(OVERRIDES_FILE)]
        return any(map(self.is_own, named)) or (bool(self.author) and Path(OVERRIDES_FILE) in named)

    def is_own(self, file: Path) -> bool:
        return file.resolve() == self.own_file.resolve()

    def _decisions_on_disk(self) -> dict[Path, bytes]:
        return {file: own_file.bytes_of(file) for file in decision_files(self._named_files())}

    def _read_decisions(self, tables: dict[Path, Table] | None = None) -> dict[Path, tuple[bytes, Table]]:
        tables = tables or {}
        return {
            file: (raw, tables.get(file) or read_toml(file))
            for file, raw in self._decisions_on_disk().items()
        }

    def _adopt(self, files: dict[Path, tuple[bytes, Table]]) -> None:
        assert self.current
        gradebook = self.current.gradebook
        self.current.adopt(gradebook.decisions_in({file: table for file, (_, table) in files.items()}))
        self._files = files

    def _own(self) -> tuple[Path, bytes, Table]:
        """Returns its own file as the folder spells it, with what it holds."""
        for file, (raw, table) in self._files.items() if self.current else ():
            if self.is_own(file):
                return file, raw, table
        raw = own_file.bytes_of(self.own_file)
        return self.own_file, raw, read_toml(self.own_file) if raw else {}

    def history(self) -> own_file.History:
        try:
            return own_file.history(self._own()[2], self.remembered.get("assignment", ""))
        except (Refusal, InputError):  # the page says what is wrong with the file
            return own_file.History()

    def tell(self, text: Text) -> None:
        """Has the next page say this. Call it before the action, so that the page can add whose marks changed."""
        self.notice = Notice(text, self.current.scores() if self.current else {})

    def save(self, entries: Sequence[NewEntry], told: Text | None = None) -> None:
        """Adds one action's entries to its own file, and says so. Nothing is written that `grade` would refuse."""
        if not entries:
            return
        file, raw, _ = self._own()
        addition, table, decisions = self._with(entries)
        if told is None:
            told = say("told.saved", what=described(entries, self.current)) if self.current else Text()
        self._files[file] = (own_file.append(file, raw, addition), table)
        self._has_decided, self.has_run_failed = True, False  # a decision may have been the cause
        self.tell(told)
        if self.current and decisions:
            self.current.adopt(decisions)

    def changed_by(self, entries: Sequence[NewEntry]) -> list[str]:
        """Returns those whose marks the entries would change. It saves nothing."""
        decisions = self._with(entries)[2]
        return self.current.changed_under(decisions) if self.current and decisions else []

    def _with(self, entries: Sequence[NewEntry]) -> tuple[str, Table, Decisions | None]:
        """Returns the entries as text, its own file's table with them, and what all the files would then decide."""
        file, raw, table = self._own()
        stamp = {"assignment": self.remembered["assignment"], "at": own_file.new_time(table)}
        addition = own_file.addition_for(raw, [(section, fields | stamp) for section, fields in entries])
        table = own_file.table_with(raw, table, addition)
        tables = {other: known for other, (_, known) in self._files.items()} | {file: table}
        return addition, table, self.current.gradebook.decisions_in(tables) if self.current else None

    @property
    def is_written(self) -> bool:
        """Whether the folder's reports have every decision."""
        return self._written == (self._decisions_on_disk(), self._report_times())

    def _report_times(self) -> Times:
        return _times_of(file for file in self.folder.glob("*.*") if not file.name.startswith((".", "~")))

    def close(self) -> None:
        """Leaves the folder's pages and upload files with every decision in them, if it can."""
        if self.job and not self._has_decided:
            self.job.stop()
        elif self._has_decided:
            for _ in range(2):  # a run under way may have read the file before an undo
                if not self.is_written:
                    self.grade()
                if job := self.job:
                    job.wait()
                    self.job, self.failure = None, job.failure
                    self._written = (self._run_from, self._report_times())
        self._close_class()


def _times_of(files: Iterable[Path]) -> Times:
    return {file: os.stat(file).st_mtime_ns if os.path.isfile(file) else None for file in files}
