"""What lies in a class's folder, seen alike on disk and in a zip."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.intake.files import Files, Folder, LooseFile, is_environment
from grader.intake.names import is_litter
from grader.intake.zipped import Download, Zipped, is_environment_in

Kind = Literal["folder", "file", "link", "other"]


@dataclass(frozen=True)
class DiskEntry:
    place: Path
    skip: Path | None  # the resolved path of the grader's output

    @property
    def name(self) -> str:
        return os.path.basename(os.path.abspath(self.place))

    @property
    def kind(self) -> Kind:
        if self.place.is_symlink():
            return "link"
        return "folder" if self.place.is_dir() else "file" if self.place.is_file() else "other"

    def files(self) -> Files:
        if self.kind == "folder":
            return Folder(self.place, self.skip)
        return LooseFile(self.place.parent, self.name)

    def inside(self) -> list[Entry]:
        places = sorted(place for place in self.place.iterdir() if not is_litter(place.name))
        return [DiskEntry(place, self.skip) for place in places if not self._holds_only_output(place)]

    def contains(self, name: str) -> bool:
        return os.path.lexists(self.place / name)

    def is_environment(self) -> bool:
        return is_environment(self.place)

    def as_download(self) -> Download:
        return Download(self.place)

    def _holds_only_output(self, entry: Path) -> bool:
        """Whether this is the output folder, or a folder that was made only to hold it."""
        if self.skip is None or entry.is_symlink():
            return False
        place = entry.resolve()
        if place == self.skip:
            return True
        if place not in self.skip.parents or not place.is_dir():
            return False
        inside = list(place.iterdir())
        return len(inside) == 1 and self._holds_only_output(inside[0])


@dataclass(frozen=True)
class ZipEntry:
    download: Download
    place: str = ""  # a folder's ends with a slash

    @property
    def name(self) -> str:
        return self.place.rstrip("/").rpartition("/")[2] or Path(self.download.path()).stem

    @property
    def kind(self) -> Kind:
        if not self.place or self.place.endswith("/"):
            return "folder"
        return "link" if self.place in self.download.contents().links else "file"

    def files(self) -> Files:
        if self.kind == "folder":
            return Zipped(self.download, self.place)
        return Zipped(self.download, self.place.removesuffix(self.name), self.name)

    def inside(self) -> list[Entry]:
        names = self.download.contents().inside(self.place)
        return [
            ZipEntry(self.download, self.place + name) for name in names if not is_litter(name.rstrip("/"))
        ]

    def contains(self, name: str) -> bool:
        return bool({name, name + "/"} & self.download.contents().folders.get(self.place, set()))

    def is_environment(self) -> bool:
        return is_environment_in(self.download.contents(), self.place)

    def as_download(self) -> Download:
        return Download(self.download.file, (*self.download.within, self.place))


Entry = DiskEntry | ZipEntry
