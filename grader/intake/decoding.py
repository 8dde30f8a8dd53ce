"""Bytes become the text that their author saw in the editor."""

from __future__ import annotations

import codecs
import re

_WIDE_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CODING_LINE = re.compile(r"\A(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)
_ASCII = bytes(range(32, 127)) + b"\\n"


def decode(raw: bytes) -> tuple[str, str | None]:
    """The text, with `\\n` line ends, and a note's code if plain Python would refuse or garble it.

    A coding line is changed to say UTF-8, so that the text means the same when it is saved again.
    """
    wide = _wide_encoding(raw)
    text, advice = (raw.decode(wide, "replace"), "saved-as-utf-16") if wide else _decode_narrow(raw)
    # Old DOS editors end a file with Ctrl-Z.
    text = _plain_line_ends(text.lstrip("\ufeff").rstrip("\x1a"))
    line = _CODING_LINE.match(text)
    if line and line[1].lower() != "utf-8":
        text = text[: line.start(1)] + "utf-8" + text[line.end(1) :]
    return text, advice


def _plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(raw: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if raw.startswith(mark):
            return encoding
    # With no mark: a program is mostly ASCII, which leaves every other byte of UTF-16 at zero.
    even, odd = raw[0::2].count(0), raw[1::2].count(0)
    if max(even, odd) > len(raw) / 4 and min(even, odd) <= len(raw) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(raw: bytes) -> tuple[str, str | None]:
    body = raw.removeprefix(codecs.BOM_UTF8)
    line = _CODING_LINE.match(_plain_line_ends(body.decode("latin-1")))
    as_declared = _try_decoding(body, line[1]) if line else None
    # Text in another encoding is hardly ever valid UTF-8, so the bytes outrank the coding line.
    text = _try_decoding(body, "utf-8")
    if text is None:
        text = as_declared
    if text is None:
        # By line, because a file that went through two editors may hold both encodings.
        text = "".join(_try_decoding(part, "utf-8") or _windows(part) for part in body.splitlines(True))
    if line is None:
        return text, None if text.encode() == body else "saved-as-cp1252"
    contradicts_mark = body != raw and not line[1].lower().replace("_", "-").startswith("utf-8")
    return text, "wrong-coding-line" if text != as_declared or contradicts_mark else None


def _try_decoding(raw: bytes, encoding: str) -> str | None:
    # Python itself overlooks the ending that Emacs adds, as in `utf-8-unix`.
    encoding = re.sub(r"-(unix|dos|mac)$", "", encoding)
    try:
        # The coding line was read as ASCII, so an encoding that reads ASCII otherwise cannot be true.
        if "escape" in encoding.lower() or _ASCII.decode(encoding) != _ASCII.decode():
            return None
        return raw.decode(encoding)
    except (LookupError, ValueError):
        return None


def _windows(raw: bytes) -> str:
    return raw.decode("cp1252", "replace")
