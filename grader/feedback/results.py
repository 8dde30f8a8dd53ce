"""What a wrong returned value shows by itself."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.feedback.crashes import cause
from grader.feedback.failure import Diagnosis
from grader.runner.run import Run


def usual_cause(
    run: Run, expected: Any, every: Sequence[tuple[Run, Any]], tree: ast.Module
) -> Diagnosis | None:
    """`every` has each call that was made, with the value expected of it."""
    if run.value is None and any(other.value is not None for other, _ in every):
        return cause("path-without-return")
    if run.value is None:
        return replace(cause(f"returns-nothing{_why_nothing(run, every, tree)}"), name="returns-nothing")
    if isinstance(run.value, str) and type(expected) in (int, float):
        return cause("returns-text")
    is_reordered = isinstance(expected, dict) and run.value == expected and list(run.value) != list(expected)
    return cause("other-order") if is_reordered else None


def _prints(run: Run, expected: Any) -> bool:
    return bool(str(expected) and re.search(rf"(?<!\w){re.escape(str(expected))}(?!\w)", run.output))


def _why_nothing(run: Run, every: Sequence[tuple[Run, Any]], tree: ast.Module) -> str:
    if all(_prints(*call) for call in every if call[1] is not None):  # in one call it could be chance
        return ".printed"
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name == run.function:
            has_one = any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
            return ".none" if has_one else ""
    return ".none"


def pattern_in(wrong: Sequence[tuple[Any, Any]], cases: int) -> Diagnosis | None:
    """Of each value and the one expected. One case, or a few among many, may fit by chance."""
    are_numbers = all(
        type(n) is int or (type(n) is float and math.isfinite(n)) for pair in wrong for n in pair
    )
    if (
        not are_numbers
        or len(set(wrong)) < 2
        or 2 * len(wrong) < cases
        or any(value == expected for value, expected in wrong)
    ):
        return None
    if all(value in (math.floor(expected), int(expected)) for value, expected in wrong):
        return cause("loses-decimals")
    for step, name in ((1, "one-too-many"), (-1, "one-too-few")):
        if all(value == expected + step for value, expected in wrong):
            return cause(name)
    return None
