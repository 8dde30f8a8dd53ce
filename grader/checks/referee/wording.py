"""Scores the wording of the lines that the plays labelled."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.checks.compare.messages import Message, Spellings
from grader.checks.referee.findings import Judged, quoted, say
from grader.checks.referee.screen import MessageLabel, Screen
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.texts.printed import as_seen
from grader.feedback.differences import Misworded
from grader.feedback.failure import Blocked, Diagnosis, Failure
from grader.runner.run import Run

Shown = Callable[[Any], Iterable[tuple[Run, Sequence[Screen]]]]


def _labelled(program: Judged, shown: Shown) -> list[tuple[Message, MessageLabel]]:
    """Each message, and the label that marked it."""
    found: list[tuple[Message, MessageLabel]] = []
    seen = set()
    for run, screens in shown(program):
        for screen in screens:
            if (labelled := (screen.text, *screen.labels)) not in seen:
                seen.add(labelled)
                found += _messages_on(screen, run)
    return found


def _messages_on(screen: Screen, run: Run) -> Iterator[tuple[Message, MessageLabel]]:
    ends = {label.lines[-1] for label in screen.labels if label.lines}
    ends |= {screen.prompt_line} if screen.prompt_line is not None else set()
    for label in screen.labels:
        raw = ""
        if label.lines:  # for `strict`, every line belongs to the next message, or else to the last
            last = label.lines[-1]
            start = max((end + 1 for end in ends if end < last), default=0)
            raw = "\n".join(screen.lines[start : None if last == max(ends) else last + 1]).removesuffix("\n")
        lines = tuple(screen.lines[index] for index in label.lines)
        yield Message(label.forms, lines, run, raw, screen.text), label


def score(
    student: Judged, shown: Shown, names: Sequence[str], spellings: Spellings, cause: Callable[[], str]
) -> Run | None:
    """`cause` gives the failed check, if any, that kept these messages from ever being due."""

    def due(program: Judged) -> list[tuple[Message, MessageLabel]]:
        return [found for found in program.once(_labelled, shown) if found[0].forms[0] in names]

    def printed(program: Judged) -> list[Message]:
        return [message for message, _ in due(program) if message.lines]

    models = {message.forms[0]: message.lines[-1].rstrip() for message in printed(student.reference)[::-1]}
    if not models:
        known = sorted({message.forms[0] for message, _ in student.reference.once(_labelled, shown)})
        raise AssignmentError(f"no play of the reference shows {names[0]!r}: {did_you_mean(names[0], known)}")
    if not due(student) and (by := cause()):
        raise Blocked(by)
    try:
        run = student.compare_wording(printed, spellings) if printed(student) or not due(student) else None
    except Misworded as failure:
        _correct(failure, due(student))
        raise
    for message, label in due(student):
        model = next((models[form] for form in message.forms if form in models), None)
        if message.lines or model is None or _is_free(student, message):
            continue
        if label.charged_to and not student.passed(label.charged_to):
            raise Blocked(label.charged_to)  # it earns nothing, so leaving out never beats misspelling
        diagnosis = Diagnosis("message-missing", say("why.message-missing"))
        raise Failure(say("left-out", model=quoted(model)), message.run, diagnosis=diagnosis)
    return run


def _correct(failure: Misworded, due: list[tuple[Message, MessageLabel]]) -> None:
    """The comparison sees only text: not which numbers are true, nor that a message never holds one."""
    shown = list(failure._evidence)
    for at, evidence in enumerate(shown):
        for message, label in due:
            is_this = evidence.actual in [as_seen(line).rstrip() for line in message.lines]
            pieces = re.split(r"\d+", evidence.expected or "")
            if is_this and label.numbers and len(pieces) == len(label.numbers) + 1:
                filled = "".join(f"{piece}{n}" for piece, n in zip(pieces, (*label.numbers, ""), strict=True))
                shown[at] = replace(evidence, expected=filled)
                break
    failure._evidence = tuple(shown)


def _is_free(student: Judged, message: Message) -> bool:
    return message.forms[0] in student._settings.free_messages
