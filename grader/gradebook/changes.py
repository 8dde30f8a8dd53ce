"""Whose mark differs from the run before, and why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.results import Grade
from grader.texts import OwnCatalogue, Text, join
from grader.texts.names import first_few
from grader.texts.numbers import number_text

say = OwnCatalogue("marking")

Summary = dict[str, Any]


def summarise(grade: Grade) -> Summary:
    return {
        "name": grade.name,
        "score": None if grade.score is None else f"{grade.score.normalize():f}",
        "files": [digest for _, digest in grade.hashes],
        "lost": [mark.criterion.id for mark in grade.marks if mark.score < mark.criterion.points],
        "adjustments": [[step.kind, step.text.en] for step in grade.adjustments if step.kind != "comment"],
        "page": grade.page,
    }


def changes(
    grades: Sequence[Grade], earlier: Mapping[str, Summary], causes: Sequence[str]
) -> Iterator[tuple[str, Text]]:
    """`causes` names whatever differs for the whole class, such as `seed` or `weights`."""
    for grade in grades if earlier else ():
        now, before = summarise(grade), earlier.get(grade.id)
        if before is None:
            yield grade.id, say("change.new", after=_mark(now))
        elif before["score"] != now["score"]:
            why = join(_reasons(before, now, causes), "; ")
            yield grade.id, say("change", before=_mark(before), after=_mark(now), why=why)
    for id in sorted(earlier.keys() - {grade.id for grade in grades}):
        yield id, say("change.gone", before=_mark(earlier[id]))


def _reasons(before: Summary, now: Summary, causes: Sequence[str]) -> list[Text]:
    reasons = [say("why.files")] if before["files"] != now["files"] else []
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
    moved = sorted(set(before["lost"]) ^ set(now["lost"]))
    if moved and before["score"] and now["score"]:
        reasons.append(say("why.checks", checks=first_few(moved, 5)))
    return reasons or [say("why.graded-again")]


def _mark(summary: Summary) -> Text:
    score = summary["score"]
    return say("no-mark") if score is None else number_text(score)
