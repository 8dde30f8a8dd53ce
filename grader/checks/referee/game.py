"""A game's messages, its plays, and the verdicts on its rules and its wording."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grader.checks.assignment.student import Student
from grader.checks.compare.messages import Message, Spellings
from grader.checks.referee.phrases import Declared, Phrases
from grader.checks.referee.play import Play, quoted, require, say
from grader.checks.referee.screen import MessageLabel, Said, Screen
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.results import Evidence
from grader.core.texts import Text, join
from grader.core.texts.printed import as_seen
from grader.feedback.differences import Misworded
from grader.feedback.failure import Blocked, Diagnosis, Failure, evidence_of_omission
from grader.runner.run import Run

Plays = Callable[[Student], Iterable[Any]]


class _Labelled(NamedTuple):
    message: Message
    label: MessageLabel
    screen: Screen


class Game:
    """`messages` are read a line at a time. A `reader` gets a whole `Screen`, and yields what it `Said`."""

    def __init__(
        self, messages: Declared | None = None, *, reader: Callable[[Any], Iterable[Said]] | None = None
    ) -> None:
        self._phrases = Phrases({} if messages is None else messages)
        self._reader = reader

    def read(self, screen: Screen) -> Iterator[Said]:
        yield from self._phrases.read(screen)
        for said in self._reader(screen) if self._reader else ():
            if not isinstance(said, Said) or said.line not in range(len(screen.lines)):
                raise AssignmentError(f"a reader yields Said(name, index of the line), not {said!r}")
            yield said

    def play(
        self,
        student: Student,
        function: str | None = None,
        *args: object,
        check: str = "",
        screen: Callable[..., Screen] = Screen,
        **talk: Any,
    ) -> Play[Any]:
        """Takes what `Student.talk` does. `screen` is a subclass of `Screen`."""

        def new_screen(*seen: Any) -> Screen:
            return screen(*seen, self.read)

        dialogue = student.talk(function, *args, **talk)
        return Play(student, dialogue, self._phrases, new_screen, check, self._reader is not None)

    def plays(self, student: Student, plays: Plays) -> list[Any]:
        """What the function `plays` gives for this student. They are played once, whichever checks ask."""
        return _plays_of(student, plays)

    def verdict(self, student: Student, plays: Plays, check: str, *, needs: str = "") -> Run:
        """Fails on the first fault of `check`. If it was never seen, it is blocked as `wording` is."""
        played = self.plays(student, plays)
        if not all(isinstance(play, Play) and play._check for play in played):
            raise AssignmentError('a verdict needs plays that began with game.play(student, check="...")')
        require(student, check, [play.findings for play in played], played[0].run, needs)
        shown: Run = next(play.run for play in played if check in play.findings.held)
        return shown

    def wording(
        self,
        student: Student,
        plays: Plays,
        *names: str,
        spellings: Spellings = lambda _: (),
        needs: str = "",
    ) -> Run | None:
        """These messages must be worded as the reference's. `plays` may give anything with `run` and `screens`.

        If none was ever due, the check is blocked by `needs`, or else by what stopped the plays.
        """
        if not names:
            raise AssignmentError("name the messages whose wording is scored")
        if self._phrases.slots and not self._reader:
            self._phrases.validate(names)
        return _score_wording(student, plays, names, spellings, needs)


def _plays_of(student: Student, plays: Plays) -> list[Any]:
    if not callable(plays):
        raise AssignmentError("give the function that plays, without calling it")
    return list(student.once(_played, plays))


def _played(student: Student, plays: Plays) -> list[Any]:
    played = plays(student)
    listed = [played] if isinstance(played, Play) else list(played or ())
    if not listed:
        raise AssignmentError("the function that plays must yield or return its plays")
    return listed


def _labelled(program: Student, plays: Plays) -> list[_Labelled]:
    found: list[_Labelled] = []
    seen = set()
    for play in _plays_of(program, plays):
        run = play.run
        for screen in play.screens:
            if (labelled := (screen.text, *screen.labels)) not in seen:
                seen.add(labelled)
                found += _messages_on(screen, run)
    return found


def _due(program: Student, plays: Plays, names: tuple[str, ...]) -> list[_Labelled]:
    return [found for found in program.once(_labelled, plays) if found.label.forms[0] in names]


def _messages_on(screen: Screen, run: Run) -> Iterator[_Labelled]:
    ends = {label.lines[-1] for label in screen.labels if label.lines}
    ends |= {screen.prompt_line} if screen.prompt_line is not None else set()
    for label in screen.labels:
        raw = ""
        if label.lines:  # for `strict`, every line belongs to the next message, or else to the last
            last = label.lines[-1]
            start = max((end + 1 for end in ends if end < last), default=0)
            raw = "\n".join(screen.lines[start : None if last == max(ends) else last + 1]).removesuffix("\n")
        lines = tuple(screen.lines[index] for index in label.lines)
        yield _Labelled(Message(label.forms, lines, run, raw, screen.text), label, screen)


def _score_wording(
    student: Student, plays: Plays, names: Sequence[str], spellings: Spellings, needs: str
) -> Run | None:
    """Returns a run that shows the right wording, or raises the fault."""

    def due(program: Student) -> list[_Labelled]:
        return program.once(_due, plays, tuple(names))

    def printed(program: Student) -> list[Message]:
        return [found.message for found in due(program) if found.message.lines]

    models = {message.forms[0]: message.lines[-1].rstrip() for message in printed(student.reference)[::-1]}
    if not models:
        known = sorted({found.label.forms[0] for found in student.reference.once(_labelled, plays)})
        raise AssignmentError(f"no play of the reference shows {names[0]!r}: {did_you_mean(names[0], known)}")
    if not due(student):
        stops = [play.findings.stopped_by for play in _plays_of(student, plays) if isinstance(play, Play)]
        for check in [needs, *stops]:
            if check and not student.passed(check):
                raise Blocked(check)
    left_out: dict[str, _Labelled] = {}  # by its model, where it was first due
    for found in due(student):
        forms = found.label.forms
        model = next((models[form] for form in forms if form in models), None)
        if not found.message.lines and model is not None and forms[0] not in student._settings.free_messages:
            left_out.setdefault(model, found)
    omissions = tuple(_omission(student, plays, model, found) for model, found in left_out.items())
    try:
        run = student.compare_wording(printed, spellings) if printed(student) or not due(student) else None
    except Misworded as failure:
        _correct(failure, due(student))
        if omissions:
            failure.message = join([failure.message, _left_out(list(left_out))])
            failure._evidence += omissions
        raise
    if not omissions:
        return run
    message, label, _ = next(iter(left_out.values()))
    if label.charged_to and not student.passed(label.charged_to):
        raise Blocked(label.charged_to)  # it earns nothing, so leaving out never beats misspelling
    diagnosis = Diagnosis("message-missing", say("why.message-missing"))
    missing = Failure(_left_out(list(left_out)), message.run, diagnosis=diagnosis)
    missing._evidence = omissions
    raise missing


def _left_out(models: Sequence[str]) -> Text:
    return say("left-out.many" if models[1:] else "left-out", model=", ".join(map(quoted, models)))


def _omission(student: Student, plays: Plays, model: str, due: _Labelled) -> Evidence:
    """It was due after the last of the messages that come before it on some screen of the reference."""
    earlier, is_a_question = student.reference.once(_place_of, plays, due.label.forms)
    lines = [label.lines[-1] for label in due.screen.labels if label.lines and label.forms[0] in earlier]
    after = None if is_a_question else due.screen.lines[max(lines)] if lines else ""
    return evidence_of_omission(due.message.run, model, due.screen._indexes, after)


def _place_of(reference: Student, plays: Plays, forms: tuple[str, ...]) -> tuple[set[str], bool]:
    """Returns the forms that the reference prints before one of these, and whether it asks with them."""
    earlier: set[str] = set()
    is_a_question = False
    for _, own, screen in reference.once(_labelled, plays):
        if own.lines and own.forms[0] in forms:
            earlier |= {label.forms[0] for label in screen.labels if label.lines and label.lines < own.lines}
            is_a_question |= own.lines[-1] == screen.prompt_line
    return earlier, is_a_question


def _correct(failure: Misworded, due: list[_Labelled]) -> None:
    """Puts the true numbers in the expected lines, since the comparison sees only text."""
    shown = list(failure._evidence)
    for at, evidence in enumerate(shown):
        for message, label, _ in due:
            is_this = evidence.actual in [as_seen(line).rstrip() for line in message.lines]
            pieces = re.split(r"\d+", evidence.expected or "")
            if is_this and label.numbers and len(pieces) == len(label.numbers) + 1:
                filled = "".join(f"{piece}{n}" for piece, n in zip(pieces, (*label.numbers, ""), strict=True))
                shown[at] = replace(evidence, expected=filled)
                break
    failure._evidence = tuple(shown)
