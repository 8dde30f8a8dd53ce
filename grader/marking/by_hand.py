"""The lines of the rubric that the teacher marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.core.results import CheckScore, Mark, Rubric, Verdict
from grader.core.texts import as_text
from grader.marking.marks import score_of
from grader.marking.overrides import Override
from grader.marking.scale import on_scale


def with_hand_scores(mark: Mark, overrides: Sequence[Override], rubric: Rubric) -> Mark:
    """They are part of the first mark, as a check's result is, so they leave no adjustment."""
    if not overrides:
        return mark
    checks = {check.criterion.id: check for check in mark.checks}
    for override in overrides:
        reason = override.signed(as_text(override.reason) if override.reason else None)
        verdict = Verdict(override.text, "marked", reason)
        checks[override.text] = CheckScore(checks[override.text].criterion, verdict, override.score)
    return _scored(mark, tuple(checks.values()), rubric)


def at_best(mark: Mark, rubric: Rubric) -> Mark:
    """As if all that is still to be marked earned its full points."""
    checks = []
    for check in mark.checks:
        checks.append(replace(check, score=check.criterion.points) if check.is_unmarked else check)
    return _scored(mark, tuple(checks), rubric)


def _scored(mark: Mark, checks: tuple[CheckScore, ...], rubric: Rubric) -> Mark:
    return on_scale(replace(mark, checks=checks, score=score_of(checks, rubric)), rubric)
