"""The plain text that the hosted graders' formats share."""

from __future__ import annotations

from dataclasses import dataclass

import click

from grader.reports.terminal import Terminal
from grader.reports.visible import visible
from grader.results import Conditions, Criterion, Grade, Mark
from grader.texts import OwnCatalogue
from grader.texts.numbers import sentence

say = OwnCatalogue("hosted")


@dataclass(frozen=True)
class HostedFeedback:
    conditions: Conditions
    grade: Grade

    def summary(self) -> list[str]:
        """Why there is no mark, the notes, and what to fix first. It tells nothing of hidden checks."""
        grade = self.grade
        if grade.state == "error":
            return [self.say("failed")]
        notes = grade.notes_for_student
        lines = [self.say("absent")] if grade.state == "absent" else []
        lines += [visible(note.text.get(self.conditions.language)) for note in notes]
        failed = [m.criterion for m in grade.marks if m.verdict.status == "failed" and not m.criterion.hidden]
        return lines + [self.say("fix-first", title=self.title(criterion)) for criterion in failed[:1]]

    def details(self, mark: Mark) -> list[str]:
        verdict = mark.verdict
        if verdict.status == "passed":
            return []
        if mark.hidden_cause:
            return [self.say("blocked", title=self.say("hidden"))]
        for cause in self.conditions.rubric:
            if cause.id == verdict.blocked_by:
                return [self.say("blocked", title=self.title(cause))]
        lines = [click.unstyle(line) for line in Terminal(self.conditions).details(mark)]
        return [self.say("advice"), *lines] if verdict.status == "advice" else lines

    def title(self, criterion: Criterion) -> str:
        return " ".join(visible(criterion.title.get(self.conditions.language)).split())

    def say(self, key: str, **slots: object) -> str:
        return sentence(say, key, self.conditions.language, **slots)
