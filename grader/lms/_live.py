"""A platform that is written to directly, one student at a time, where the others are given a sheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple, Protocol

Status = Literal["none", "draft", "submitted", "reopened"]


class FeedbackFile(NamedTuple):
    folder: str
    name: str
    size: int
    changed_at: int
    address: str


@dataclass(frozen=True)
class Standing:
    """What the platform holds for one attempt of one student."""

    attempt: int = 0
    status: Status = "none"
    version: str = ""  # of the work, which may change within an attempt
    mark: Decimal | None = None
    saved_at: int = 0  # on the platform's clock; 0 if nobody has saved anything
    comment: str | None = ""  # in HTML. This and the files are None if the platform will not show them.
    files: tuple[FeedbackFile, ...] | None = ()
    workflow: str = ""  # its state, which every save must repeat
    earlier_mark: Decimal | None = (
        None  # of the last attempt before it that has one, which a save would replace
    )


class Lms(Protocol):
    """Students are by the number in their row of the sheet. The rules for a row are those of `plan_upload`."""

    takes_comments: bool
    takes_files: bool
    may_empty_marks: bool  # a save may wipe a mark that was given in another way, and there is no telling

    def look(self, number: str, attempt: int | None = None) -> Standing:
        """Returns that attempt's, or else the latest's."""

    def in_gradebook(self, number: str) -> Literal["open", "locked", "hidden", "unknown"]:
        """Returns "locked" if a mark would be dropped, and "hidden" if the student would see no feedback."""

    def would_harm_an_attempt(self, standing: Standing) -> bool:
        """Returns whether a save would spend an attempt that has not been handed in, or miss a team's members."""

    def content_of(self, file: FeedbackFile) -> bytes: ...

    def prepare(self, files: Sequence[tuple[str, str, bytes]]) -> int:
        """Uploads each folder, name and content, for no student yet. Returns what `save` knows them by."""

    def save(self, number: str, at: Standing, mark: Decimal | None, comment: str, files: int | None) -> None:
        """Replaces all three on that attempt. With None for the files, it leaves those as they are."""
