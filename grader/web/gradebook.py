"""A graded class in memory. A decision works out again only the marks that it touches, as `grade` would."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.core.results import Answers, Copies, Mark
from grader.core.settings import Settings
from grader.core.texts.names import folded
from grader.grading.examiner import enrolment_mark, in_brief
from grader.grading.fingerprints import digest
from grader.grading.similar_programs import with_dismissals
from grader.marking.adjustments import Adjuster
from grader.marking.marks import sum_of
from grader.marking.overrides import Override
from grader.reports.html import class_list
from grader.web.job import Graded, times_of
from grader.web.refusals import Refusal

_ABOUT_THE_SHEET = ("sheet-older", "mark-typed", "mark-locked")  # a run adds them after the decisions
Tables = Mapping[Path, dict[str, Any]]


class Gradebook:
    def __init__(self, graded: Graded) -> None:
        self.outcome, self.settings = graded.outcome, graded.settings
        self.run_info = self.outcome.results.run_info
        self.adjuster = self.outcome.adjuster
        ordered = sorted(self.outcome.results.marks, key=lambda mark: (folded(mark.name), mark.id))
        self.marks = {mark.id: mark for mark in ordered}  # without their dialogues
        self.ids = {key_of(mark): mark.id for mark in ordered}
        self.names = class_list.names(ordered)
        self.groupings = class_list.groupings(ordered)
        self._read, self._written = graded.read, graded.written
        self._has_decided = False  # since the run
        self._chose_files = False

    @property
    def is_written(self) -> bool:
        """The output folder has these marks."""
        return not self._has_decided and times_of(self._written) == self._written

    @property
    def needs_grading(self) -> bool:
        return self._chose_files or times_of(self._read) != self._read

    @property
    def copies(self) -> Copies | None:
        found = self.outcome.results.copies
        return found and with_dismissals(found, self.adjuster.dismissals)

    def decisions(self, id: str) -> list[Override]:
        return self.adjuster.decisions.of(id)

    def seen(self, id: str) -> str:
        """A form carries this, so that it cannot overrule what its page did not show."""
        decisions = [(one.key, one.reason, one.line, one.file_name, one.sha256) for one in self.decisions(id)]
        return digest(self.marks[id].identifier, decisions)[:12]

    def work(self, id: str) -> tuple[Answers, list[str]]:
        """With the names of the files that were handed in."""
        kept = self.outcome.kept[id]
        return pickle.loads(zlib.decompress(kept)) if kept else (Answers(), [])

    def whole_mark(self, id: str, answers: Answers) -> Mark:
        if not self.outcome.kept[id]:  # its files are not at hand, so its mark stays
            return self.marks[id]
        mark = enrolment_mark(self.adjuster.decisions.enrolments[id], answers, self.run_info)
        mark = self.adjuster.apply(mark, self.outcome.state.first_seen)
        later = [note for note in self.marks[id].review if note.code in _ABOUT_THE_SHEET]
        return replace(mark, review=(*mark.review, *later))

    def adjuster_for(self, tables: Tables) -> Adjuster:
        """Raises InputError for whatever `grade` would refuse."""
        adjuster = copy(self.adjuster)
        adjuster.read(tables)
        return adjuster

    def require_room(self, settings: Settings) -> None:
        """Under settings with no room for a decision, the class could not be opened to change it."""
        points = {line.id: line.points for line in self.run_info.rubric.criteria if not line.by_hand}
        points |= {line.id: line.points for line in settings.by_hand}
        full = settings.scale or sum_of(points.values())
        for id in self.marks:
            for one in self.decisions(id):
                most = points.get(one.text) if one.kind == "check" else full
                if most is None or max(one.score, one.replaces or 0, one.deduction) > most:
                    raise Refusal("no-room", name=self.names[id])

    def adopt(self, adjuster: Adjuster) -> None:
        earlier, self.adjuster = self.adjuster, adjuster
        self._has_decided |= earlier.dismissals != adjuster.dismissals
        for id in self.marks:
            before, now = earlier.decisions.of(id), adjuster.decisions.of(id)
            if before != now:
                self._has_decided = True
                self._chose_files |= _files_chosen(before) != _files_chosen(now)
                self.marks[id] = in_brief(self.whole_mark(id, self.work(id)[0]))


def key_of(mark: Mark) -> str:
    """Names a student in an address."""
    return mark.page.removesuffix(".html")


def is_pending(mark: Mark) -> bool:
    return mark.needs_review or mark.is_provisional


def _files_chosen(overrides: list[Override]) -> set[str]:
    return {override.key for override in overrides if override.kind in ("entry", "file")}
