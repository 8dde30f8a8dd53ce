"""What a program printed between one key and the next."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from grader.core.texts import Text
from grader.core.texts.printed import fold
from grader.feedback.failure import Diagnosis, Failure, evidence_of_omission
from grader.runner.dialogue import Call
from grader.runner.run import Run

_MOST_LINES = 300
LONGEST_LINE = 400  # characters that are read
_WORD = re.compile(r"[^\W\d_]{2}|\b[^\W\d_]\s*[:=?]")
_PRESS = r"(?:pressione|aperte|tecle|digite|de|press|hit)"
_PAUSE = re.compile(
    rf"\b{_PRESS} (?:a tecla |um |o )?\W?enter\b|(?:qualquer|uma) tecla|any key|^\W*enter\W*$|\benter\W* (?:para|to)\b"
)
# As in "digite o palpite e aperte Enter" and "quantas? (ou Enter para sair)".
_ASKS_FOR_MORE = re.compile(
    rf"\bquant[oa]s?\b|\bqual\b|(?:\b(?:digite|informe|type)\b.*\b(?:e|and)|\bou|\bor) (?:{_PRESS} )?\W?enter"
)
_NAME = re.compile(r"\bnome\b|se chama|\b(?:your|player'?s?|\d'?s?) name\b")


class Said:
    """One recognised message: its name, the index of its line on the screen, and its slots as attributes."""

    def __init__(self, name: str, line: int, /, **slots: Any) -> None:
        vars(self).update(slots)
        self.name, self.line, self.slots = name, line, slots
        self.text = ""  # the printed line, which the screen fills in

    def __getattr__(self, slot: str) -> Any:
        raise AttributeError(f"the message {vars(self).get('name')!r} has no slot {slot!r}")

    def __repr__(self) -> str:
        return f"Said({self.name!r}, {self.line}, **{self.slots})"


class MessageLabel(NamedTuple):
    """The lines at the place of one message. With none it was left out, which `charged_to` may have failed."""

    forms: tuple[str, ...]
    lines: tuple[int, ...]
    charged_to: str = ""
    numbers: tuple[int, ...] = ()


@lru_cache(maxsize=4096)
def shape(line: str) -> str:
    """Folded and without its numbers, so that two printings of one message are equal."""
    return re.sub(r"\d+", "0", fold(line[:LONGEST_LINE])).strip()


@lru_cache(maxsize=4096)
def _has_words(line: str) -> bool:
    return bool(_WORD.search(fold(line)))


@lru_cache(maxsize=1024)
def _key_to_get_past(prompt: str) -> str | None:
    if _NAME.search(prompt) and "quant" not in prompt:
        return "Jogador"
    if _PAUSE.search(prompt) and not _ASKS_FOR_MORE.search(prompt):
        return ""
    return None


class Screen:
    """A subclass may add what its game needs, and override `aside`."""

    def __init__(
        self,
        text: str,
        waiting: bool = True,
        calls: Sequence[Call] = (),
        reader: Callable[[Any], Iterable[Said]] = lambda _: (),
    ) -> None:
        self.text, self.waiting, self.calls = text, waiting, list(calls)
        self.labels: list[MessageLabel] = []
        self._indexes = range(0)  # in `run.screens`, if a play made it
        self._reader = reader
        self.lines = text.split("\n")
        if len(self.lines) > _MOST_LINES:
            del self.lines[_MOST_LINES // 2 : -_MOST_LINES // 2]

    @cached_property
    def messages(self) -> list[Said]:
        """In the order of their lines."""
        found = sorted(self._reader(self), key=lambda said: said.line)
        for said in found:
            said.text = self.lines[said.line]
        return found

    def _add(self, said: Said) -> None:
        said.text = self.lines[said.line]
        self.unread = [index for index in self.unread if index != said.line]
        self.messages.append(said)
        self.messages.sort(key=lambda said: said.line)

    def said(self, *names: str) -> list[Said]:
        return [said for said in self.messages if said.name in names]

    def called(self, function: str) -> list[Call]:
        return [call for call in self.calls if call.function == function]

    @cached_property
    def prompt_line(self) -> int | None:
        """The last line with words: a question may be printed first and then read with a bare `input()`."""
        if self.waiting:
            for index in reversed(range(len(self.lines))):
                if _has_words(self.lines[index][:LONGEST_LINE]):
                    return index
        return None

    @cached_property
    def prompt(self) -> str:
        """Folded and without its numbers, so that two askings of one question are equal."""
        return "" if self.prompt_line is None else shape(self.lines[self.prompt_line])

    @cached_property
    def unread(self) -> list[int]:
        """The lines with words that fit no message."""
        read = {said.line for said in self.messages}
        return [i for i, line in enumerate(self.lines) if i not in read and _WORD.search(shape(line))]

    def aside(self) -> str | None:
        """The key that gets past a pause or a request for a name. None at a real question."""
        return _key_to_get_past(self.prompt)

    def lacks(
        self, message: Text | str, run: Run, *, after: str = "", diagnosis: Diagnosis | None = None
    ) -> Failure:
        """Returns the failure for something that was due here: `after` that printed line, or else after the key."""
        failure = Failure(message, run, diagnosis=diagnosis)
        failure._evidence = (evidence_of_omission(run, None, self._indexes, after),)
        return failure

    def label(
        self,
        name: str | Sequence[str],
        lines: Iterable[int],
        charged_to: str = "",
        numbers: Iterable[int] = (),
    ) -> None:
        """Says which lines stand at the place of a message, for its wording to be scored.

        With several names, any of them would do. With no lines, the message was due and was left out.
        `numbers` are those that it should hold, for a line that may have them in another order.
        """
        forms = (name,) if isinstance(name, str) else tuple(name)
        self.labels.append(MessageLabel(forms, tuple(sorted(set(lines))), charged_to, tuple(numbers)))
