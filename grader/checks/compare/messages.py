"""Compares messages with the reference's, form by form, with numbers as slots."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from grader.core.errors import AssignmentError
from grader.core.results import Evidence
from grader.core.texts import OwnCatalogue
from grader.core.texts.printed import as_seen, words
from grader.feedback.differences import Misworded, difference_in
from grader.feedback.failure import Diagnosis, Failure, evidence_of
from grader.runner.run import Run

say = OwnCatalogue("wording")

_NUMBER = re.compile(r"(?<![\w-])-\d+|\d+")
_MOST_CANDIDATES = 8

Spellings = Callable[[str], Iterable[str]]


@dataclass(frozen=True)
class Message:
    """What a program printed at the place of one message in a dialogue."""

    forms: tuple[str, ...]  # which message belongs here; usually one name, more if any of them would do
    lines: tuple[str, ...]  # the lines that could be it; the others among them are extra lines
    run: Run
    raw: str = ""  # all that was printed since the message before, which `strict` compares
    screen: str = ""  # all that was printed between the two keys, in which `loose` may join or split lines


def check_wording(
    mode: str, seen: Sequence[Message], reference: Sequence[Message], spellings: Spellings
) -> None:
    """Raises one Failure, with evidence for each form that is wrong, however often it was printed."""
    models: dict[str, dict[str, str]] = {}
    # Any accepted spelling passes, but the one shown as expected is the reference's own.
    for message in _distinct(reference, mode):
        text = _text_of(message, mode)[0]
        for spelling in [text] if mode == "strict" else [text, *spellings(text)]:
            models.setdefault(message.forms[0], {}).setdefault(_template(spelling, mode), text)
    if not models:
        raise AssignmentError("the reference never prints the messages that this check compares")
    seen = [message for message in _distinct(seen, mode) if any(form in models for form in message.forms)]
    if not seen:
        examples = dict.fromkeys(next(iter(texts.values())).strip("\n") for texts in models.values())
        absent = say("absent", models=", ".join(f"“{example}”" for example in examples))
        raise Failure(absent, diagnosis=Diagnosis("message-missing", say("why.absent")))
    wrong: dict[str, Evidence] = {}
    for message in seen:
        accepted = {key: text for form in message.forms for key, text in models.get(form, {}).items()}
        if message.forms[0] not in wrong and not any(key in accepted for key in _templates(message, mode)):
            wrong[message.forms[0]] = _nearest(message, list(accepted.values()), mode)
    if mode == "strict":
        shown = {form for message in seen for form in message.forms}
        for form in [form for form in models if form not in shown]:
            wrong[form] = evidence_of(None, next(iter(models[form].values())), "", say("never-printed"))
    if wrong:
        raise Misworded(list(wrong.values()))


def _distinct(messages: Sequence[Message], mode: str) -> Iterable[Message]:
    """A game prints the same few lines hundreds of times."""
    first: dict[object, Message] = {}
    for message in messages:
        context = message.raw if mode == "strict" else message.screen if mode == "loose" else ""
        first.setdefault((message.forms, message.lines, context), message)
    return first.values()


def _text_of(message: Message, mode: str) -> list[str]:
    if mode == "strict":
        return [as_seen(message.raw or "\n".join(message.lines))]
    return [as_seen(line).rstrip() for line in message.lines[-_MOST_CANDIDATES:]]


@lru_cache(maxsize=4096)
def _template(text: str, mode: str) -> str:
    if mode == "loose":
        return "".join("#" if word.isdigit() else word for word in words(text))
    return _NUMBER.sub("\0", text)


def _templates(message: Message, mode: str) -> Iterable[str]:
    yield from (_template(text, mode) for text in _text_of(message, mode))
    if mode == "loose":  # where a line or a sentence breaks is spacing too
        pieces = [_template(piece, mode) for piece in re.split(r"\n|(?<=[.!?:])", message.screen[-2000:])]
        pieces = [piece for piece in pieces if piece]
        own = [_template(line, mode) for line in message.lines]
        for start in range(len(pieces)):
            for run in ("".join(pieces[start : start + size]) for size in range(1, 5)):
                if any(line and (line in run or run in line) for line in own):
                    yield run


def _nearest(message: Message, accepted: list[str], mode: str) -> Evidence:
    pairs = [(_with_numbers_of(text, model), text) for model in accepted for text in _text_of(message, mode)]
    expected, actual = max(pairs, key=lambda pair: SequenceMatcher(None, pair[0], pair[1][:300]).ratio())
    return difference_in(message.run, expected, actual)


def _with_numbers_of(actual: str, model: str) -> str:
    numbers = _NUMBER.findall(actual)
    if len(numbers) != len(_NUMBER.findall(model)):
        return model
    return _NUMBER.sub(lambda _: str(numbers.pop(0)), model)
