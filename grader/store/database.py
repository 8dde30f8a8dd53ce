"""The tables, and a method for each thing that is read from them or added to them."""

from __future__ import annotations

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from grader.core.errors import InputError, explain
from grader.core.results import Attempt, Enrolment, SavedFile, SentMark
from grader.intake.saving import SavedHandin
from grader.store.encoding import from_json, to_json

FILE = "grader.db"
FORMAT = 1
_SCHEMA = """
CREATE TABLE option (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE person (id TEXT PRIMARY KEY, enrolment TEXT NOT NULL);
CREATE TABLE input (id INTEGER PRIMARY KEY, source TEXT NOT NULL, digest TEXT NOT NULL);
CREATE TABLE submission (id INTEGER PRIMARY KEY, attempt TEXT NOT NULL, handin TEXT NOT NULL);
CREATE TABLE file (submission INTEGER NOT NULL, sha256 TEXT NOT NULL, details TEXT NOT NULL);
CREATE INDEX file_by_submission ON file (submission);
CREATE TABLE blob (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE judgement (subject TEXT PRIMARY KEY, key TEXT NOT NULL, brief BLOB NOT NULL, whole BLOB NOT NULL);
CREATE TABLE upload (row TEXT NOT NULL, mark TEXT NOT NULL, sheet TEXT, at TEXT, confirmed INTEGER);
CREATE TABLE report (name TEXT NOT NULL, checksum TEXT NOT NULL, key TEXT, PRIMARY KEY (name, checksum))
"""
# The options, as JSON:
#   assignment, identity     what decisions call it, and what it is recognised by
#   seed, year               the folder's own
#   flags, working_folder    the remembered options, and where their paths start
#   worksheet, roster        the name and the rows of each; `collected_from` is a digest of both
#   moodle, sent …           what was fetched from an address, and what each student was last sent there
#   ignored                  what was nobody's work in the last input
#   last_run                 a summary of each mark, to tell what changed
#   summary, graded_under    the class in brief, for the term, and the rubric that can work it out again
#   earned, highest          what the checks gave in the last run, and the most that earlier ones gave
#   first_seen               the files that each typed decision was first applied to
#   files_read               what the checks read as they ran
#   file_names               those at the top of the folder that are the grader's
_CLASS_TABLES = ("person", "input", "submission", "file", "blob", "judgement")
_WAIT_SECONDS = 60  # for a run that is writing


class StoredJudgement(NamedTuple):
    """A row of the cache. Both parts are `packed`."""

    key: str  # of all that it was worked out from
    brief: bytes  # enough for a mark
    whole: bytes = b""  # with the dialogues, which a large class's would not fit in memory


