"""The path that the user named, and one sentence for whatever is wrong with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from grader.core.errors import InputError
from grader.intake.names import readable
from grader.intake.sources.archives import BadArchiveError

_DAMAGED = "is damaged, incomplete or not a zip: download it again"
_BAD_DOWNLOAD = {
    "archive-encrypted": "is protected by a password: unpack it and name the folder",
    "archive-too-many": "has more than {limit} entries: unpack it and name the folder",
    "archive-escapes": "has an entry that points outside it ({entry}): download it again, or remove that entry",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BadArchiveError as bad:
        advice = _BAD_DOWNLOAD.get(bad.code, _DAMAGED).format(limit=bad.limit, entry=repr(bad.entry))
        raise InputError(f"{readable(path)} {advice}.") from None
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{readable(path)} does not exist: check the path.") from None
    except OSError as error:
        raise InputError(f"{readable(error.filename or path)} cannot be read: {error.strerror}.") from None


def is_folder(path: Path) -> bool:
    mode = path.stat().st_mode
    if not S_ISDIR(mode) and not S_ISREG(mode):
        raise InputError(f"{readable(path)} is neither a file nor a folder: name a saved program.")
    return S_ISDIR(mode)
