"""The plain text that the hosted graders' formats share."""

from __future__ import annotations

from dataclasses import dataclass, replace

import click

from grader.core.results import NOT_HANDED_IN, Criterion, Grade, Mark, RunInfo
from grader.core.texts import OwnCatalogue
from grader.core.texts.numbers import sentence
from grader.reports.by_hand import left_out_told
from grader.reports.terminal import Terminal
from grader.reports.visible import visible

say = OwnCatalogue("hosted")


@dataclass(frozen=True)
class HostedFeedback:
    run_info: RunInfo
    grade: Grade

    def summary(self) -> list[str]:
        """Why there is no mark, the notes, and what to fix first. It tells nothing of hidden checks."""
        grade = self.grade
        if grade.state == "error":
            return [self.say("failed")]
        notes = grade.notes_for_student
        lines = [self.say("absent")] if grade.state == "absent" else []
        lines += [visible(note.text.get(self.run_info.language)) for note in notes]
        if grade.state == "graded":
            lines += [visible(told.get(self.run_info.language)) for told in left_out_told(self.run_info)]
        marks = replace(grade, marks=tuple(m for m in grade.marks if not m.criterion.hidden)).to_fix_now
        titles = "; ".join(self.title(mark.criterion) for mark in marks)
        return lines + ([self.say("fix-first", title=titles)] if marks else [])

    def details(self, mark: Mark) -> list[str]:
        verdict = mark.verdict
        if verdict.status == "passed":
            return []
        if mark.hidden_cause:
            return [self.say("blocked", title=self.say("hidden"))]
        for cause in self.grade.marks:
            if cause.criterion.id == verdict.blocked_by and cause.verdict.diagnosis != NOT_HANDED_IN:
                return [self.say("blocked", title=self.title(cause.criterion))]
        lines = [click.unstyle(line) for line in Terminal(self.run_info).details(mark)]
        return [self.say("advice"), *lines] if verdict.status == "advice" else lines

    def title(self, criterion: Criterion) -> str:
        return " ".join(visible(criterion.title.get(self.run_info.language)).split())

    def say(self, key: str, **slots: object) -> str:
        return sentence(say, key, self.run_info.language, **slots)
