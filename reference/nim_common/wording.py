"""The `text.*` checks: the messages that the other checks' dialogues showed, at their places."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from grader import Assignment, Blocked, Failure, Message, Run, Student

from . import championships, matches, user
from .program import through_the_menu
from .referee import label_prompt, label_refusal
from .rules import CHAMPIONSHIP, MATCH, Variant, say
from .screens import Screen

# Each kind of message, and the check whose failure can keep it from ever appearing.
KINDS = {
    "menu": "program.menu",
    "prompts": "match.play",
    "start": "match.play",
    "moves": "match.play",
    "remaining": "match.play",
    "invalid": "user.valid",
    "winner": "match.play",
    "championship": "championship.rounds",
}


def spellings(line: str) -> Iterator[str]:
    """Where the statement and its sample run differ, either is exact."""
    for version in {line, line.removeprefix("Fim do jogo! "), line.replace("Você começa!", "Você começa")}:
        yield version
        yield re.sub(r"^Você", "Voce", version)


def _direct_calls(student: Student) -> Iterator[tuple[Run, list[Screen]]]:
    trials = [trials[0] for trials in user.REFUSALS.values()]
    for trial, run in user.runs_of(student, trials if student.once(user.way_of_answering) else []):
        screens = [Screen(text, [], True) for text in run.screens[:2]]
        if run.typed:
            label_prompt(screens[0], "ask-move")
            asked_again = len(run.typed) > 1 and not screens[1].said("move")
            warnings = [index for index, fact in screens[1].facts if fact.kind == "invalid"]
            if asked_again and user.refuses(student, trial, run):
                label_refusal(screens[1], screens[0].prompt)
            elif student.wording != "strict":
                screens[1].label("invalid", ("invalid",), warnings)
        yield run, screens


def _all_messages(student: Student, variant: Variant) -> dict[str, list[Message]]:
    played = [session for kind in matches.PLANS for session in matches.sessions(student, variant, kind)]
    played += [championships.ordinary(student, variant), championships.weakened(student, variant)]
    played += [student.once(through_the_menu, variant, goal) for goal in (MATCH, CHAMPIONSHIP)]
    seen = set()
    messages: dict[str, list[Message]] = {kind: [] for kind in KINDS}
    for run, screens in [*((session.run, session.screens) for session in played), *_direct_calls(student)]:
        for screen in screens:
            if (labelled := (screen.text, *screen.labels)) in seen:
                continue
            seen.add(labelled)
            for kind, message in _messages_on(screen, run, student.wording == "strict"):
                messages[kind].append(message)
    return messages


def _messages_on(screen: Screen, run: Run, strict: bool) -> Iterator[tuple[str, Message]]:
    labels = [label for label in screen.labels if strict or not label.forms[0].startswith("strict:")]
    ends = sorted({label.lines[-1] for label in labels})
    for label in labels:
        last = label.lines[-1]
        start = max((end + 1 for end in ends if end < last), default=0)
        following = screen.lines[last + 1 :] if last == ends[-1] else []
        raw = "\n".join(screen.lines[start : last + 1] + (following if following != [""] else []))
        yield (
            label.check,
            Message(label.forms, tuple(screen.lines[i] for i in label.lines), run, raw, screen.text),
        )


def text(variant: Variant, kind: str, student: Student) -> Run | None:
    def read(program: Student) -> list[Message]:
        return program.once(_all_messages, variant)[kind]

    try:
        return student.compare_wording(read, spellings)
    except Failure:
        if not read(student) and not student.passed(KINDS[kind]):
            raise Blocked(KINDS[kind]) from None
        raise


def add_checks(assignment: Assignment, variant: Variant, points: dict[str, float]) -> None:
    for kind in KINDS:
        check = f"text.{kind}"
        assignment.check(check, points=points[check], title=say(f"title.{check}"))(
            partial(text, variant, kind)
        )
