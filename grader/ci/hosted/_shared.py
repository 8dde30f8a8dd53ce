"""What the hosted graders share: the plain text of their feedback, and parts of their Bash scripts."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, replace

import click

from grader.core.results import NOT_HANDED_IN, CheckScore, Criterion, Mark, RunInfo
from grader.core.texts import OwnCatalogue
from grader.core.texts.numbers import sentence
from grader.reports.by_hand import left_out_told
from grader.reports.terminal import Terminal
from grader.reports.visible import visible

say = OwnCatalogue("hosted")

# Its arguments, if any, are the command that each Python is tried under.
FIND_PYTHON = """\
find_python() {
    for name in python3 /usr/bin/python3 python3.{14,13,12,11,10}; do
        if "$@" "$name" -I -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "The grader needs Python 3.10 or later, and found none." >&2
    return 1
}
"""

# The kit refuses such a folder with the status of a broken assignment, which must not earn a zero.
IS_EMPTY = """
is_empty() {
    local found
    found=$(find "$1/." -mindepth 1 \\( -name '.*' -o -name '*~' -o -name '~$*' -o -name __MACOSX \\
        -o -name __pycache__ -o -iname thumbs.db -o -iname desktop.ini \\) -prune -o ! -type d -print) &&
        [ -z "$found" ]
}
"""


@dataclass(frozen=True)
class HostedFeedback:
    run_info: RunInfo
    mark: Mark

    def summary(self) -> list[str]:
        """Why there is no mark, the notes, and what to fix first. It tells nothing of hidden checks."""
        mark = self.mark
        if mark.state == "error":
            return [self.say("failed")]
        notes = mark.notes_for_student
        lines = [self.say("absent")] if mark.state == "absent" else []
        lines += [visible(note.text.get(self.run_info.language)) for note in notes]
        if mark.state == "graded":
            lines += [visible(told.get(self.run_info.language)) for told in left_out_told(self.run_info)]
        checks = replace(mark, checks=tuple(m for m in mark.checks if not m.criterion.hidden)).to_fix_now
        titles = "; ".join(self.title(check.criterion) for check in checks)
        return lines + ([self.say("fix-first", title=titles)] if checks else [])

    def details(self, check: CheckScore) -> list[str]:
        verdict = check.verdict
        if verdict.status == "passed":
            return []
        if check.hidden_cause:
            return [self.say("blocked", title=self.say("hidden"))]
        for cause in self.mark.checks:
            if cause.criterion.id == verdict.blocked_by and cause.verdict.diagnosis != NOT_HANDED_IN:
                return [self.say("blocked", title=self.title(cause.criterion))]
        lines = [click.unstyle(line) for line in Terminal(self.run_info).details(check)]
        return [self.say("advice"), *lines] if verdict.status == "advice" else lines

    def title(self, criterion: Criterion) -> str:
        return " ".join(visible(criterion.title.get(self.run_info.language)).split())

    def say(self, key: str, **slots: object) -> str:
        return sentence(say, key, self.run_info.language, **slots)


def script(*parts: str, **variables: str) -> bytes:
    assignments = "".join(f"{name}={shlex.quote(value)}\n" for name, value in variables.items())
    return "".join(["#!/bin/bash\n", assignments, FIND_PYTHON, *parts]).encode()
