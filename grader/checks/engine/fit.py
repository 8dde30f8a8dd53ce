"""How far a program behaves like an exercise. Only open checks have a say, so a kit finds the same."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.checks.assignment.assignment import Check
from grader.checks.assignment.loader import LoadedAssignment
from grader.core.texts.names import folded
from grader.runner.program import Program
from grader.runner.request import Case
from grader.runner.run import Run

MOST_CASES = 8
HANGS = ("cpu", "wall")
SCRIPT_METHODS = ("compare_dialogue", "compare_answers")
_LEAST_CASES = 3  # after this many with little in common, the rest are not run
_UNLIKE = 0.25
_LONGEST_ANSWER = 10_000
_TOKEN = re.compile(r"(?P<number>-?\d+(?:[.,]\d+)?)|[^\W\d_]+")


@dataclass(frozen=True)
class Fit:
    passed: float = 0.0  # the share that it passes of the checks which an empty program fails
    resemblance: float = 0.0  # from 0 to 1, for a program that may have a bug
    is_unlike: bool = False  # it ran well, and did something else
    is_slow: bool = False  # trying it cost a whole time limit
    earns: bool = False  # some credit, if only partial


def is_rule(check: Check) -> bool:
    """It is about how the code is written, and says nothing of what the program does."""
    return check.is_ours and not check.comparing and not check.test_files


def script_cases(loaded: LoadedAssignment, seed: int) -> list[list[object]]:
    """The keys that open checks type into the whole script, short and long ones, shortest first."""
    found: dict[str, list[object]] = {}
    for check in loaded.checks.values():
        comparing = check.comparing
        if check.criterion.hidden or not comparing:
            continue
        for case in check.cases(seed) if comparing.method in SCRIPT_METHODS else ():
            keys = case.keys if isinstance(case, Case) and not case.argv and not case.files else case
            if isinstance(keys, (list, tuple)):
                found[str(list(keys))] = list(keys)
    cases = [found[text] for text in sorted(found, key=len)]
    if len(cases) <= MOST_CASES:
        return cases
    rest, count = cases[_LEAST_CASES:], MOST_CASES - _LEAST_CASES
    return cases[:_LEAST_CASES] + [rest[index * len(rest) // count] for index in range(count)]


def script_fit(program: Program, references: Sequence[tuple[list[object], Run]]) -> Fit:
    """Whether it reads as many keys as the reference, and then gives its answers or at least uses its words."""
    answers = [_answer(reference) for _, reference in references]
    if not any(answers) or (len(answers) > 1 and all(answer == answers[0] for answer in answers)):
        return Fit()  # its results come before the last key, so only the checks can tell
    words = {token for answer in answers for token in answer if token.isalpha()}
    # A word that is in every answer is only wording, which a student may choose.
    telling = {word for word in words if not all(word in answer for answer in answers)}
    agreements: list[float] = []
    printed: set[str] = set()
    resemblance, ran_well, is_slow = 0.0, False, False
    for (keys, reference), answer in zip(references, answers, strict=True):
        run = program.run(keys)
        is_slow = run.ending in HANGS
        ran_well |= run.ending in ("returned", "exited", "waiting")
        reads_alike = len(run.typed) == len(reference.typed)
        given = _answer(run) if reads_alike else Counter()
        printed.update(given)
        agreements.append(_agreement(_results(answer, telling) or answer, given) if reads_alike else 0.0)
        vocabulary = len(words & printed) / len(words) if words else 0.0
        resemblance = max(sum(agreements) / len(agreements), vocabulary / 2)
        if is_slow or (len(agreements) >= _LEAST_CASES and resemblance < _UNLIKE):
            break
    return Fit(0.0, resemblance, ran_well and resemblance < _UNLIKE, is_slow)


def _agreement(expected: Counter[str], given: Counter[str]) -> float:
    """What is missing counts in full, and extra numbers but the first by half: they may echo the keys."""
    if not expected:
        return float(not given)
    shared = (expected & given).total()
    extra = _results(given - expected, set()).total()
    return shared / (expected.total() + max(extra - 1, 0) / 2)


def _results(answer: Counter[str], words: set[str]) -> Counter[str]:
    return Counter({token: count for token, count in answer.items() if token in words or not token.isalpha()})


def _answer(run: Run) -> Counter[str]:
    """The words, the numbers and the rows of a drawing, after the last key."""
    tokens: Counter[str] = Counter()
    for line in run.screens[-1][:_LONGEST_ANSWER].splitlines():
        found = list(_TOKEN.finditer(folded(line)))
        if not found and line.strip():
            tokens["".join(line.split())] += 1
        for token in found:
            tokens[f"{float(token[0].replace(',', '.')) + 0:.1f}" if token["number"] else token[0]] += 1
    return tokens
