"""The files in a folder and below it that may be someone's work."""

from __future__ import annotations

from collections import deque

from grader.core.results import SavedFile
from grader.intake.names import is_junk, is_python
from grader.intake.sources.places import Place

MOST_ENTRIES = 5000  # files and folders looked at for one student
_ENVIRONMENT_NAMES = {"site-packages", "dist-packages", "node_modules", "venv", "virtualenv"}
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Scripts/activate.bat")


class Listing:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.links: list[str] = []  # symbolic links, which are never followed
        self.places: dict[str, Place | SavedFile] = {}  # of both; the first to have a name keeps it
        self.complete = True

    def add(self, top: Place | SavedFile, shown: str = "") -> bool:
        """Lists a file as `shown`, or a folder's files after that prefix. Says whether there were any."""
        before = len(self.names) + len(self.links)
        waiting, seen = deque([(top, shown, 0)]), 0
        while waiting:  # breadth first: if the limit is reached, the likeliest places were seen
            place, name, depth = waiting.popleft()
            if isinstance(place, SavedFile) or place.kind in ("file", "link"):
                (self.names if place.kind == "file" else self.links).append(name)
                self.places.setdefault(name, place)
            elif place.kind == "folder" and seen <= MOST_ENTRIES:
                if depth > 0 and is_environment(place, may_be_project=depth == 1):
                    continue
                inside = [child for child in place.inside() if not is_junk(child.name)]
                for child in inside[: MOST_ENTRIES - seen]:
                    waiting.append((child, name + child.name + "/" * (child.kind == "folder"), depth + 1))
                seen += len(inside)
        self.complete &= seen <= MOST_ENTRIES
        return len(self.names) + len(self.links) > before


def is_environment(folder: Place, may_be_project: bool = True) -> bool:
    """Installed libraries, rather than anyone's work."""
    if folder.name not in _ENVIRONMENT_NAMES and not any(holds(folder, sign) for sign in _ENVIRONMENT_SIGNS):
        return False
    # A student may have made an environment of the very folder that holds the program.
    return not (may_be_project and has_python(folder))


def holds(folder: Place, name: str) -> bool:
    try:
        found = folder.below(name)
    except PermissionError:
        return False  # one unreadable folder must not stop the class: its own row reports it
    return found is not None and found.kind != "link"


def has_python(folder: Place) -> bool:
    return any(is_python(place.name) for place in folder.inside())
