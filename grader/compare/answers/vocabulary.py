"""The words of a line, as far as they bear on its meaning."""

from __future__ import annotations

import re
from collections.abc import Container

from grader.texts.printed import fold

NO, YES = "nao", "sim"
_SYNONYMS = {
    **dict.fromkeys(("not", "nem", "nunca", "never", "nenhum", "nenhuma", "sem", "falso", "false"), NO),
    **dict.fromkeys(("yes", "true", "verdadeiro"), YES),
}
_FILLERS = """
a o as os um uma de da do das dos em na no nas nos e eh que por para com ao se sao esta este estao essa esse
sua seu foi ser the an of in on is are was it its this that to for and
"""
FILLERS = frozenset(_FILLERS.split())
# A word, or a row of one of the symbols that are not punctuation.
_TOKEN = re.compile(r"[^\W\d_]+|([*#@█■<>])\1*(?<![-=]>)")


def tokens(line: str, known: Container[str] = ()) -> list[str]:
    """Without capitals, accents or plurals. Two words are joined where they make a `known` one."""
    text = re.sub(r"n['’]t\b", " not", fold(line)).replace("(s)", "")
    found: list[str] = []
    end = 0
    for match in _TOKEN.finditer(text):
        word = _SYNONYMS.get(match[0], match[0])
        if len(word) > 3 and word not in FILLERS:
            word = word.removesuffix("s")
        if found and text[end : match.start()] in (" ", "-") and found[-1] + word in known:
            word = found.pop() + word
        found.append(word)
        end = match.end()
    return [NO] if found == ["no"] else found


def telling_words(line: str) -> list[str]:
    return [word for word in tokens(line) if word not in FILLERS]
