"""Writing a file whole, zips that are equal whenever their files are, and paths that survive a move."""

from __future__ import annotations

import errno
import io
import os
import shutil
import stat
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.core.errors import InputError, explain, os_reason
from grader.core.texts.names import first_free

Content = str | bytes | Iterable[str]


def write_whole(file: Path, content: Content, is_precious: bool = False) -> None:
    """Replaces the file, or leaves it as it was. One that `is_precious` survives a power cut too."""
    with explained(file.parent):
        file.parent.mkdir(parents=True, exist_ok=True)
        if is_precious:
            file = file.resolve()  # a link stays a link
            require_writable(file)
        draft = file.with_name(f".{os.getpid()}.part")
        try:
            with draft.open("wb") as stream:
                stream.write(as_bytes(content))
                if is_precious:
                    stream.flush()
                    os.fsync(stream.fileno())
            if is_precious and file.exists():
                shutil.copymode(file, draft)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def require_writable(file: Path) -> None:
    """Raises OSError for a file that was made read-only, which a rename would not mind."""
    if file.exists() and not file.stat().st_mode & stat.S_IWUSR:
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def as_bytes(content: Content) -> bytes:
    if isinstance(content, bytes):
        return content
    pieces = [content] if isinstance(content, str) else content
    return b"".join(piece.encode("utf-8", "backslashreplace") for piece in pieces)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns a failure to write in that folder into advice."""
    try:
        yield
    except OSError as error:
        raise InputError(
            explain("folder.unwritable", folder=folder, reason=os_reason(error)),
            in_terminal=f"Cannot write in '{folder}' ({error.strerror}): free it up, or choose another place with -o.",
        ) from error


def set_aside(file: Path) -> Path:
    """Renames a file that a person has edited. Returns its new path."""
    name = first_free(
        f"{file.stem}-edited", lambda tried: os.path.lexists(file.with_name(tried)), "-{}", file.suffix
    )
    with explained(file.parent):
        return file.rename(file.with_name(name))


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """As `contextlib.chdir`, which Python 3.10 lacks."""
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def from_here(path: str | Path) -> str:
    """Returns the path from the working folder if it lies inside it, and otherwise from the root."""
    whole = Path(os.path.abspath(path))
    return str(whole.relative_to(os.getcwd()) if whole.is_relative_to(os.getcwd()) else whole)


def repeatable_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Nothing of the clock or the operating system gets in. Scripts are executable."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files:
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes in a zip made on Windows would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return out.getvalue()
