"""What a kit holds besides code, and how it is read when the kit runs."""

from __future__ import annotations

import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.checks.assignment.exercise_list import ExerciseList
from grader.core.results import Criterion
from grader.core.settings import Settings
from grader.core.texts import Text
from grader.runner.recording import Recording

MANIFEST = "kit.json"
ASSIGNMENTS = "assignments"


@dataclass(frozen=True)
class Contents:
    settings: Settings
    listed: ExerciseList
    recordings: dict[str, Recording]  # by exercise
    hidden: int  # how many checks were left out
    by_hand: tuple[Criterion, ...] = ()  # as in `Rubric.left_out`


def manifest_of(
    settings: Settings,
    title: Text | None,
    folders: dict[str, str],
    recordings: dict[str, Recording],
    hidden: int,
    by_hand: tuple[Criterion, ...],
) -> dict[str, Any]:
    """A kit carries the code that reads this, so the format needs no version."""
    shared = {
        name: value
        for name, value in vars(settings).items()
        if name not in ("deadline", "file", "confined", "must_confine", "by_hand")
    }
    return {
        **shared,
        "title": title and vars(title),
        "folders": folders,
        "recordings": recordings,
        "hidden": hidden,
        "by_hand": [(line.id, vars(line.title), line.points) for line in by_hand],
    }


@contextmanager
def opened_kit(file: Path) -> Iterator[Contents]:
    with tempfile.TemporaryDirectory(prefix="grader-kit-", ignore_cleanup_errors=True) as folder:
        with zipfile.ZipFile(file) as archive:
            fields = json.loads(archive.read(MANIFEST))
            archive.extractall(
                folder, [name for name in archive.namelist() if name.startswith(f"{ASSIGNMENTS}/")]
            )
        recordings, hidden, title = fields.pop("recordings"), fields.pop("hidden"), fields.pop("title")
        exercises = {id: Path(folder, name) for id, name in fields.pop("folders").items()}
        by_hand = []
        for id, words, points in fields.pop("by_hand"):
            by_hand.append(Criterion(id, Text(**words), Decimal(points), by_hand=True))
        home = Path(folder, ASSIGNMENTS, fields["assignment"])
        fields.update(
            assignment=str(home),
            free_messages=tuple(fields["free_messages"]),
            weights={id: Decimal(points) for id, points in fields["weights"].items()},
            off=tuple(fields["off"]),
            **{name: fields[name] and Decimal(fields[name]) for name in ("scale", "round_to")},
        )
        listed = ExerciseList(home, exercises, title and Text(**title))
        yield Contents(Settings(**fields), listed, recordings, hidden, tuple(by_hand))
