"""Bytes become the text that their author saw, whichever program saved them."""

from __future__ import annotations

import codecs
import math
import re

_NARROW = ["utf_16", "cp1252", "mac_roman"]  # utf_16 is tried only after its mark
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_CODE_PAGES = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman"}
# Accented letters, and the punctuation that is Mac Roman's í, ñ and ó unless a word goes on after it.
_PORTUGUESE = re.compile("[áàâãéêíóôõúçüñÁÂÃÉÊÍÓÔÕÚÇ]|[’–—](?![a-z]{3})")


def decode(raw: bytes) -> tuple[str, str]:
    """The text, and its encoding as an editor names it."""
    raw = raw.removeprefix(codecs.BOM_UTF8)
    encoding = _encoding_of(raw)
    if encoding in _CODE_PAGES:
        # By line, because a file that went through two editors may hold UTF-8 as well.
        text = "".join(utf8_or(encoding, line) for line in raw.splitlines(keepends=True))
        name = _CODE_PAGES[encoding]
    else:
        text = raw.decode(encoding)
        name = "UTF-" + encoding.split("_")[1]
    return text.lstrip("\ufeff").rstrip("\x1a"), name  # old DOS editors end a file with Ctrl-Z


def utf8_or(code_page: str, raw: bytes) -> str:
    """For what must never be guessed, such as the name of a file, on which a student's id hangs."""
    return raw.decode() if _is_utf8(raw) else raw.decode(code_page, "replace")


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_utf8(raw: bytes) -> bool:
    return raw.decode(errors="replace").encode() == raw


def _encoding_of(raw: bytes) -> str:
    is_wide = b"\0" in raw  # UTF-16 gives each plain letter a zero byte
    if _is_utf8(raw) and not is_wide:
        return "utf_8"
    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    # No threshold: a reading is never dropped for looking odd, as code and tiny tables do.
    readings = from_bytes(raw, cp_isolation=_WIDE if is_wide else _NARROW, threshold=math.inf)
    # With few accents to go by, this library's own choice, like chardet's, may turn Windows's "André" into
    # Mac's "AndrÈ", and so change a name in a short roster.
    best = max(
        readings,
        key=lambda reading: (len(_PORTUGUESE.findall(str(reading))), reading.encoding != "mac_roman"),
        default=None,
    )
    return best.encoding if best else "cp1252"
