"""The output folder. Files are replaced whole, and none that a person wrote or edited is lost."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.core.digests import checksum
from grader.core.errors import InputError, explain
from grader.core.files import Content, as_bytes, explained, set_aside, write_whole
from grader.store import FILE, Store

PAGES = "students"
EARLIER = "earlier"  # for a class that was set aside
UNFINISHED = "INCOMPLETE.txt"
EARLIER_STATE = Path(".grader", "state.json")  # what a release before the store wrote
_LOCK = ".lock"
_SPREADSHEETS = (".csv", ".xlsx")


def has_earlier_release(folder: Path) -> bool:
    return os.path.lexists(folder / EARLIER_STATE)


@contextmanager
def locked_store(folder: Path) -> Iterator[Store]:
    """Yields the folder's store to one run at a time. A first run that commits nothing leaves nothing."""
    from filelock import FileLock, Timeout  # slow to import, and the desk opens without it

    made = [place for place in (folder, *folder.parents) if not os.path.lexists(place)]
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError(
                explain("folder.busy", folder=folder),
                in_terminal=f"Another run is using '{folder}': try again when it ends, or use another -o.",
            ) from None
    try:
        with lock, Store.open(folder) as store:
            yield store
    finally:
        with suppress(OSError):
            if not (folder / FILE).stat().st_size:
                (folder / FILE).unlink()
                (folder / _LOCK).unlink(missing_ok=True)
                for place in made:
                    place.rmdir()


class OutputFolder:
    """The store has the checksum of each file that was written, and a key for what it was made from."""

    def __init__(self, store: Store) -> None:
        self.path, self._store = store.folder, store
        self.set_aside: list[tuple[str, str]] = []  # each edited file, and its new name
        self._before = store.reports()
        self._current: set[str] = set()

    def require_ours(self, names: Collection[str], inputs: Iterable[Path]) -> None:
        """Raises InputError if writing these would replace an input, or a file of someone else's."""
        ours = {*self._before, *self._store.option("file_names", ())}
        given = {path.resolve() for path in inputs}
        for name in (*names, PAGES, *(name for name in self._before if "/" not in name)):
            if (self.path / name).resolve() in given:
                raise InputError(
                    explain("folder.holds-input", file=self.path / name),
                    in_terminal=f"'{self.path / name}' is an input, and would be replaced: "
                    "choose another folder with -o.",
                )
            if name not in ours and os.path.lexists(self.path / name):
                raise self._not_ours(name)
        self._store.set_option("file_names", [*names, PAGES])

    def _not_ours(self, name: str) -> InputError:
        if self._store.is_new and all(os.path.exists(self.path / own) for own in ("results.json", PAGES)):
            return InputError(
                explain("folder.no-store", folder=self.path, file=self.path / FILE),
                in_terminal=f"'{self.path}' has reports, but '{self.path / FILE}' is missing. "
                "Restore it from a backup, or grade every download again into another folder, with -o.",
            )
        return InputError(
            explain("folder.not-ours", folder=self.path, name=name),
            in_terminal=f"'{self.path}' holds a {name} that the grader did not write: choose another folder with -o.",
        )

    def is_current(self, name: str, key: str) -> bool:
        """Returns whether the file is as it was written, from the same key. Either way it is not removed."""
        self._current.add(name)
        return name in self._before and self._before[name].get(checksum(self.read(name))) == key

    def refresh(self, name: str, key: str, render: Callable[[], Content]) -> None:
        if not self.is_current(name, key):
            self.write(name, key, as_bytes(render()))

    def write(self, name: str, key: str, content: bytes) -> None:
        self._set_aside_if_edited(name)
        self._store.add_report(name, checksum(content), key)
        if name.endswith(_SPREADSHEETS):
            self._store.commit()  # or, after a crash, it would pass for the teacher's edit
        write_whole(self.path / name, content)
        self._store.forget_report(name, but=checksum(content))

    def read(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes()
        except OSError:
            return b""

    def remove_the_rest(self) -> None:
        """Removes what an earlier run wrote and this one did not, such as a worksheet with old marks."""
        with explained(self.path):
            for name in self._before.keys() - self._current:
                self._set_aside_if_edited(name)
                if ".." not in Path(name).parts and not Path(name).anchor:  # the store may be someone else's
                    (self.path / name).unlink(missing_ok=True)
                self._store.forget_report(name)
            for draft in (
                *self.path.glob(".*.part"),
                *self.path.glob("*/.*.part"),
            ):  # of a run that was killed
                draft.unlink()

    def _set_aside_if_edited(self, name: str) -> None:
        if Path(name).name != name or not name.endswith(_SPREADSHEETS):
            return
        content = self.read(name)
        if not content or checksum(content) in self._before.get(name, ()):
            return
        self.set_aside.append((name, set_aside(self.path / name).name))
