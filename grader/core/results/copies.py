"""Programs that are similar, and the evidence. It is for the teacher alone, so no `Mark` holds any of it."""

from __future__ import annotations

from dataclasses import dataclass, field

from grader.core.results.submission import SourceFile
from grader.core.texts import Text


@dataclass(frozen=True)
class Compared:
    """One program, of the class or from elsewhere."""

    name: str
    ids: tuple[str, ...]  # of those who handed it in; none if it is from elsewhere
    files: tuple[SourceFile, ...] = field(repr=False)
    team: str = ""
    bugs: tuple[tuple[str, Text], ...] = ()  # each wrong result, and the title of its check

    @property
    def text(self) -> str:
        """The files end to end. A `Passage` counts its lines."""
        return "".join(file.text.removesuffix("\n") + "\n" for file in self.files)


@dataclass(frozen=True)
class Passage:
    """The first and last line of a passage, in each program."""

    one: tuple[int, int]
    other: tuple[int, int]


@dataclass(frozen=True)
class Pair:
    key: str
    one: Compared
    other: Compared
    reason: Text
    matches: tuple[Passage, ...]
    oddities: tuple[Text, ...]


@dataclass(frozen=True)
class Group:
    key: str  # changes with any member's file
    exercise: str
    members: tuple[Compared, ...]
    pairs: tuple[Pair, ...]  # the fewest that connect the members, strongest first
    strength: float
    dismissal: str | None = None  # the teacher's reason

    @property
    def ids(self) -> list[str]:
        return sorted(id for member in self.members for id in member.ids)

    @property
    def reason(self) -> Text:
        return self.pairs[0].reason


@dataclass(frozen=True)
class Copies:
    groups: tuple[Group, ...] = ()  # strongest first
    too_short: tuple[str, ...] = ()  # the exercises on which nothing can be told
