"""What a platform's name for an entry says."""

from __future__ import annotations

from dataclasses import dataclass

from grader.core.results import Origin


@dataclass(frozen=True)
class Label:
    id: str  # the same for all of a student's entries, in every download
    name: str
    origin: Origin
    file: str = ""  # the student's name for a file, or a prefix for the names in a folder
    other_name: str = ""  # what else the file may have been called
    instead: str = ""  # the code of a refusal, if the entry is not an upload: "online-text" or "link"
