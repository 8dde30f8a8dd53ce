"""A teacher's results for single lines of the rubric: the criteria marked by hand, and appeals on checks."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from grader.core.results import Adjustment, CheckScore, Mark, Note, Rubric, Verdict
from grader.core.results.missing import code_of
from grader.core.texts import OwnCatalogue, as_text, join
from grader.core.texts.names import first_few
from grader.core.texts.numbers import number_text
from grader.marking.doubts import doubt
from grader.marking.overrides import Override
from grader.marking.scoring import check_score, doubts, on_scale, score_of, sum_of

say = OwnCatalogue("adjusting")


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


def appeals_by_wording(
    mark: Mark, wordings: Mapping[str, Override], own: Sequence[Override]
) -> list[Override]:
    """Returns the decisions on the wordings that the student used. One about this student comes first."""
    appeals = []
    for check in mark.checks if wordings and mark.score is not None else ():
        id = check.criterion.id
        wording = wordings.get(code_of(id, check.verdict.other_words))
        if wording and wording.text == id and all(override.text != id for override in own):
            appeals.append(wording if wording.passed else replace(wording, score=check.score))
    return appeals


def with_appeals(mark: Mark, overrides: Sequence[Override], rubric: Rubric) -> Mark:
    """Each of `overrides` is of a check that has a result in this grade."""
    if not overrides:
        return mark
    checks = {check.criterion.id: check for check in mark.checks}
    scores = [mark.score]
    for override in overrides:
        checks[override.text] = _overridden(checks[override.text], override)
        scores.append(score_of(tuple(checks.values()), rubric))
    passed = {override.text: checks[override.text] for override in overrides if override.passed}
    stranded = [check for check in checks.values() if check.verdict.blocked_by in passed]
    for check in stranded:
        checks[check.criterion.id] = _no_longer_waiting(check)
    mark = on_scale(replace(mark, checks=tuple(checks.values()), score=scores[-1]), rubric)

    shown = {check.criterion.id: check.shown for check in mark.checks}
    steps = []
    for override, before, after in zip(overrides, scores, scores[1:], strict=False):
        score, points = map(number_text, shown[override.text])
        criterion = checks[override.text].criterion
        key = "check" if criterion.points else "check.passed" if override.passed else "check.failed"
        text = override.told(key, title=criterion.title, score=score, points=points)
        steps.append(Adjustment("check", text, before, after))
    sections = {checks[override.text].criterion.section for override in overrides}
    decided = {override.text for override in overrides}
    review = [
        note for note in mark.review if note.section not in sections or _still_holds(note, mark, decided)
    ]
    if unjudged := [check.criterion.id for check in stranded if check.criterion.points]:
        checks_named = first_few(unjudged, 5)
        review.append(doubt("still-blocked", "still-blocked", count=len(unjudged), checks=checks_named))
    return replace(mark, adjustments=(*mark.adjustments, *steps), review=tuple(review))


def _overridden(check: CheckScore, override: Override) -> CheckScore:
    decided = override.told("check-decided")
    verdict = Verdict(check.verdict.id, "passed" if override.passed else "failed", decided)
    if not override.passed and check.verdict.status in ("failed", "advice"):  # its evidence still holds
        verdict = replace(
            check.verdict,
            status="failed",
            finding=join([check.verdict.finding, decided], "\n"),
            other_words=(),
        )
    hidden_cause = check.hidden_cause and not override.passed
    return replace(check_score(check.criterion, verdict), score=override.score, hidden_cause=hidden_cause)


def _no_longer_waiting(check: CheckScore) -> CheckScore:
    """The program still does what blocked it, so only the teacher can give it a result."""
    return replace(check, verdict=replace(check.verdict, finding=say("unblocked"), is_doubtful=False))


def _still_holds(note: Note, mark: Mark, decided: Container[str]) -> bool:
    own = tuple(m for m in mark.checks if m.criterion.section == note.section and not m.criterion.by_hand)
    earned = sum_of(check.score for check in own)
    if mark.score is not None and not note.section and not mark.hand_checks:
        earned = mark.score  # as it was rounded
    if note.code == "answer-unread":  # with partial credit, a wrong answer may stand before an unread one
        verdicts = [check.verdict for check in own if check.criterion.id not in decided]
        return any(verdict.share or (verdict.diagnosis or "").startswith("answer-") for verdict in verdicts)
    if note.code == "much-blocked":
        return any(doubt.code == note.code for doubt in doubts(own, earned))
    return note.code != "zero" or not earned
