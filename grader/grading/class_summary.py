"""A class in brief, which each run leaves in the store, so that a term can be read without working out its marks.

It is only a cache: it says which decisions it was made under, and the store has all that it was made from.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from grader.core.digests import digest, state_of
from grader.core.files import from_here
from grader.core.results import Mark
from grader.grading.decision_files import decision_files
from grader.grading.options import Options, recall
from grader.store import Store

if TYPE_CHECKING:  # slow to import, and seldom needed to read a summary
    from grader.grading.stored_class import StoredClass
    from grader.lms import Upload

SUMMARY, GRADED_UNDER = "summary", "graded_under"
_FORMAT = 1
Summary = dict[str, Any]
# Why a mark is provisional, or why there is none.
Pending = Literal["", "by-hand", "held-back", "typed", "elsewhere", "error", "excused"]


class Row(NamedTuple):
    id: str
    name: str
    keys: Sequence[str]
    lasting_id: str  # on a platform that gives a person one for the whole course
    work: str  # a team's members have the same; empty if they have neither work nor a mark
    score: str | None
    pending: Pending
    needs_review: bool
    causes: Sequence[str]  # the diagnoses that cost points
    page: str


def keep_summary(graded: StoredClass, upload: Upload, keys: dict[str, str], inputs: dict[str, str]) -> None:
    """`inputs` has the state of the settings and of the assignment's files, by their paths."""
    graded.store.set_option(GRADED_UNDER, [graded.run_info, keys])
    graded.store.set_option(SUMMARY, _summary_of(graded, upload) | {"inputs": inputs})


def read_summary(store: Store) -> Summary | None:
    """Returns it with today's decisions, or None if no run has left one. Paths are from the working folder."""
    summary: Summary | None = store.option(SUMMARY)
    if not summary or summary["format"] != _FORMAT:
        return None
    files = overrides_files(store)
    states = [state_of(str(file)) for file in (*files, *summary["repairs"])]
    # A file that is gone may only have been moved, and its decisions must not be lost for that.
    if states == summary["decisions"] or lost_files(summary):
        return summary
    graded = stored_class(store)
    return summary | _summary_of(graded, graded.plan_upload())


def stored_class(store: Store) -> StoredClass:
    """Returns the class under the rubric of its last run, with today's decisions."""
    from grader.grading.stored_class import StoredClass

    run_info, keys = store.option(GRADED_UNDER)
    return StoredClass(store, run_info, keys, recall(Options(store.folder), store).options)


def overrides_files(store: Store) -> list[Path]:
    return decision_files([Path(file) for file in store.option("flags", {}).get("overrides", ())])


def lost_files(summary: Summary) -> list[str]:
    """Returns the overrides files that the run read, and that are no longer there."""
    return [file for file in summary["files"] if not os.path.exists(file)]


def changed_inputs(summary: Summary) -> list[str]:
    """Returns the files that have been edited since the run. An assignment that has been put away has not."""
    states = {path: state_of(path) for path in summary["inputs"]}
    return [path for path, state in states.items() if state not in (summary["inputs"][path], "missing")]


def _summary_of(graded: StoredClass, upload: Upload) -> Summary:
    from grader.reports.html.figures import causes

    marks, run_info = upload.with_doubts(list(graded.marks().values())), graded.run_info
    costly = [
        replace(own, checks=tuple(one for one in own.checks if one.score < one.criterion.points))
        for own in marks
    ]
    found, copies, deadline = causes(costly), graded.copies(), run_info.rubric.deadline
    rows = []
    for index, own in enumerate(marks):
        rows.append(_row(own, graded, upload, [cause.name for cause in found if index in cause.students]))
    repairs = [str(one.repair) for id in graded.attempts for one in graded.decisions.of(id) if one.repair]
    read_at = [attempt.collected for own in graded.attempts.values() for attempt in own]
    return {
        "format": _FORMAT,
        "decisions": [*graded.file_states, *map(state_of, repairs)],
        "files": list(map(from_here, graded.files)),
        "repairs": repairs,
        "title": run_info.title,
        "language": run_info.language,
        "max_score": run_info.rubric.max_score,
        "date": deadline.due.isoformat() if deadline else min(read_at, default=""),
        "work": digest(
            sorted((one.collected, one.digest) for own in graded.attempts.values() for one in own)
        ),
        "rows": rows,
        "labels": {cause.name: cause.label for cause in found},
        "similar": [group.ids for group in (copies.groups if copies else ()) if group.dismissal is None],
    }


def _row(mark: Mark, graded: StoredClass, upload: Upload, causes: list[str]) -> Row:
    from grader.lms import lasting_id

    work = graded.class_list.by_id[mark.id].work
    platform = graded.sheet.platform if graded.sheet else mark.origin.platform
    return Row(
        mark.id,
        mark.name,
        mark.person.keys if mark.person else (),
        lasting_id(platform, mark.person.number) if mark.person else "",
        "" if mark.state == "absent" else work.id if work else mark.id,
        None if mark.score is None else str(mark.score),
        _pending(mark, upload),
        mark.needs_review,
        causes,
        mark.page,
    )


def _pending(mark: Mark, upload: Upload) -> Pending:
    if mark.id in upload.excused:
        return "excused"
    if mark.state == "error":
        return "error"
    if mark.id in upload.typed:
        return "typed"
    if mark.is_elsewhere or any(note.code == "resubmitted" for note in mark.review):
        return "elsewhere"
    if mark.is_held_back:
        return "held-back"
    return "by-hand" if mark.is_provisional else ""
