"""Text inside a program in C: one char for each accented letter, as on Windows, and UTF-8 for any rarer sign."""

from __future__ import annotations

import codecs
import re
from typing import Any

# Programs for Windows's console print accents by their numbers there, as in `printf("M%cdia", 130)`.
_OF_THE_CONSOLE = frozenset([*range(128, 164), 198, 228])
_ONE_CHAR = re.compile(
    "([{}]+)".format("".join(chr(code) for code in range(128, 256) if code not in _OF_THE_CONSOLE))
)


def as_windows_bytes(text: str) -> bytes:
    parts = _ONE_CHAR.split(text)
    return b"".join(part.encode("latin-1" if at % 2 else "utf-8", "replace") for at, part in enumerate(parts))


def new_decoder() -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder("utf-8")("one-char")


def _as_one_letter(error: Any) -> tuple[str, int]:
    code = error.object[error.start]
    return bytes([code]).decode("cp850" if code in _OF_THE_CONSOLE else "latin-1"), error.start + 1


codecs.register_error("one-char", _as_one_letter)
