"""A course's assignments, each as its own folder has it."""

from __future__ import annotations

import heapq
import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import working_in
from grader.core.settings import FILE_NAME as SETTINGS
from grader.core.settings import OVERRIDES_FILE
from grader.core.texts import Text
from grader.core.texts.names import first_few
from grader.grading.class_summary import (
    Row,
    Summary,
    changed_inputs,
    lost_files,
    overrides_files,
    read_summary,
)
from grader.grading.decision_files import decision_files
from grader.grading.options import working_folder
from grader.grading.output import UNFINISHED, has_earlier_release
from grader.store import FILE, Store
from grader.term.course import OUTPUT, Course, Group, say

USUAL_OUTPUT = "report"


@dataclass(frozen=True)
class Column:
    """An assignment of the course."""

    name: str  # of its folder
    output: Path  # its output folder, from the course's
    title: Text = Text()  # noqa: RUF009 (frozen)
    language: str = ""
    max_score: Decimal = Decimal(10)
    time: float = float("inf")  # when it was due, or else when it was first graded
    work: str = ""  # a digest of all that was handed in, and of when it was read
    rows: Sequence[Row] = ()
    labels: Mapping[str, Text] = field(default_factory=dict)  # of the causes, by their names
    similar: Sequence[Sequence[str]] = ()  # the ids in each group of similar programs
    problem: Text | None = None  # why its marks cannot be read, or may be out of date

    @property
    def pending(self) -> int:
        """How many of its students await the teacher."""
        return sum(row.needs_review or row.pending == "by-hand" for row in self.rows)

    @property
    def is_unreadable(self) -> bool:
        return bool(self.problem and not self.rows)

    @property
    def is_graded(self) -> bool:
        return bool(self.rows or self.problem)


def groups_of(course: Course, folders: Sequence[str]) -> tuple[Group, ...]:
    """Returns those that it declares, and last a group of the other folders, which counts only if it is alone."""
    grouped = {_plain(name) for group in course.groups for name in group.assignments}
    others = tuple(name for name in folders if _plain(name) not in grouped)
    return (*course.groups, Group("", others, Decimal(not course.groups))) if others else course.groups


def assignment_folders(course: Course) -> list[str]:
    """Returns the names of the sub-folders that have settings or an output folder."""
    try:
        inside = sorted(folder for folder in course.folder.iterdir() if os.path.isdir(folder))
    except OSError:
        raise InputError(say("no-folder", folder=course.folder)) from None
    visible = [
        folder
        for folder in inside
        if folder.name not in (OUTPUT, USUAL_OUTPUT) and not folder.name.startswith(".")
    ]
    return [folder.name for folder in visible if os.path.isfile(folder / SETTINGS) or _outputs(folder)]


def folder_of(name: str, folders: Sequence[str]) -> str:
    """Returns the folder that the name stands for, which it does in any case, as on Windows and macOS."""
    return name if name in folders else next((one for one in folders if _plain(one) == _plain(name)), name)


def in_time_order(groups: Sequence[Group], columns: Mapping[str, Column]) -> list[Column]:
    """Returns each declared group's in its own order, and those of different groups by their dates."""
    listed = []
    for group in groups:
        own = [columns[name] for name in group.assignments]
        listed.append(own if group.name else sorted(own, key=lambda column: column.time))
    return list(heapq.merge(*listed, key=lambda column: column.time))


def output_of(folder: Path) -> Path:
    """Returns the assignment's output folder. Raises InputError if it has several, and none of the usual name."""
    outputs = _outputs(folder) or [folder / USUAL_OUTPUT]
    if folder / USUAL_OUTPUT in outputs:
        return folder / USUAL_OUTPUT
    if outputs[1:]:
        raise InputError(say("several-outputs", names=first_few([output.name for output in outputs], 5)))
    return outputs[0]


def read_column(course: Course, name: str, folder_name: str) -> Column:
    folder = (course.folder / folder_name).absolute()
    output = Path(folder_name, USUAL_OUTPUT)
    try:
        output = Path(folder_name) / output_of(folder).relative_to(folder)
        return _read(name, output, folder, folder.parent / output)
    except InputError as error:
        return Column(name, output, problem=error.text)


def _read(name: str, output: Path, folder: Path, store_folder: Path) -> Column:
    if not _has_store(store_folder):
        is_earlier = has_earlier_release(store_folder)
        is_lost = os.path.exists(store_folder / "results.json")
        return Column(
            name, output, problem=say("earlier") if is_earlier else say("lost") if is_lost else None
        )
    with working_in(folder), Store.open(store_folder) as store, working_in(working_folder(store)):
        summary, is_unfinished = read_summary(store), os.path.exists(store_folder / UNFINISHED)
        if summary is None:
            return Column(name, output, problem=say("unfinished" if is_unfinished else "earlier"))
        problem = say("unfinished") if is_unfinished else _why_out_of_date(summary, store, folder)
    if others := [other.name for other in _outputs(folder) if other != store_folder]:
        problem = say("other-outputs", names=first_few(others, 5))
    return Column(
        name,
        output,
        summary["title"],
        summary["language"],
        summary["max_score"],
        datetime.fromisoformat(summary["date"]).timestamp() if summary["date"] else 0,
        summary["work"],
        [Row(*cells) for cells in summary["rows"]],
        summary["labels"],
        summary["similar"],
        problem,
    )


def _why_out_of_date(summary: Summary, store: Store, folder: Path) -> Text | None:
    """Returns why grading it again in its folder could give other marks."""
    read = [file.resolve() for file in overrides_files(store)]
    unread = [file.name for file in decision_files([folder / OVERRIDES_FILE]) if file.resolve() not in read]
    for key, files in (
        ("gone", lost_files(summary)),
        ("unread", unread),
        ("edited", changed_inputs(summary)),
    ):
        if files:
            return say(key, files=first_few(files, 3))
    return None


def with_copies_named(columns: Sequence[Column]) -> list[Column]:
    """Returns them with a problem for each whose folder is a copy of an earlier one's, marks and all."""
    found: list[Column] = []
    for column in columns:
        same = [one.name for one in found if column.rows and one.work == column.work]
        found.append(replace(column, problem=say("copy", name=same[0])) if same else column)
    return found


def _outputs(folder: Path) -> list[Path]:
    places = [folder, *sorted(folder.glob("*/"))] if os.path.isdir(folder) else []
    return [place for place in places if _has_store(place) or has_earlier_release(place)]


def _has_store(folder: Path) -> bool:
    return os.path.isfile(folder / FILE) and os.path.getsize(folder / FILE) > 0


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
