"""An expected output that a teacher wrote down, rather than one that the reference prints."""

from __future__ import annotations

from typing import Protocol

from grader.runner.run import Run


class GivenOutput(Protocol):
    rule: str  # names the sentence that says how it is compared
    shown: str
    size: int  # the fewest bytes that a right program could print

    def matches(self, run: Run) -> bool: ...

    def seen(self, run: Run) -> str:
        """What the program printed, to show beside `shown`."""


class Lines:
    """A .out file. It may have been made with or without the prompts, so either way will do."""

    rule = "lines"

    def __init__(self, text: str) -> None:
        self.shown = _trimmed(text)
        self.size = len(self.shown.encode())

    def matches(self, run: Run) -> bool:
        return self.shown in _readings(run)

    def seen(self, run: Run) -> str:
        whole, bare = _readings(run)
        prompt = run.screens[0].rpartition("\n")[2].strip()
        return whole if prompt and prompt in self.shown else bare


def _readings(run: Run) -> tuple[str, str]:
    """Standard output, and the same without the unfinished line before each key."""
    screens = [""]
    for event in run.events:
        if event.kind == "typed":
            screens.append("")
        elif event.kind == "output" and not event.is_error:
            screens[-1] += event.text
    finished = [screen[: screen.rfind("\n") + 1] for screen in screens[:-1]]
    return _trimmed("".join(screens)), _trimmed("".join([*finished, screens[-1]]))


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip("\n")
