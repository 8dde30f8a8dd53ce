"""The messages that a teacher declares, and how a printed line is matched with them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from typing import Any

from grader.checks.referee.screen import LONGEST_LINE, Said, Screen
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.texts.names import without_accents
from grader.core.texts.printed import fold

Phrase = str | re.Pattern[str] | Callable[[str], Mapping[str, Any] | bool | None]
Declared = Mapping[str, Phrase | Sequence[Phrase]]
# The message, its slots and, for a template, the words that it took.
Found = tuple[str, dict[str, Any], range]

_TOKEN = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)?|[^\W\d_]+")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_SLOT = re.compile(r"\{([^{}]*)\}")
_TAKEN = ("name", "line", "text", "slots", "check", "rather_than")
_NEGATIONS = {"nao", "not", "nunca", "never"}
_NEAR = 0.7  # of a template's words
_FEWEST_NEAR = 3  # words
_MOST_ADDED = 2  # words, among the template's
_MISSPELT = 0.85  # the likeness of two spellings of one word
_SPELLED = {"nenhum": 0, "nenhuma": 0, "uma": 1, "duas": 2}
for _words in (
    "zero um dois tres quatro cinco seis sete oito nove dez",
    "zero one two three four five six seven eight nine ten",
):
    _SPELLED.update(zip(_words.split(), range(11), strict=True))


def _number(token: str) -> float | None:
    if not _NUMBER.fullmatch(token):
        return _SPELLED.get(token)
    return int(token) if token.lstrip("-").isdigit() else float(token.replace(",", "."))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(re.sub(r"\([sm]\)", "", re.sub(r"n['’]t\b", " not", fold(text))))


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] in "sm" else word


class _Template:
    """Its words in a row, anywhere in a line, whatever their case, accents, punctuation and plural."""

    def __init__(self, text: str) -> None:
        pieces = _SLOT.split(text)
        self.slots = pieces[1::2]
        self._parts: list[tuple[bool, str]] = []  # whether it is a slot, and its name or word
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                self._parts += [(False, _singular(word)) for word in _tokens(piece)]
            elif piece.isidentifier() and piece not in _TAKEN and self.slots.count(piece) == 1:
                self._parts.append((True, piece))
            else:
                raise AssignmentError(
                    f"{{{piece}}} cannot be a slot in {text!r}; give it a name of its own, such as {{n}}"
                )
        if re.search("[{}\n]", "".join(pieces[::2])) or len(self._parts) == len(self.slots):
            raise AssignmentError(
                f'a message is one line with words, such as "Restam {{n}} peças", not {text!r}'
            )

    @property
    def words(self) -> list[str]:
        return [part for is_slot, part in self._parts if not is_slot]

    def find(self, tokens: list[str]) -> Iterator[tuple[dict[str, Any], range]]:
        for start in range(len(tokens) - len(self._parts) + 1):
            slots = self._fit(tokens, start)
            if slots is not None and not (start and tokens[start - 1] in _NEGATIONS):
                yield slots, range(start, start + len(self._parts))

    def nearly(self, tokens: list[str], known: set[str]) -> tuple[float, dict[str, Any]]:
        """Returns the share of its words that the line has in order, and the slots. No `known` word is misspelt."""
        own = ["0" if is_slot else part for is_slot, part in self._parts]
        words = []
        for word in map(_singular, tokens):
            close = [] if word in known else get_close_matches(word, own, 1, _MISSPELT)
            words.append("0" if _NUMBER.fullmatch(word) else close[0] if close else word)
        blocks = SequenceMatcher(None, own, words, autojunk=False).get_matching_blocks()
        places = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
        if (
            len(places) < _FEWEST_NEAR
            or max(places.values()) - min(places.values()) >= len(own) + _MOST_ADDED
        ):
            return 0, {}
        slots = {part: places.get(at) for at, (is_slot, part) in enumerate(self._parts) if is_slot}
        numbers = {slot: _number(tokens[at]) for slot, at in slots.items() if at is not None}
        if len(numbers) < len(slots) or _NEGATIONS.isdisjoint(own) != _NEGATIONS.isdisjoint(words):
            return 0, {}
        return len(places) / len(own), numbers

    def _fit(self, tokens: list[str], start: int) -> dict[str, Any] | None:
        slots = {}
        for at, (is_slot, part) in enumerate(self._parts, start):
            if is_slot and (number := _number(tokens[at])) is not None:
                slots[part] = number
            elif is_slot or _singular(tokens[at]) != part:
                return None
        return slots


class Phrases:
    def __init__(self, declared: Declared) -> None:
        if not isinstance(declared, Mapping):
            raise AssignmentError('a Game takes its messages by name, as in {"won": "Você venceu!"}')
        self.slots: dict[str, set[str] | None] = {}  # None where a function may give any
        self.prompts: set[str] = set()
        self._models: dict[str, str] = {}
        self._templates: list[tuple[str, _Template]] = []
        self._words: set[str] = set()  # of all the templates
        self._others: list[tuple[str, Callable[[str], Any]]] = []
        self._read_line = lru_cache(maxsize=4096)(self._find)  # a game prints the same lines again and again
        for name, phrases in declared.items():
            self.slots[name] = set()
            for phrase in phrases if isinstance(phrases, (list, tuple)) and phrases else [phrases]:
                self._add(name, phrase)

    def _add(self, name: str, phrase: object) -> None:
        slots: Sequence[str] | None = None
        if isinstance(phrase, str):
            self._templates.append((name, template := _Template(phrase)))
            self._words.update(template.words)
            slots = template.slots
            if self._models.setdefault(name, phrase).rstrip().endswith(("?", ":")):
                self.prompts.add(name)
        elif isinstance(phrase, re.Pattern):
            pattern = re.compile(without_accents(phrase.pattern), phrase.flags | re.IGNORECASE)
            self._others.append((name, lambda line: _groups(pattern.search(fold(line)))))
            slots = list(pattern.groupindex)
        elif callable(phrase):
            self._others.append((name, phrase))
        else:
            raise AssignmentError(
                f"the message {name!r} must be a template, re.compile(...), a function of a line "
                f"or a list of those, not {phrase!r}"
            )
        known = self.slots[name]
        self.slots[name] = None if known is None or slots is None else known | set(slots)

    def validate(self, names: Iterable[str], slots: Iterable[str] = ()) -> None:
        for name in names:
            if name not in self.slots:
                raise AssignmentError(
                    f"the game declares no message {name!r}: {did_you_mean(name, self.slots)}"
                )
            known = self.slots[name]
            if known is not None and (unknown := set(slots) - known):
                raise AssignmentError(f"the message {name!r} has no slot {{{min(unknown)}}}")

    def model(self, name: str, slots: Mapping[str, Any]) -> str | None:
        """The message as its first template words it."""
        if name not in self._models:
            return None
        return _SLOT.sub(lambda slot: str(slots.get(slot[1], "…")), self._models[name]).strip()

    def is_spelled_out(self, line: str) -> bool:
        """Whether a template fits it."""
        return any(words for _, _, words in self._read_line(line[:LONGEST_LINE]))

    def has_more_words(self, line: str) -> bool:
        """Returns whether templates fit a part of it, and leave words over. A value after a colon is not that."""
        fits = self._read_line(line := line[:LONGEST_LINE])
        if not fits or not all(words for _, _, words in fits):
            return False
        if any(name not in self.prompts for name, _, _ in self._read_line(line.partition(":")[0])):
            line = line.partition(":")[0]
        taken = {at for _, _, words in fits for at in words}
        return any(word[1:].isalpha() for at, word in enumerate(_tokens(line)) if at not in taken)

    def read(self, screen: Screen) -> Iterator[Said]:
        for index, line in enumerate(screen.lines if self.slots else ()):
            for name, slots, _ in self._read_line(line[:LONGEST_LINE]):
                yield Said(name, index, **slots)

    def nearest(self, screen: Screen, index: int, names: Sequence[str]) -> Said | None:
        """Returns the one of these messages that a line has with a slip, if it is nearer to that than to any other.

        A word may be lacking only where one message is due: of several, it could be the word that tells them apart.
        """
        tokens = _tokens(screen.lines[index][:LONGEST_LINE])
        near = [(*template.nearly(tokens, self._words), name) for name, template in self._templates]
        share, slots, name = max(near, key=lambda one: one[0], default=(0, {}, ""))
        is_tied = any(other == share and other_name != name for other, _, other_name in near)
        if name not in names or is_tied or share < (1 if names[1:] else _NEAR):
            return None
        return Said(name, index, **slots)

    def _find(self, line: str) -> list[Found]:
        fits: list[Found] = []
        tokens = _tokens(line)
        for name, template in self._templates:
            fits += [(name, slots, words) for slots, words in template.find(tokens)]
        found = []
        for fit in fits:  # "Errou" is not said in "Errou de novo", if both are declared
            if not any(set(fit[2]) < set(longer) for _, _, longer in fits):
                found.append(fit)
        for name, reader in self._others if line.strip() else ():
            if all(name != other for other, _, _ in found):
                slots = reader(line)
                if slots or slots == {}:
                    found.append((name, dict(slots) if isinstance(slots, Mapping) else {}, range(0)))
        return found


def _groups(match: re.Match[str] | None) -> dict[str, Any] | None:
    if match is None:
        return None
    slots = {}
    for name, text in match.groupdict().items():
        if text is not None:
            number = _number(text)
            slots[name] = text if number is None else number
    return slots
