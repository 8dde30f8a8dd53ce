"""Where in its source a run printed, asked and ended. It is worked out only for a run that fails."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from grader.runner.child.wire import ASKED, ENDED
from grader.runner.executor import Executor
from grader.runner.frames import Enter, Frame, Output, Places, Step
from grader.runner.request import Reply, Request

_NUMBER = re.compile(r"-?[0-9]{1,9}")


class Act(NamedTuple):
    kind: str  # `printed`, `asked` or `ended`
    file: int  # among the submission's sources
    line: int  # 0 if it is not known
    text: str
    printed: int  # the bytes of output so far, its own included
    pauses: int  # how often the run had waited for the grader before it
    screen: int
    step: int


@dataclass(eq=False)
class Trail:
    """Also all that it takes to repeat the run."""

    executor: Executor
    request: Request
    frames: Sequence[Frame]
    replies: Sequence[Reply] = field(default_factory=tuple)
    step: int | None = None  # of a sequence or a test file, the one that is meant

    @cached_property
    def acts(self) -> list[Act]:
        acts = []
        output = b""
        printed = pauses = screen = step = 0
        for frame in self.frames:
            if isinstance(frame, Output):
                output += frame.text.encode(
                    "utf-8", "surrogateescape" if _is_bytes(frame.text) else "replace"
                )
            elif isinstance(frame, Step):
                step += 1
            elif isinstance(frame, Enter) and frame.function in self.request.steered:
                pauses += 1
            elif isinstance(frame, Places):
                for file, line, what in _notes(frame.notes, len(output)):
                    size = max(what, 0)
                    text, output = output[:size].decode("utf-8", "surrogateescape"), output[size:]
                    printed += size
                    kind = {ASKED: "asked", ENDED: "ended"}.get(what, "printed")
                    acts.append(Act(kind, file, line, text, printed, pauses, screen, step))
                    pauses += what == ASKED
                    screen += what == ASKED
        return [act for act in acts if self.step in (None, act.step)]


def _is_bytes(text: str) -> bool:
    """Whether a child could have printed it, rather than forged it."""
    try:
        text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return False
    return True


def _notes(text: str, size: int) -> Iterator[tuple[int, int, int]]:
    """If they do not account for exactly `size` bytes, there is no telling which line printed what."""
    numbers = list(map(int, _NUMBER.findall(text)))
    notes = list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=False))
    if sum(max(what, 0) for _, _, what in notes) == size:
        yield from notes
        return
    yield 0, 0, size
    yield from (note for note in notes if note[2] < 0)
