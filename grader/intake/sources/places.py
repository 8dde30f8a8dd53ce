"""Files and folders, seen alike on disk and in an archive, and the list of those that may be someone's work."""

from __future__ import annotations

import io
import os
import stat
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from grader.core.results import SavedFile
from grader.intake.names import is_any_program, is_junk, is_litter
from grader.intake.sources.archives import MOST_UNPACKED_BYTES, ArchiveContents, BadArchiveError, read_zip

MOST_DOWNLOAD_ENTRIES = 200_000
_KINDS = {stat.S_IFDIR: "folder", stat.S_IFREG: "file", stat.S_IFLNK: "link"}
MOST_ENTRIES = 5000  # files and folders looked at for one student
_ENVIRONMENT_NAMES = {"site-packages", "dist-packages", "node_modules", "venv", "virtualenv"}
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Scripts/activate.bat")


@dataclass(frozen=True)
class OnDisk:
    path: Path
    kind: str  # "folder", "file", "link" or "other"
    skip: Path | None = None  # the resolved path of the grader's output

    @property
    def name(self) -> str:
        return os.path.basename(os.path.abspath(self.path))

    def inside(self) -> list[Place]:
        found: list[Place] = []
        for name in sorted(os.listdir(self.path)):
            with suppress(FileNotFoundError):  # an editor's temporary file may be gone already
                if not is_litter(name) and not (place := self._child(name))._holds_only_output():
                    found.append(place)
        return found

    def below(self, name: str) -> Place | None:
        """What has that relative name, or the first link on the way to it."""
        place = self
        for step in name.split("/"):
            # On Windows a backslash or a drive letter would lead out of the folder.
            if not step or Path(step).name != step:
                return None
            try:
                place = place._child(step)
            except PermissionError:
                raise
            except (OSError, ValueError):  # any string in a program may be tried as a name
                return None
            if place.kind == "link":
                break
        return place

    def read(self, most: int) -> bytes:
        with open(self.path, "rb") as file:
            return file.read(most)

    def as_download(self) -> InArchive:
        return InArchive(Download(self.path), self.path)

    def _child(self, name: str) -> OnDisk:
        path = self.path / name
        return OnDisk(path, _KINDS.get(stat.S_IFMT(path.lstat().st_mode), "other"), self.skip)

    def _holds_only_output(self) -> bool:
        """Whether this is the output folder, or a folder that was made only to hold it."""
        if self.skip is None or self.kind != "folder":
            return False
        resolved = self.path.resolve()
        if resolved not in self.skip.parents:
            return resolved == self.skip
        inside = os.listdir(resolved)
        return len(inside) == 1 and self._child(inside[0])._holds_only_output()


@dataclass(frozen=True)
class InArchive:
    archive: Download | ArchiveContents  # a student's own archive is held in memory
    archive_path: Path
    member: str = ""  # a folder's ends with a slash
    kind: str = "folder"

    @property
    def path(self) -> Path:
        return self.archive_path / self.member

    @property
    def name(self) -> str:
        return self.member.rstrip("/").rpartition("/")[2] or self.archive_path.stem

    def inside(self) -> list[Place]:
        contents = self.contents()
        found = [self._at(contents, self.member + name) for name in contents.inside(self.member)]
        return [place for place in found if not is_litter(place.name)]

    def below(self, name: str) -> Place | None:
        contents, member = self.contents(), self.member + name
        if member in contents.files or member in contents.links:
            return self._at(contents, member)
        return self._at(contents, member + "/") if member + "/" in contents.folders else None

    def read(self, most: int) -> bytes:
        return self.contents().read(self.member, most)

    def as_download(self) -> InArchive:
        assert isinstance(self.archive, Download)
        return InArchive(Download(self.archive.file, (*self.archive.within, self.member)), self.path)

    def contents(self) -> ArchiveContents:
        return self.archive.contents() if isinstance(self.archive, Download) else self.archive

    def _at(self, contents: ArchiveContents, member: str) -> InArchive:
        if member.endswith("/"):
            return replace(self, member=member, kind="folder")
        return replace(self, member=member, kind="link" if member in contents.links else "file")


Place = OnDisk | InArchive


@dataclass(frozen=True)
class Download:
    """Where a class's zip is. Its directory is kept by each process, never by a handin."""

    file: Path
    within: tuple[str, ...] = ()  # the way down to it, if it was zipped again

    def contents(self) -> ArchiveContents:
        found = self.file.stat()
        # A forked worker opens the file for itself, or it would share its parent's read position.
        return _cached_directory(self, (os.getpid(), found.st_ino, found.st_size, found.st_mtime_ns))


@lru_cache(maxsize=4)
def _cached_directory(download: Download, _version: tuple[int, ...]) -> ArchiveContents:
    if not download.within:
        download.file.open("rb").close()  # a lack of permission must not pass for damage
        return read_zip(str(download.file), MOST_DOWNLOAD_ENTRIES)
    outer = Download(download.file, download.within[:-1]).contents()
    raw = outer.read(download.within[-1], MOST_UNPACKED_BYTES + 1)
    if len(raw) > MOST_UNPACKED_BYTES:
        raise BadArchiveError("archive-too-large", MOST_UNPACKED_BYTES)
    return read_zip(io.BytesIO(raw), MOST_DOWNLOAD_ENTRIES)


class Listing:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.links: list[str] = []  # symbolic links, which are never followed
        self.places: dict[str, Place | SavedFile] = {}  # of both; the first to have a name keeps it
        self.complete = True

    def add(self, top: Place | SavedFile, shown: str = "") -> bool:
        """Lists a file as `shown`, or a folder's files after that prefix. Says whether there were any."""
        before = len(self.names) + len(self.links)
        waiting, seen = deque([(top, shown, 0)]), 0
        while waiting:  # breadth first: if the limit is reached, the likeliest places were seen
            place, name, depth = waiting.popleft()
            if isinstance(place, SavedFile) or place.kind in ("file", "link"):
                (self.names if place.kind == "file" else self.links).append(name)
                self.places.setdefault(name, place)
            elif place.kind == "folder" and seen <= MOST_ENTRIES:
                if depth > 0 and is_environment(place, may_be_project=depth == 1):
                    continue
                inside = [child for child in place.inside() if not is_junk(child.name)]
                for child in inside[: MOST_ENTRIES - seen]:
                    waiting.append((child, name + child.name + "/" * (child.kind == "folder"), depth + 1))
                seen += len(inside)
        self.complete &= seen <= MOST_ENTRIES
        return len(self.names) + len(self.links) > before


def is_environment(folder: Place, may_be_project: bool = True) -> bool:
    """Installed libraries, rather than anyone's work."""
    if folder.name not in _ENVIRONMENT_NAMES and not any(holds(folder, sign) for sign in _ENVIRONMENT_SIGNS):
        return False
    # A student may have made an environment of the very folder that holds the program.
    return not (may_be_project and has_programs(folder))


def holds(folder: Place, name: str) -> bool:
    try:
        found = folder.below(name)
    except PermissionError:
        return False  # one unreadable folder must not stop the class: its own row reports it
    return found is not None and found.kind != "link"


def has_programs(folder: Place) -> bool:
    return any(is_any_program(place.name) for place in folder.inside())
