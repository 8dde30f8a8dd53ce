"""A handin is copied into memory, so that it can be kept after its download is gone."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.core.results import SavedFile, Work
from grader.intake.handin import Handin, Wanted
from grader.intake.program import formats
from grader.intake.program.companions import MOST_DATA_BYTES
from grader.intake.program.submission import Reader
from grader.intake.sources.archives import MOST_ARCHIVE_BYTES, BadArchiveError, is_archive
from grader.intake.sources.files import Part, damaged_download
from grader.intake.sources.places import Listing, Place

MOST_SAVED_BYTES = 100_000_000  # of one attempt


@dataclass(frozen=True)
class SavedHandin:
    files: tuple[SavedFile, ...]
    entry: str | None = None  # these four are as in `Handin`
    instead: str = ""
    path: str = ""
    is_complete: bool = True
    error: str = ""  # why its files could not be listed

    def as_handin(self, work: Work) -> Handin:
        """Returns it ready to be read. Raises OSError if it could not be listed."""
        if self.error:
            raise OSError(self.error)
        parts = tuple(Part(file, file.name, file.other_name) for file in self.files)
        return Handin(
            work.id,
            work.name,
            parts,
            self.entry,
            work.origin,
            self.instead,
            path=self.path,
            is_complete=self.is_complete,
        )


def save_handin(handin: Handin, wanted: Wanted) -> SavedHandin:
    """Returns every file that grading could read. A student's own archives stay packed."""
    try:
        places, is_complete = _places_of(handin, wanted)
    except BadArchiveError:
        return SavedHandin((), error=str(damaged_download(handin.parts[0].place.path)))
    except OSError as error:
        return SavedHandin((), error=str(error))
    other_names = {part.shown: part.other_name for part in handin.parts}
    files, room = {}, MOST_SAVED_BYTES
    for name in sorted(
        places, key=lambda name: not wanted.is_program(name)
    ):  # programs first, so that they fit
        file = _saved(name, places[name], other_names.get(name, ""), wanted)
        if len(file.content) > room:
            is_complete = False
            break
        files[name] = file
        room -= len(file.content)
    in_order = tuple(files[name] for name in places if name in files)
    return SavedHandin(in_order, handin.entry, handin.instead, Reader(handin, wanted).path, is_complete)


def _places_of(handin: Handin, wanted: Wanted) -> tuple[dict[str, Place | SavedFile], bool]:
    """Returns the files by name, and whether there were no more."""
    listing = Listing()
    for part in handin.parts:
        if part.use == "listed":
            listing.add(part.place, part.shown)
    places = listing.places
    if handin.entry and any(part.use != "listed" for part in handin.parts):
        # Of the files around a lone program, only those that it names are its own.
        reader = Reader(handin, wanted)
        with suppress(OSError):  # it shows again when the saved file is read
            reader.submission(wanted)
        places.update(reader.asked_for)
    return places, listing.complete


def _saved(name: str, place: Place | SavedFile, other_name: str, wanted: Wanted) -> SavedFile:
    """Returns the file with a byte more than any reader takes, which is enough to refuse it."""
    path = Path(place.path)
    if place.kind != "file":
        return SavedFile(name, path, kind="link")
    try:
        content = place.read(most := max(MOST_DATA_BYTES, 8 * wanted.source_bytes) + 1)
        if len(content) == most and (is_archive(name) or formats.is_notebook(content)):
            content = place.read(MOST_ARCHIVE_BYTES + 1)
    except BadArchiveError:
        return SavedFile(name, path, error=str(damaged_download(path)))
    except OSError as error:
        return SavedFile(name, path, error=str(error))
    return SavedFile(name, path, content, other_name=other_name)
