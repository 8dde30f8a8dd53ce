"""Which exercise of a list each file is, as far as its name says."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Mapping

from grader.core.texts import names as plain
from grader.intake import Wanted
from grader.intake.names import Likeness, is_python, letters, likeness


def claims(files: list[str], exercises: Mapping[str, Wanted]) -> dict[str, list[str]]:
    """For each file, the exercises that its name fits best: several if they ask for the same name."""
    programs_in = Counter(posixpath.dirname(file) for file in files if is_python(file))
    found = {}
    for file in files:
        named = _named(file, exercises)
        housed = _housed(file, exercises)
        if both := [id for id in named if id in housed]:
            found[file] = both
        elif not named and is_python(file) and programs_in[posixpath.dirname(file)] == 1:
            found[file] = housed
        else:
            found[file] = named
    return found


def hinted(file: str, exercises: Mapping[str, Wanted]) -> str | None:
    """The exercise whose name is a part of the file's, as in `exercicio_4_busca.py`. The longest one wins."""
    lengths = {}
    for id, wanted in exercises.items():
        lengths[id] = max(
            (len(part) for part in map(letters, wanted.files) if part in letters(file)), default=0
        )
    longest = [id for id, length in lengths.items() if length and length == max(lengths.values())]
    return longest[0] if len(longest) == 1 else None


def _named(file: str, exercises: Mapping[str, Wanted]) -> list[str]:
    """`Ex_12.py` is a near name for `ex12.py` before it is a copy of `ex1.py`."""
    ranks = {}
    for id, wanted in exercises.items():
        rank = likeness(file, wanted.files)
        if rank < Likeness.OTHER:
            shared = max(len(name) for name in map(letters, wanted.files) if name in letters(file))
            ranks[id] = (rank, -shared)
    return [id for id, rank in ranks.items() if rank == min(ranks.values())]


def _housed(file: str, exercises: Mapping[str, Wanted]) -> list[str]:
    """The exercise after which the file's own folder, or archive, is named."""
    folder = posixpath.basename(posixpath.dirname(file)).removesuffix(".zip")
    return [id for id in exercises if id and folder and plain.letters(id) == plain.letters(folder)]
