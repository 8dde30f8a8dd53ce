"""What comments do to a grade: their places in the code, and the deductions of those from the bank."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from grader.core.results import Adjustment, Comment, Mark, Rubric
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text
from grader.marking.overrides import Override
from grader.marking.scoring import rounded

say = OwnCatalogue("adjusting")


def with_deductions(mark: Mark, uses: Sequence[Override], rubric: Rubric) -> Mark:
    """Each comment of the bank costs once, however many lines have it."""
    costly: dict[str, Override] = {}
    for use in uses:
        if use.deduction:
            costly.setdefault(use.text, use)
    if mark.score is None or not costly:
        return mark
    score, steps = mark.score, []
    for use in costly.values():
        after = max(score - use.deduction, Decimal(0))
        cost = say("deduction", amount=number_text(use.deduction))
        steps.append(Adjustment("deduction", _told(use, cost), score, after))
        score = after
    # Once for all, or small deductions would each be rounded away.
    if rubric.round_to and (after := min(mark.score, rounded(score, rubric))) != score:
        text = say("deduction.rounded", step=number_text(rubric.round_to))
        steps.append(Adjustment("deduction", text, score, after))
        score = after
    return replace(mark, score=score, adjustments=(*mark.adjustments, *steps))


def with_comments(mark: Mark, overrides: Sequence[Override], stale: Sequence[Override]) -> Mark:
    if not overrides:
        return mark
    is_deducted = any(step.kind == "deduction" for step in mark.adjustments)
    steps, comments = [], []
    for override in overrides:
        deduction = override.deduction if is_deducted else Decimal(0)
        if override.line:
            comment = Comment(
                _told(override),
                override.line,
                override.file_name,
                override.exercise,
                bank=override.text if override.kind == "bank" else "",
                deduction=deduction,
                is_stale=override in stale or _may_have_moved(override, mark),
            )
            comments.append(comment)
        elif not deduction:  # or else its step has told it
            steps.append(Adjustment("comment", _told(override)))
    return replace(mark, adjustments=(*mark.adjustments, *steps), comments=tuple(comments))


def is_on_a_repair(override: Override, mark: Mark) -> bool:
    """Its `sha256` is that of the teacher's repair, whose lines are the ones listed."""
    if not (override.line and override.sha256):
        return False
    repairs = [digest for _, digest in mark.hashes if digest not in mark.handed_in]
    return any(digest.startswith(override.sha256) for digest in repairs)


def _may_have_moved(override: Override, mark: Mark) -> bool:
    """Unless it says so, a comment may have been written before a repair or after it."""
    if is_on_a_repair(override, mark):
        return False
    for exercise, file, line in mark.repaired:
        if override.exercise == exercise and override.file_name in ("", file):
            return override.line >= line
    return False


def _told(override: Override, cost: Text | None = None) -> Text:
    text = join([override.bank_text or override.text, cost], "\n")
    if override.reason:
        text = say("comment", comment=text, reason=override.reason)
    if override.line and not cost:
        return join([text, override.author and f"— {override.author}"], "\n")
    return join([text, override.signed(None)])
