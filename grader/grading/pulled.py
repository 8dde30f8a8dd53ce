"""What the store keeps about the work that was fetched from Moodle."""

from __future__ import annotations

from typing import TypedDict

MOODLE = "moodle"  # the store's option that has a `Pulled`
# In the worksheet's words. Moodle's own has none for work that was taken out again.
STATUSES = {"none": "No submission", "draft": "Draft", "submitted": "Submitted", "reopened": "Reopened"}
REMOVED = "Removed"


class Version(TypedDict):
    id: int  # of the attempt in the store
    is_draft: bool
    history_to: int  # Moodle's attempts before the one of this number have been fetched too


class Pulled(TypedDict):
    """An owner is a user's id or a group's, as text."""

    address: str
    by_worksheet: bool  # its students have the numbers of Moodle's own downloads
    users: dict[str, int]  # this and the next by a student's number
    owners: dict[str, str]
    fetched: dict[str, dict[str, Version]]  # by owner and by version, oldest first
    attempts: dict[str, int]  # by owner: the number of Moodle's latest
