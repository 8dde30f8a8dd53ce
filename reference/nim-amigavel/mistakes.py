"""No typing mistake ends or restarts a game: after one, the right key must lead where it would have led."""

from __future__ import annotations

from nim_common.screens import NIM, NimScreen
from texts import failure

from grader import Blocked, Run, Student

_CHECK = "program.mistakes"
_TEXT = ("abc", "")
# A championship at Impossível in which the user starts: each right key, and mistakes that could come before it.
_STEPS = (
    (3, (*_TEXT, 0, 4)),
    (2, (*_TEXT, 0, 3)),
    (3, (*_TEXT, 1, 2, 4, 6, 8, 10, 11)),
    (8, (*_TEXT, 0, -8)),
    (3, (*_TEXT, 0, -1)),
    (1, _TEXT),
)
_KEYS = [key for key, _ in _STEPS]


def _clean(student: Student) -> list[NimScreen]:
    with NIM.play(student, check=_CHECK, screen=NimScreen) as table:
        for key in _KEYS:
            table.type(key)
    return table.screens


def _state(screen: NimScreen) -> object:
    reports = [(said.name, said.slots) for said in screen.said("start", "move", "count")]
    return screen.waiting, screen.prompt, reports


def _try(student: Student, step: int, mistakes: tuple[object, ...]) -> tuple[bool, Run]:
    clean = student.once(_clean)
    with NIM.play(student, check=_CHECK, screen=NimScreen) as table:
        for key in _KEYS[:step]:
            table.type(key)
        for mistake in mistakes:
            prompt = table.type(mistake).prompt
            # Before the game has begun, going back to an earlier question is fair.
            earlier = [i for i in range(step) if clean[i].prompt == prompt != clean[step].prompt]
            for key in _KEYS[earlier[0] : step] if earlier and step < len(_KEYS) - 1 else ():
                table.type(key)
        after = [_state(table.type(key)) for key in _KEYS[step:]]
    return after == [_state(screen) for screen in clean[step + 1 :]], table.run


def mistakes(student: Student) -> list[Run]:
    clean = student.once(_clean)
    plays = all(screen.waiting for screen in clean) and clean[3].asks_for_pieces
    if not plays and not student.passed("program.menu"):
        raise Blocked("program.menu")
    runs = []
    for step, (_, wrong) in enumerate(_STEPS[: None if student.passed("user.not_a_number") else -1]):
        survived, run = _try(student, step, wrong)
        if not survived:
            # One at a time, to show the smallest case.
            singles = ((f"“{mistake}”", *_try(student, step, (mistake,))) for mistake in wrong)
            key, run = next(
                ((key, run) for key, ok, run in singles if not ok),
                (", ".join(f"“{one}”" for one in wrong), run),
            )
            if run.ending not in ("waiting", "returned", "exited"):
                raise student.failure(run)
            raise failure("mistake-not-asked-again", run, key=key, question=step + 1)
        runs.append(run)
    return runs
