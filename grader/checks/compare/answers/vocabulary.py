"""The words of a line, as far as they bear on its meaning."""

from __future__ import annotations

import re
from collections.abc import Container

from grader.core.texts.printed import as_seen, fold

NO, YES, ERROR = "nao", "sim", "erro"
_ALIKE = {
    NO: "not nem nunca never nenhum nenhuma sem falso false",
    YES: "yes true verdadeiro",
    ERROR: "error invalid invalido invalida impossivel impossible",
    "maior": "maximo maxima max maximum largest",
    "menor": "minimo minima min minimum smallest",
}
_SYNONYMS = {word: meaning for meaning, words in _ALIKE.items() for word in words.split()}
_FILLERS = """
a o as os um uma de da do das dos em na no nas nos e eh que por para com ao se sao esta este estao essa esse
sua seu foi ser the an of in on is are was it its this that to for and
"""
FILLERS = frozenset(_FILLERS.split())
# A word, or a row of one of the symbols that are not punctuation.
_TOKEN = re.compile(r"[^\W\d_]+|([*#@█■<>])\1*(?<![-=]>)")
_ASIDE = re.compile(r"(?i)(?<=\w)\([sa]\)|(?<=\w\W)\W*\b(pois|porque|já que|because)\b.*")


def tokens(line: str, known: Container[str] = ()) -> list[str]:
    """Without capitals, accents, plurals or reasons. Two words are joined where they make a `known` one."""
    text = _ASIDE.sub("", re.sub(r"n['’]t\b", " not", as_seen(line)))
    found: list[str] = []
    end = 0
    for match in _TOKEN.finditer(text):
        word = fold(match[0])
        if len(word) > 3 and word not in FILLERS and word not in _SYNONYMS:
            word = word.removesuffix("s")
        gap, end = text[end : match.start()], match.end()
        opens_a_sentence = (not found or "." in gap or "!" in gap) and text[end : end + 2][1:].isalpha()
        if match[0] in ("A", "E", "O") and not opens_a_sentence:
            word = match[0]  # a letter, as in `conceito A`
        if found and gap in (" ", "-") and found[-1] + word in known:
            word = found.pop() + word
        found.append(_SYNONYMS.get(word, word))
    return [NO] if found == ["no"] else found


def telling_words(line: str) -> list[str]:
    return [word for word in tokens(line) if word not in FILLERS]
