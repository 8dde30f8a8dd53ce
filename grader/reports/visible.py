"""Untrusted text as it may be shown: in a terminal, in XML or HTML, and in UTF-8."""

from __future__ import annotations

import re
import unicodedata

_NOT_PLAIN_ASCII = re.compile(r"[^\n -~]")
# Controls, format characters (bidi overrides, zero widths), surrogates, line and paragraph separators.
_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_FORBIDDEN_IN_XML = "\ufffe\uffff"
_NAMED = {"\t": r"\t", "\r": r"\r"}
_ESCAPED_BYTES = range(0xDC80, 0xDD00)


def visible(text: str) -> str:
    """Spell out, as Python escapes, undecodable bytes and every control character but the line break."""
    if text.replace("\n", "").isprintable():
        return text
    return _NOT_PLAIN_ASCII.sub(lambda match: _shown(match.group()), text)


def key_text(key: str) -> str:
    """Returns it with the end of the input under the name that a student knows."""
    return key.replace("\x04", "<EOF>")


def _shown(character: str) -> str:
    if unicodedata.category(character) not in _UNSEEN_CATEGORIES and character not in _FORBIDDEN_IN_XML:
        return character
    code = ord(character)
    if code < 0x80:
        return _NAMED.get(character, f"\\x{code:02x}")
    if code in _ESCAPED_BYTES:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
