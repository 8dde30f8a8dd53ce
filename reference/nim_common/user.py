"""The checks of `usuario_escolhe_jogada`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from grader import Assignment, Blocked, Case, Diagnosis, Failure, Run, Student

from .facts import Fact, read_line
from .fair_play import FIRST_MATCH, find_way
from .rules import COMPUTER, MATCH, USER, Variant, cause, is_number, say


@dataclass(frozen=True)
class Trial:
    """Bad moves, then a good one."""

    n: int
    m: int
    bad: tuple[object, ...]
    good: int

    @property
    def case(self) -> Case:
        # Spare keys show what an extra question does, and keep the right answer from being "the last key".
        spare = [move for move in (1, 2, 3) if move != self.good and move <= min(self.n, self.m)] or [
            self.good
        ]
        return Case((self.n, self.m), (*self.bad, self.good, *spare))

    @property
    def plain(self) -> Trial:
        return Trial(self.n, self.m, (), self.good)


def _trials(*rows: tuple[int, int, object, int]) -> list[Trial]:
    return [Trial(n, m, (bad,), good) for n, m, bad, good in rows]


VALID = [
    Trial(n, m, (), move)
    for n, m, move in [
        (5, 3, 2),
        (5, 3, 3),
        (5, 3, 1),
        (6, 4, 1),
        (6, 4, 4),
        (3, 5, 2),
        (3, 5, 3),
        (3, 3, 3),
        (1, 1, 1),
        (4, 1, 1),
        (30, 12, 10),
        (30, 12, 12),
    ]
]
REFUSALS = {
    "above_limit": _trials(
        (5, 3, 4, 3), (5, 3, 5, 2), (3, 3, 4, 3), (3, 3, 4, 1), (9, 2, 3, 1), (6, 1, 2, 1), (5, 3, 10, 2)
    ),
    "zero": _trials((5, 3, 0, 2), (3, 5, 0, 1)),
    "negative": _trials((5, 3, -1, 3), (3, 5, -2, 1)),
    "above_remaining": _trials((3, 5, 4, 3), (3, 5, 4, 1), (1, 2, 2, 1), (2, 5, 5, 1)),
}
TYPOS = _trials((5, 3, "abc", 2), (5, 3, "", 2), (5, 3, "1.5", 2))
_ACCEPTS = {
    "above_limit": "accepts-above-limit",
    "zero": "accepts-zero",
    "negative": "accepts-negative",
    "above_remaining": "accepts-more-than-remain",
}


def _generated(student: Student, kind: str) -> Iterator[Trial]:
    chance = student.random(f"user.{kind}")
    for _ in range(3):
        m = chance.randint(3, 9)
        n = chance.randint(1, m - 1) if kind == "above_remaining" else chance.randint(m + 2, 40)
        bad = {"valid": (), "zero": (0,), "negative": (-chance.randint(1, 9),)}.get(kind)
        above = (chance.randint(min(n, m) + 1, max(n, m)),)
        yield Trial(n, m, above if bad is None else bad, chance.randint(1, min(n, m, 3)))


def runs_of(student: Student, trials: Sequence[Trial]) -> Iterator[tuple[Trial, Run]]:
    unique = list(dict.fromkeys(trials))
    return zip(unique, student.calls(USER, [trial.case for trial in unique]), strict=True)


def _run(student: Student, trial: Trial) -> Run:
    return next(student.calls(USER, [trial.case]))


def valid(student: Student) -> list[Run]:
    runs = []
    for trial, run in runs_of(student, [*VALID, *_generated(student, "valid")]):
        if (
            len(run.typed) != 1
            or not is_number(run.value)
            or run.value != trial.good
            or run.ending != "returned"
        ):
            raise _invalid(student, trial, run)
        runs.append(run)
    return runs[::-1]


def _invalid(student: Student, trial: Trial, run: Run) -> Failure:
    if run.ending not in ("returned", "waiting"):
        return student.failure(run)
    slots = {"n": trial.n, "m": trial.m, "move": trial.good}
    if not run.typed:
        return Failure(say("saw.never-asks", **slots), run, diagnosis=cause("never-asks"))
    if _plays_on(run.screens[1]):
        return Failure(say("saw.plays-on-inside", **slots), run, diagnosis=cause("plays-on-inside"))
    if len(run.typed) > 1 or run.ending == "waiting":
        return Failure(say("saw.asks-again", **slots), run, diagnosis=cause("valid-move-refused"))
    value = repr(run.value)[:80]
    diagnosis = cause(f"user-returns-{_what_it_returns(student, trial, run)}")
    message = say("saw.move-not-returned", value=value, **slots)
    return Failure(message, run, diagnosis=diagnosis, expected=str(trial.good), actual=value)


def _what_it_returns(student: Student, trial: Trial, run: Run) -> str:
    if run.value is None:
        return "nothing.printed" if str(trial.good) in run.screens[-1].split() else "nothing"
    if isinstance(run.value, str):
        return "text.typed" if run.value.strip() == str(trial.good) else "text"
    if all(_run(student, other).value == other.n - other.good for other in VALID[:4]):
        return "pieces-left"
    return "other"


def _plays_on(screen: str) -> bool:
    facts = _facts(screen)
    both_moved = len([fact for fact in facts if fact.kind == "move"]) > 1
    return any(
        fact.who == COMPUTER and (fact.kind == "winner" or (fact.kind == "move" and both_moved))
        for fact in facts
    )


def _facts(screen: str) -> list[Fact]:
    return [fact for line in screen.split("\n")[:50] for fact in read_line(line)]


def _takes_one_key(run: Run) -> bool:
    return run.ending == "returned" and len(run.typed) == 1


def refuses(student: Student, trial: Trial, run: Run) -> bool:
    """After the bad moves it must do what it does without them, so a fault in `user.valid` is not charged again."""
    plain, count = _run(student, trial.plain), len(trial.bad)
    way = student.once(way_of_answering)
    if way == "returns" and _takes_one_key(plain):
        return (
            run.ending == "returned" and len(run.typed) == count + 1 and repr(run.value) == repr(plain.value)
        )
    if way == "returns":  # it balks at this position or this good move
        return run.ending in ("returned", "waiting", plain.ending) and (
            not run.typed or run.value not in trial.bad
        )
    return _moved(run, count + 1) == [False] * count + _moved(plain, 1)


def _moved(run: Run, keys: int) -> list[bool]:
    """Whether a move was announced after each of the first keys."""
    return [any(fact.kind == "move" for fact in _facts(screen)) for screen in run.screens[1 : keys + 1]]


def way_of_answering(student: Student) -> str | None:
    for _, run in runs_of(student, VALID[:4]):
        if run.typed and run.ending in ("returned", "waiting") and _plays_on(run.screens[1]):
            return "plays-on"
        if _takes_one_key(run):
            return "returns"
        if run.ending not in ("returned", "waiting", "crashed"):
            break
    return None


def _require_answers(student: Student) -> None:
    if not student.once(way_of_answering):
        raise Blocked("user.valid")


def _is_passed_them_swapped(student: Student, variant: Variant) -> bool:
    """On its own, such a function cannot be told from one that forgets the limit."""
    match = student.once(find_way, variant, MATCH).first
    given = [call.args[:2] for call in match.calls if call.function == USER and len(call.args) > 1]
    return bool(given) and all(m == FIRST_MATCH.m != n for m, n in given)


def refusal(kind: str, variant: Variant, student: Student) -> list[Run]:
    _require_answers(student)
    trials = [*REFUSALS[kind], *_generated(student, kind)]
    runs = []
    for trial, run in runs_of(student, trials):
        if not refuses(student, trial, run):
            swapped = kind.startswith("above") and _is_passed_them_swapped(student, variant)
            raise _mishandled(
                student, trial, run, cause("parameters-swapped.user" if swapped else _ACCEPTS[kind])
            )
        runs.append(run)
    return runs[::-1]


def _mishandled(student: Student, trial: Trial, run: Run, accepts: Diagnosis) -> Failure:
    if run.ending not in ("returned", "waiting"):
        return student.failure(run)
    keys = ", ".join(f"“{key}”" for key in run.typed)
    slots = {"n": trial.n, "m": trial.m, "keys": keys, "value": repr(run.value)[:80]}
    if student.once(way_of_answering) == "plays-on":
        return Failure(say("saw.goes-on-with-bad-move", **slots), run, diagnosis=accepts)
    if run.ending == "waiting" or len(run.typed) > len(trial.bad) + 1:
        return Failure(say("saw.asks-once-more", **slots), run, diagnosis=cause("answer-discarded"))
    if len(run.typed) > len(trial.bad):
        message, lost = say("saw.bad-move-mishandled", **slots), cause("retry-result-lost")
        right = repr(_run(student, trial.plain).value)[:80]
        expected = right if right == str(trial.good) else None
        return Failure(message, run, diagnosis=lost, expected=expected, actual=slots["value"])
    # The good move was never typed, so there is no value to expect.
    if run.value is None and _run(student, trial.plain).value is not None:
        accepts = cause("gives-up-after-warning")
    elif Fact("invalid") in _facts(run.screens[-1]):
        accepts = cause("warns-but-does-not-ask")
    return Failure(say("saw.bad-move-taken", **slots), run, diagnosis=accepts, actual=slots["value"])


def _why_a_retry_fails(student: Student, trial: Trial, run: Run) -> Diagnosis:
    """It has not stopped checking if it refuses some other bad move that many times."""
    tries = min(len(run.typed), len(trial.bad))
    for move in (trial.m + 1, 0, -1):
        other = Trial(trial.n, trial.m, (move,) * tries, trial.good)
        if refuses(student, other, _run(student, other)):
            taken = int(str(trial.bad[tries - 1]))
            kind = "below-one" if taken < 1 else "above-limit" if taken > trial.m else "above-pile"
            return cause("retry-check-weaker", what=say(kind))
    return cause("stops-retrying")


def retries(student: Student) -> list[Run]:
    _require_answers(student)
    trials = []
    for n, m, moves in ((5, 3, (5, 0, -1)), (3, 5, (4, 0))):
        singles = [Trial(n, m, (move,), 2) for move in moves]
        tried = runs_of(student, singles)
        refused = [
            trial.bad[0] for trial, run in tried if refuses(student, trial, run) and len(run.typed) > 1
        ]
        if refused:
            long = tuple(student.random(f"user.retries:{n}").choices(refused, k=6))
            sequences = [*product(refused, repeat=2), tuple(refused), tuple(refused * 6)[:6], long]
            trials += [Trial(n, m, bad, 2) for bad in sequences]
    runs = []
    for trial, run in runs_of(student, trials):
        if not refuses(student, trial, run):
            raise _mishandled(student, trial, run, _why_a_retry_fails(student, trial, run))
        runs.append(run)
    if not runs:
        raise Blocked(
            next((f"user.{kind}" for kind in REFUSALS if not student.passed(f"user.{kind}")), "user.valid")
        )
    return runs


def not_a_number(student: Student) -> list[Run]:
    _require_answers(student)
    runs = [run for _, run in runs_of(student, TYPOS)]
    for run in runs:
        if run.ending not in ("returned", "waiting"):
            raise student.failure(run)
    return runs


def add_checks(assignment: Assignment, variant: Variant, points: dict[str, float]) -> None:
    bodies: dict[str, Callable[[Student], list[Run]]] = {"valid": valid}
    bodies |= {kind: partial(refusal, kind, variant) for kind in REFUSALS}
    bodies |= {"retries": retries, "not_a_number": not_a_number}
    for name, body in bodies.items():
        check = f"user.{name}"
        assignment.check(check, points=points[check], title=say(f"title.{check}"))(body)
