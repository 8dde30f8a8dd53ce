"""Names the kinds of difference between two wordings of one message."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from grader.core.results import Evidence
from grader.core.texts import OwnCatalogue, join
from grader.core.texts.names import without_accents
from grader.core.texts.printed import WORD, fold
from grader.feedback.failure import Diagnosis, Doubtful, evidence_of
from grader.runner.run import Run

say = OwnCatalogue("wording")

KINDS = ("words", "plural", "numeral", "accent", "capital", "punctuation", "space")
_PLURAL_ENDINGS = ("s", "m", "es")
_NUMERALS = {"um", "uma", "dois", "duas", "tres", "one", "two", "three"}
_QUANTITY = re.compile(r"\d|\b(?:uma?|one)\b")
_LONGEST = 2000


class Misworded(Doubtful):
    """One or more messages are worded otherwise. The first names the diagnosis."""

    def __init__(self, evidence: list[Evidence]) -> None:
        kind = kinds_of_difference(evidence[0].expected or "", evidence[0].actual or "")[0]
        if kind == "plural" and not _QUANTITY.search(evidence[0].expected or ""):
            kind = "words"  # the hint for a plural speaks of a quantity
        message = say("differs") if len(evidence) == 1 else say("differ", count=len(evidence))
        super().__init__(message, diagnosis=Diagnosis(f"wording-{kind}", say(f"why.{kind}")))
        self._evidence = tuple(evidence)


def difference_in(run: Run, expected: str, actual: str) -> Evidence:
    kinds = [say(f"kind.{kind}") for kind in kinds_of_difference(expected, actual)]
    return evidence_of(run, expected, actual, say("difference", kinds=join(kinds, ", ")))


def kinds_of_difference(expected: str, actual: str) -> list[str]:
    """The weightiest first."""
    expected, actual = expected[:_LONGEST], actual[:_LONGEST]
    kinds = {"plural"} if "(s)" in actual and "(s)" not in expected else set()
    if kinds:
        actual = actual.replace("(s)", "")
    wanted, seen = WORD.findall(expected), WORD.findall(actual)
    matcher = SequenceMatcher(
        None, [fold(word) for word in wanted], [fold(word) for word in seen], autojunk=False
    )
    for _, i, i_end, j, j_end in matcher.get_opcodes():
        if i_end - i == j_end - j:
            for one, other in zip(wanted[i:i_end], seen[j:j_end], strict=True):
                kinds |= _between_words(one, other)
        else:
            joined = fold("".join(wanted[i:i_end])) == fold("".join(seen[j:j_end]))
            kinds.add("space" if joined else "words")
    if "words" not in kinds:
        between_wanted, between_seen = WORD.sub("w", expected), WORD.sub("w", actual)
        if re.sub(r"[\sw]", "", between_wanted) != re.sub(r"[\sw]", "", between_seen):
            kinds.add("punctuation")
        elif between_wanted != between_seen:
            kinds.add("space")
    return [kind for kind in KINDS if kind in kinds] or ["words"]


def _between_words(one: str, other: str) -> set[str]:
    short, long = sorted((fold(one), fold(other)), key=len)
    if short == long:
        differs = {
            "accent": one.lower() != other.lower(),
            "capital": without_accents(one) != without_accents(other),
        }
        return {kind for kind, holds in differs.items() if holds}
    if long.startswith(short) and long[len(short) :] in _PLURAL_ENDINGS:
        return {"plural"}
    return {"numeral" if short.isdigit() and long in _NUMERALS else "words"}
