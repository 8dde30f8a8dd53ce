"""Zip and tar archives, read where they are. Nothing is ever extracted."""

from __future__ import annotations

import io
import posixpath
import re
import stat
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import BinaryIO

from grader.core.texts.decoding import utf8_or
from grader.core.texts.names import first_free
from grader.intake.names import readable, suffix

MOST_ARCHIVE_BYTES = 50_000_000  # of a student's archives as stored, together
MOST_UNPACKED_BYTES = 200_000_000  # of one archive of a student's
MOST_ARCHIVE_ENTRIES = 20_000
_OPENED = re.compile(r"(?i)\.(zip|tar|tgz|tar(-\d+)?\.(gz|bz2|xz))$")
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_ENCRYPTED, _UTF8_NAME, _UNICODE_PATH = 0x1, 0x800, 0x7075


class BadArchiveError(Exception):
    """`code` is the key of the sentence that explains it."""

    def __init__(self, code: str, limit: int = 0, entry: str = "") -> None:
        super().__init__(code, limit, entry)
        self.code, self.limit, self.entry = code, limit, entry


def is_archive(name: str) -> bool:
    """Whether the name is that of an archive of a kind that is opened."""
    return _OPENED.search(name) is not None


def is_closed_archive(name: str) -> bool:
    return suffix(name) in (".rar", ".7z")


def unused_name(name: str, taken: Container[str]) -> str:
    """Of two files with one name, the second is numbered rather than lost."""
    stem, ending = posixpath.splitext(name)
    return first_free(stem, taken.__contains__, suffix=ending)


class ArchiveContents:
    """An archive's directory. Folders are named with a final slash, and the top one is ''."""

    def __init__(self) -> None:
        self.files: dict[str, Callable[[int], bytes]] = {}
        self.links: set[str] = set()
        self.folders: defaultdict[str, set[str]] = defaultdict(set)  # the names in each
        self.escaping: list[str] = []
        self.size = 0
        self._repeats: defaultdict[str, int] = defaultdict(int)

    def add(self, stored: str, mode: int, size: int, read: Callable[[int], bytes]) -> None:
        name = readable(stored).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if len(name) > 1024:
            raise BadArchiveError("archive-corrupt")
        if ".." in parts or re.match(r"/.|[A-Za-z]:/", name):
            self.escaping.append(name)
        elif name.endswith("/") or stat.S_ISDIR(mode):
            self._enter(parts)
        elif parts:
            folder = self._enter(parts[:-1])
            name = folder + parts[-1]
            self._repeats[name] += 1
            if self._repeats[name] > 100:
                raise BadArchiveError("archive-corrupt")
            name = unused_name(name, self.files)
            self.folders[folder].add(name.removeprefix(folder))
            self.size += size
            if stat.S_ISLNK(mode):
                self.links.add(name)
            else:
                self.files[name] = read

    def _enter(self, parts: list[str]) -> str:
        folder = ""
        for part in parts:
            self.folders[folder].add(part + "/")
            folder += part + "/"
            self.folders.setdefault(folder, set())
        return folder

    def inside(self, folder: str) -> list[str]:
        return sorted(self.folders.get(folder, ()))

    def read(self, name: str, most: int) -> bytes:
        with _damage_explained():
            return self.files[name](most)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except BadArchiveError:
        raise
    except Exception as problem:  # each decompressor and header parser has errors of its own
        raise BadArchiveError("archive-corrupt") from problem


def read_zip(file: BinaryIO | str, most_entries: int) -> ArchiveContents:
    contents = ArchiveContents()
    with _damage_explained():
        archive = zipfile.ZipFile(file)
        if len(archive.filelist) > most_entries:
            raise BadArchiveError("archive-too-many", most_entries)
        for info in archive.filelist:
            if info.flag_bits & _ENCRYPTED:
                raise BadArchiveError("archive-encrypted")
            read = partial(_read_member, archive, info)
            contents.add(_zip_name(info), info.external_attr >> 16, info.file_size, read)
    return contents


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, most: int) -> bytes:
    # zipfile inflates the other methods with no bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadArchiveError("archive-method")
    with archive.open(info) as member:
        return member.read(most)


def _zip_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAME:
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[5:] and field[:5] == struct.pack("<BL", 1, zlib.crc32(raw)):
            return field[5:].decode(errors="replace")
    return utf8_or("cp850", raw)  # macOS writes UTF-8 without saying so, and Windows in Brazil CP850


def read_students_archive(raw: bytes) -> ArchiveContents:
    """The content tells the kind, whatever the name says."""
    if raw.startswith((b"Rar!\x1a", b"7z\xbc\xaf")):
        raise BadArchiveError("closed-archive")
    if not raw.startswith(b"PK"):
        contents = _read_tar(raw)
    elif raw.count(b"PK\x01\x02") > 2 * MOST_ARCHIVE_ENTRIES:  # far quicker than parsing the directory
        raise BadArchiveError("archive-too-many", MOST_ARCHIVE_ENTRIES)
    else:
        contents = read_zip(io.BytesIO(raw), MOST_ARCHIVE_ENTRIES)
    if contents.escaping:
        raise BadArchiveError("archive-escapes", entry=contents.escaping[0])
    if contents.size > MOST_UNPACKED_BYTES:
        raise BadArchiveError("archive-too-large", MOST_UNPACKED_BYTES)
    return contents


def _read_tar(raw: bytes) -> ArchiveContents:
    import tarfile  # rare, and slow to import

    def read(info: tarfile.TarInfo, most: int) -> bytes:
        member = archive.extractfile(info)
        return member.read(most) if member else b""

    contents = ArchiveContents()
    with _damage_explained():
        archive = tarfile.TarFile(fileobj=io.BytesIO(_inflated(raw)))
        for count, info in enumerate(archive):
            if count >= MOST_ARCHIVE_ENTRIES:
                raise BadArchiveError("archive-too-many", MOST_ARCHIVE_ENTRIES)
            mode = stat.S_IFDIR if info.isdir() else stat.S_IFREG if info.isfile() else stat.S_IFLNK
            contents.add(info.name, mode, info.size, partial(read, info))
    return contents


def _inflated(raw: bytes) -> bytes:
    """A compressed tar has no directory, so it is held whole, under the limit for stored archives."""
    for signature, module in _COMPRESSORS.items():
        if raw.startswith(signature):
            with import_module(module).open(io.BytesIO(raw)) as opened:
                raw = opened.read(MOST_ARCHIVE_BYTES + 1)
            break
    if len(raw) > MOST_ARCHIVE_BYTES:
        raise BadArchiveError("archive-too-large", MOST_ARCHIVE_BYTES)
    return raw