class Store:
    """Changes count once they are committed. Texts are stored as JSON, since a file's name may be any bytes."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder, self._db = folder, connection
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(explain("folder.later-version", file=folder / FILE))
        self.is_new = not version
        if self.is_new:
            self._db.execute("BEGIN")
            for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {FORMAT}"):
                self._db.execute(statement)

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator[Store]:
        """Yields the folder's store, which is made if there is none. The folder must exist."""
        file = folder / FILE
        try:
            with closing(sqlite3.connect(file, _WAIT_SECONDS, check_same_thread=False)) as connection:
                yield cls(folder, connection)
        except sqlite3.OperationalError as error:
            raise InputError(explain("store.unusable", file=file, error=error)) from None
        except sqlite3.DatabaseError:
            raise _damaged(folder) from None

    def commit(self) -> None:
        self._db.commit()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Takes back the changes of the block, and no others, if it raises."""
        self._db.execute("SAVEPOINT block")
        try:
            yield
        except Exception:
            self._db.execute("ROLLBACK TO block")
            raise

    def last_change(self) -> int:
        """Returns a number that changes whenever another process commits."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def option(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM option WHERE name = ?", [name]).fetchone()
        return self._decoded(row[0]) if row else default

    def set_option(self, name: str, value: object) -> None:
        self._db.execute("REPLACE INTO option VALUES (?, ?)", [name, to_json(value)])

    def enrolments(self) -> list[Enrolment]:
        return [
            self._decoded(text) for (text,) in self._db.execute("SELECT enrolment FROM person ORDER BY rowid")
        ]

    def set_enrolments(self, enrolments: Iterable[Enrolment]) -> None:
        self._db.execute("DELETE FROM person")
        self._db.executemany(
            "INSERT INTO person VALUES (?, ?)", [(to_json(one.id), to_json(one)) for one in enrolments]
        )

    def inputs(self) -> dict[int, tuple[str, str]]:
        """Returns the source and the digest of each input, by its number."""
        rows = self._db.execute("SELECT id, source, digest FROM input ORDER BY id")
        return {id: (self._decoded(source), digest) for id, source, digest in rows}

    def add_input(self, number: int, source: str, digest: str) -> None:
        self._db.execute("REPLACE INTO input VALUES (?, ?, ?)", [number, to_json(source), digest])

    def attempts(self) -> list[Attempt]:
        """Returns those that have not been withdrawn, in the order in which they were collected."""
        stored = [
            self._decoded(text) for (text,) in self._db.execute("SELECT attempt FROM submission ORDER BY id")
        ]
        return [attempt for attempt in stored if not attempt.is_withdrawn]

    def add_attempt(self, attempt: Attempt, files: SavedHandin) -> Attempt:
        """Returns it with its id."""
        (last,) = self._db.execute("SELECT max(id) FROM submission").fetchone()
        attempt = replace(attempt, id=(last or 0) + 1)
        details = to_json(vars(files) | {"files": []})
        self._db.execute("INSERT INTO submission VALUES (?, ?, ?)", [attempt.id, to_json(attempt), details])
        for file in files.files:
            sha256 = hashlib.sha256(file.content).hexdigest()
            details = to_json(vars(file) | {"path": str(file.path), "content": None})
            self._db.execute("INSERT OR IGNORE INTO blob VALUES (?, ?)", [sha256, file.content])
            self._db.execute("INSERT INTO file VALUES (?, ?, ?)", [attempt.id, sha256, details])
        return attempt

    def update_attempt(self, attempt: Attempt) -> None:
        """Keeps what has since been learnt about it, such as its time. Its files never change."""
        self._db.execute("UPDATE submission SET attempt = ? WHERE id = ?", [to_json(attempt), attempt.id])

    def files_of(self, attempt: Attempt) -> SavedHandin:
        (handin,) = self._db.execute("SELECT handin FROM submission WHERE id = ?", [attempt.id]).fetchone()
        query = "SELECT sha256, details, bytes FROM file LEFT JOIN blob USING (sha256) WHERE submission = ?"
        files = []
        for sha256, text, content in self._db.execute(f"{query} ORDER BY file.rowid", [attempt.id]):
            if not isinstance(content, bytes) or hashlib.sha256(content).hexdigest() != sha256:
                raise _damaged(self.folder)
            details = self._decoded(text)
            files.append(SavedFile(**details | {"path": Path(details["path"]), "content": content}))
        return SavedHandin(**self._decoded(handin) | {"files": tuple(files)})

    def judgement(self, subject: str, is_whole: bool = False) -> StoredJudgement | None:
        query = f"SELECT key, brief{', whole' * is_whole} FROM judgement WHERE subject = ?"
        row = self._db.execute(query, [to_json(subject)]).fetchone()
        return StoredJudgement(*row) if row else None

    def save_judgement(self, subject: str, judgement: StoredJudgement) -> None:
        self._db.execute("REPLACE INTO judgement VALUES (?, ?, ?, ?)", [to_json(subject), *judgement])

    def uploads(self, only: str | None = None) -> dict[str, list[SentMark]]:
        """Returns the marks that were sent to each row of a sheet, or to `only` that one, oldest first."""
        sent = defaultdict(list)
        query = "SELECT * FROM upload WHERE row = coalesce(?, row) ORDER BY rowid"
        for row, mark, sheet, at, confirmed in self._db.execute(query, [only]):
            sent[row].append(SentMark(Decimal(mark), sheet, at, bool(confirmed)))
        return dict(sent)

    def set_uploads(self, uploads: Mapping[str, Sequence[SentMark]]) -> None:
        self._db.execute("DELETE FROM upload")
        for row, marks in uploads.items():
            rows = [(row, str(sent.mark), sent.sheet, sent.at, sent.is_confirmed) for sent in marks]
            self._db.executemany("INSERT INTO upload VALUES (?, ?, ?, ?, ?)", rows)

    def add_upload(self, row: str, sent: SentMark, is_only: bool = False) -> None:
        if is_only:
            self._db.execute("DELETE FROM upload WHERE row = ?", [row])
        values = [row, str(sent.mark), sent.sheet, sent.at, sent.is_confirmed]
        self._db.execute("INSERT INTO upload VALUES (?, ?, ?, ?, ?)", values)

    def reports(self) -> dict[str, dict[str, str]]:
        """Returns, for each file that the grader wrote, what it was made from, by the checksum that it had."""
        written: dict[str, dict[str, str]] = defaultdict(dict)
        for name, checksum, key in self._db.execute("SELECT * FROM report"):
            written[name][checksum] = key
        return dict(written)

    def add_report(self, name: str, checksum: str, key: str) -> None:
        self._db.execute("REPLACE INTO report VALUES (?, ?, ?)", [name, checksum, key])

    def forget_report(self, name: str, but: str = "") -> None:
        self._db.execute("DELETE FROM report WHERE name = ? AND checksum != ?", [name, but])

    def copy_to(self, folder: Path) -> None:
        """Writes what has been committed into a store of its own."""
        folder.mkdir(parents=True, exist_ok=True)
        with (
            closing(sqlite3.connect(self.folder / FILE)) as source,
            closing(sqlite3.connect(folder / FILE)) as copy,
        ):
            source.backup(copy)

    def forget_class(self) -> None:
        for table in _CLASS_TABLES:
            self._db.execute(f"DELETE FROM {table}")

    def _decoded(self, text: str) -> Any:
        try:
            return from_json(text)
        except (ValueError, TypeError, LookupError):
            raise _damaged(self.folder) from None


def _damaged(folder: Path) -> InputError:
    return InputError(
        explain("store.damaged", file=folder / FILE),
        in_terminal=f"'{folder / FILE}' is damaged. Restore it from a backup, or grade every download again "
        "into another folder, with -o.",
    )
