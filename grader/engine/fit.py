"""How far a program behaves like an exercise. Only open checks have a say, so a kit finds the same."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.assignment.loader import Exercise
from grader.runner.program import Program
from grader.runner.request import Case
from grader.runner.run import Run
from grader.texts.names import folded

MOST_CASES = 8
HANGS = ("cpu", "wall")
_LEAST_CASES = 3  # after this many with nothing in common, the rest are not run
_TOKEN = re.compile(r"(?P<number>-?\d+(?:[.,]\d+)?)|[^\W\d_]+|[^\w\s]{2,}")


@dataclass(frozen=True)
class Fit:
    passed: float = 0.0  # the share that it passes of the checks which an empty program fails
    resemblance: float = 0.0  # from 0 to 1, for a program that may have a bug
    is_unlike: bool = False  # it ran well, and did something else
    is_slow: bool = False  # trying it cost a whole time limit


def script_cases(exercise: Exercise, seed: int) -> list[list[object]]:
    """The keys that open checks type into the whole script, shortest first."""
    found: dict[str, list[object]] = {}
    for check in exercise.checks.values():
        comparing = check.comparing
        if check.criterion.hidden or not comparing:
            continue
        for case in check.cases(seed) if comparing.method in ("compare_dialogue", "compare_answers") else ():
            keys = case.keys if isinstance(case, Case) and not case.argv and not case.files else case
            if isinstance(keys, (list, tuple)):
                found[str(list(keys))] = list(keys)
    return [found[text] for text in sorted(found, key=len)][:MOST_CASES]


def script_fit(program: Program, references: Sequence[tuple[list[object], Run]]) -> Fit:
    """Whether it reads as many keys as the reference, and then gives its answers or at least uses its words."""
    answers = [_answer(reference) for _, reference in references]
    constant = set.intersection(*answers) if len(answers) > 1 else set()
    words = {token for token in set().union(*answers) if token.isalpha()}
    agreements: list[float] = []
    printed: set[str] = set()
    ran_well = is_slow = False
    for (keys, reference), answer in zip(references, answers, strict=True):
        run = program.run(keys)
        is_slow = run.ending in HANGS
        ran_well |= run.ending in ("returned", "exited", "waiting")
        given = _answer(run) if len(run.typed) == len(reference.typed) else set()
        printed |= given
        telling = answer - constant or answer
        agreements.append(len(telling & given) / len(telling) if telling else 0.0)
        if is_slow or (len(agreements) >= _LEAST_CASES and not any(agreements) and not words & printed):
            break
    vocabulary = len(words & printed) / len(words) if words else 0.0
    resemblance = max(sum(agreements) / len(agreements), vocabulary / 2)
    return Fit(0.0, resemblance, ran_well and resemblance < 0.25, is_slow)


def _answer(run: Run) -> set[str]:
    """The words, numbers and drawn pieces after the last key."""
    tokens = set()
    for found in _TOKEN.finditer(folded(run.screens[-1][:10_000])):
        tokens.add(f"{float(found[0].replace(',', '.')) + 0:.2f}" if found["number"] else found[0])
    return tokens
