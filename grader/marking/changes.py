"""Whose mark differs from the run before, and why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.core.results import Mark
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.names import first_few
from grader.core.texts.numbers import number_text

say = OwnCatalogue("marking")

Summary = dict[str, Any]


def summarise(mark: Mark) -> Summary:
    checks = [check for check in mark.checks if not check.criterion.by_hand]
    summary: Summary = {
        "name": mark.name,
        "score": None if mark.score is None else f"{mark.score.normalize():f}",
        "files": [digest for _, digest in mark.hashes],
        "lost": [check.criterion.id for check in checks if check.score < check.criterion.points],
        "adjustments": [[step.kind, step.text.en] for step in mark.adjustments if step.kind != "comment"],
        "page": mark.page,
        "attempts": [one.name for one in mark.attempts],
        "counts": mark.counting_attempt and mark.counting_attempt.name,
    }
    if mark.hand_checks:
        given = [check for check in mark.hand_checks if not check.is_unmarked]
        summary["by_hand"] = [f"{check.criterion.id} {check.score.normalize():f}" for check in given]
        summary["provisional"] = mark.is_provisional
    return summary


def changes(
    marks: Sequence[Mark], earlier: Mapping[str, Summary], causes: Sequence[str]
) -> Iterator[tuple[str, Text]]:
    """`causes` names whatever differs for the whole class, such as `seed` or `weights`."""
    for mark in marks if earlier else ():
        now, before = summarise(mark), earlier.get(mark.id)
        if before is None:
            yield mark.id, say("change.new", after=_mark(now))
        elif _mark(before) != _mark(now) and (causes or not _is_first_marking(before, now)):
            why = join(_reasons(before, now, causes), "; ")
            yield mark.id, say("change", before=_mark(before), after=_mark(now), why=why)
    for id in sorted(earlier.keys() - {mark.id for mark in marks}):
        yield id, say("change.gone", before=_mark(earlier[id]))


def _is_first_marking(before: Summary, now: Summary) -> bool:
    """Marking what was waiting changes no mark that anyone was given, and would list the whole class."""
    if not before.get("provisional") or (before["files"], before["lost"]) != (now["files"], now["lost"]):
        return False
    was, given = before.get("by_hand", []), now.get("by_hand", [])
    steps = [step for step in now["adjustments"] if step[0] != "deduction" or step in before["adjustments"]]
    return set(was) < set(given) and steps == before["adjustments"]


def _reasons(before: Summary, now: Summary, causes: Sequence[str]) -> list[Text]:
    reasons = _about_the_files(before, now)
    reasons += [say(f"why.{cause}") for cause in causes]
    differing = [
        step
        for step in before["adjustments"] + now["adjustments"]
        if (step in before["adjustments"]) != (step in now["adjustments"])
    ]
    reasons += [
        say(f"why.{kind}")
        for kind in sorted({"late" if kind == "late" else "override" for kind, _ in differing})
    ]
    if before.get("by_hand", []) != now.get("by_hand", []):
        reasons.append(say("why.by-hand"))
    moved = sorted(set(before["lost"]) ^ set(now["lost"]))
    if moved and before["score"] and now["score"]:
        reasons.append(say("why.checks", checks=first_few(moved, 5)))
    return reasons or [say("why.graded-again")]


def _about_the_files(before: Summary, now: Summary) -> list[Text]:
    """Returns nothing where only the teacher's choice of a file, or a repair, made them differ."""
    if before["files"] == now["files"]:
        return []
    if before.get("attempts") != now["attempts"]:
        return [say("why.files")]
    return [say("why.attempt")] if before["counts"] != now["counts"] else []


def _mark(summary: Summary) -> Text:
    score = summary["score"]
    if score is None:
        return say("no-mark")
    return say("provisional", mark=number_text(score)) if summary.get("provisional") else number_text(score)
