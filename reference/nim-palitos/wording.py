"""The `text.*` checks: the messages that the games showed, each at its place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from behaviour import cause, games, warning_lines
from reading import Screen

from grader import Blocked, Failure, Message, Run, Student

_LONGEST_MODEL_ROW = 3  # longer rows would add nothing to the published table of messages
# The check whose failure can keep a kind of message from ever appearing.
_SHOWN_BY = {
    "prompts": "diagram.start",
    "diagram": "diagram.start",
    "invalid": "refuse.same_player",
    "winner": "end.winner",
    "blunder": "blunder.warning",
}


def _on(screen: Screen, run: Run, warning: list[int]) -> Iterator[tuple[str, Message]]:
    rows = [row for rows in screen.diagrams for row in rows]
    labels = [*screen.labels, ("blunder", "blunder", warning)]
    labels += [
        ("diagram" if r.sticks <= _LONGEST_MODEL_ROW else "", f"row-of-{r.sticks}", [r.line]) for r in rows
    ]
    labels = [label for label in labels if label[2]]
    ends = [lines[-1] for _, _, lines in labels] + ([screen.prompt_line] if screen.prompt_line else [])
    for kind, form, lines in labels:
        start = max((end + 1 for end in ends if end < lines[-1]), default=0)
        raw = "\n".join(screen.lines[start : None if lines[-1] == max(ends) else lines[-1] + 1])
        own = tuple(screen.lines[index] for index in lines)
        yield kind, Message((form,), own, run, raw.removesuffix("\n"), screen.text)


def _messages(student: Student) -> dict[str, list[Message]]:
    messages = defaultdict(list)
    for game in games(student):
        for screen in game.screens:
            warning = warning_lines(student, screen) if game.plan.blunder and screen is game.last else []
            for kind, message in _on(screen, game.run, warning):
                messages[kind].append(message)
    return messages


def text(kind: str, student: Student) -> Run | None:
    def read(program: Student) -> list[Message]:
        return program.once(_messages)[kind]

    try:
        return student.compare_wording(read)
    except Failure:
        refused = any(label[0] == "invalid" for g in games(student) for s in g.screens for label in s.labels)
        if not read(student) and not (kind == "invalid" and refused) and not student.passed(_SHOWN_BY[kind]):
            raise Blocked(cause(student, "text.invalid") if kind == "invalid" else _SHOWN_BY[kind]) from None
        raise
