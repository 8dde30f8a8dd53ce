"""The path that the user named, and one sentence for whatever is wrong with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from grader.core.errors import InputError, explain, os_reason
from grader.intake.names import readable
from grader.intake.sources.archives import BadArchiveError

_NAMED_FAULTS = ("archive-encrypted", "archive-too-many", "archive-escapes")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BadArchiveError as bad:
        key = bad.code if bad.code in _NAMED_FAULTS else "archive-damaged"
        raise InputError(explain(key, path=readable(path), limit=bad.limit, entry=repr(bad.entry))) from None
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(explain("download.missing", path=readable(path))) from None
    except OSError as error:
        raise InputError(
            explain("download.unreadable", path=readable(error.filename or path), reason=os_reason(error))
        ) from None


def is_folder(path: Path) -> bool:
    mode = path.stat().st_mode
    if not S_ISDIR(mode) and not S_ISREG(mode):
        raise InputError(explain("download.special", path=readable(path)))
    return S_ISDIR(mode)
