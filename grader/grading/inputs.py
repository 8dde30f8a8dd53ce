"""Which of an input's handins are new attempts. No attempt is ever taken out of the store."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.core.digests import checksum, digest
from grader.core.errors import InputError, explain
from grader.core.files import from_here
from grader.core.results import Attempt, Work
from grader.core.texts.names import first_free
from grader.intake import Handin, Reader, Wanted, find_handins
from grader.intake.names import names_nobody, suffix
from grader.intake.saving import SavedHandin, save_handin
from grader.marking.attempts import in_order
from grader.store import Store


def attempts_by_work(store: Store) -> dict[str, list[Attempt]]:
    """Returns each piece of work's attempts, oldest first, by its id."""
    by_work = defaultdict(list)
    for attempt in store.attempts():
        by_work[attempt.work.id].append(attempt)
    return {id: in_order(attempts) for id, attempts in by_work.items()}


class Input:
    """A download or a folder, as it is added to the class."""

    def __init__(self, store: Store, path: Path, is_dropped: bool, wanted: Wanted) -> None:
        self._store, self._path, self._wanted = store, path, wanted
        self._earlier_inputs, self._attempts = store.inputs(), attempts_by_work(store)
        self._number = max(self._earlier_inputs, default=0) + 1
        self._source = "" if is_dropped else from_here(path)  # what the desk is given has no lasting path
        works = [attempts[-1].work for attempts in self._attempts.values()]
        self._ids = {
            (work.origin.platform, work.origin.number): work.id for work in works if work.origin.number
        }

    def add(self) -> list[Attempt]:
        """Stores its new attempts. Returns the known ones that it has too, unless it is an old input itself."""
        intake = find_handins(self._path, self._wanted, skip=self._store.folder)
        contents, repeated = [], []
        for handin in intake.handins:
            files = save_handin(handin, self._wanted)
            work = Work(handin.id, handin.name, handin.origin, handin.members, self._number)
            new = Attempt(0, work, digest_of(files), handin.origin.submitted, now(), self._number)
            new = replace(new, work=replace(work, id=self._id_of(handin, new)))
            contents.append((new.work.id, new.digest))
            if known := self._known_as(new):
                repeated.append(self._seen_again(known, new.work))
            else:
                self._add_attempt(new, files)
        self._drop_renamed(dict(contents))
        whole = _digest_of_file(self._path) if self._path.is_file() else digest(self._source, contents)
        self._store.add_input(self._number, self._source, whole)
        self._store.set_option("ignored", intake.ignored)
        return [] if whole in [earlier for _, earlier in self._earlier_inputs.values()] else repeated

    def _id_of(self, handin: Handin, new: Attempt) -> str:
        """Returns the id of the work that it is an attempt of."""
        if handin.origin.number:  # the name changes when blind marking ends
            return self._ids.get((handin.origin.platform, handin.origin.number), handin.id)
        if not names_nobody(handin.id, self._wanted.files):
            return handin.id

        def is_edited(attempt: Attempt) -> bool:
            return self._had(attempt) and suffix(self._path.name) != ".zip"

        def is_anothers(id: str) -> bool:  # two late students may both have called theirs `ep1`
            last = self._attempts.get(id, [None])[-1]
            return bool(last and last.digest and last.digest != new.digest and not is_edited(last))

        return first_free(handin.id, is_anothers)

    def _had(self, attempt: Attempt) -> bool:
        """Returns whether this same folder or file is where the attempt was last seen."""
        return bool(self._source) and self._earlier_inputs.get(attempt.last_input, ("",))[0] == self._source

    def _known_as(self, new: Attempt) -> Attempt | None:
        """Returns the attempt that `new` repeats, as when an old download is given again."""
        attempts = self._attempts.get(new.work.id, [])
        origin = new.work.origin
        if origin.submitted or origin.attachment:  # the platform itself tells attempts apart
            named = (origin.submitted, origin.attachment)
            attempts = [
                one for one in attempts if (one.work.origin.submitted, one.work.origin.attachment) == named
            ]
        if attempts[1:] and (self._had(attempts[-1]) or self._is_unreadable(attempts[-1])):
            attempts = attempts[
                -1:
            ]  # whatever stands in its place now is newer, even the files of an older one
        return next((one for one in reversed(attempts) if one.digest == new.digest), None)

    def _is_unreadable(self, attempt: Attempt) -> bool:
        files = self._store.files_of(attempt)
        return bool(files.error or any(file.error for file in files.files))

    def _seen_again(self, attempt: Attempt, work: Work) -> Attempt:
        attempt = replace(attempt, last_input=self._number, work=replace(work, input=attempt.work.input))
        self._store.update_attempt(attempt)
        return attempt

    def _add_attempt(self, new: Attempt, files: SavedHandin) -> None:
        attempts = self._attempts.setdefault(new.work.id, [])
        if attempts and not (
            files.files or files.error or files.instead
        ):  # an emptied folder takes nothing away
            return
        for partial in [one for one in attempts if one.earlier_hashes and not new.submitted]:
            with suppress(OSError):
                if set(partial.earlier_hashes) <= Reader(files.as_handin(new.work), self._wanted).hashes():
                    new = replace(new, submitted=partial.submitted)  # it is that very attempt, now whole
        attempts.append(self._store.add_attempt(new, files))

    def _drop_renamed(self, digests: dict[str, str]) -> None:
        """Withdraws work that matched nobody, once its folder has been given another name."""
        for row in self._store.enrolments():
            if (
                row.work
                and row.work.id not in digests
                and "matches-nobody" in [note.code for note in row.review]
            ):
                last = self._attempts.get(row.work.id, [None])[-1]
                if last and self._path.is_dir() and self._had(last) and last.digest in digests.values():
                    for attempt in self._attempts[row.work.id]:
                        self._store.update_attempt(replace(attempt, is_withdrawn=True))


def take_back_last_input(store: Store) -> tuple[str, int]:
    """Withdraws the attempts of the last input that brought any. Returns its source, and how many they are."""
    attempts = store.attempts()
    number = max((attempt.work.input for attempt in attempts), default=0)
    brought = [attempt for attempt in attempts if attempt.work.input == number]
    if not number or len(brought) == len(attempts):
        raise InputError(
            explain("folder.nothing-earlier"),
            in_terminal=f"'{store.folder}' has no earlier input to go back to: give the right one, with --fresh.",
        )
    for attempt in brought:
        store.update_attempt(replace(attempt, is_withdrawn=True))
    inputs = store.inputs()
    store.add_input(max(inputs) + 1, "", "")  # so that nothing takes it for the input to read again
    return inputs[number][0], len(brought)


def digest_of(handin: SavedHandin) -> str:
    files = [(file.name, checksum(file.content), file.error) for file in handin.files if file.kind == "file"]
    return digest(sorted(files), handin.instead, handin.error)


def _digest_of_file(path: Path) -> str:
    running = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            running.update(block)
    return running.hexdigest()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
