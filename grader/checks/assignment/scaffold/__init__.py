"""Writes a small working assignment for its author to change."""

from __future__ import annotations

import pkgutil
from pathlib import Path

from grader.core.errors import InputError
from grader.languages.language import Language

# Each is stored with `.txt` added, so that no tool takes it for a module.
_FILES = (
    "assignment.py",
    "temperatures{}",
    "statement.md",
    "examples/expected.json",
    "examples/right/temperatures{}",
    "examples/whole_division/temperatures{}",
)


def write_scaffold(folder: Path, language: Language) -> list[Path]:
    """Returns the files. The last is a wrong example."""
    names = [name.format(language.suffixes[0]) for name in _FILES]
    try:
        if folder.exists() and not (folder.is_dir() and all(p.name[0] == "." for p in folder.iterdir())):
            raise InputError(f"'{folder}' already exists and is not an empty folder: choose another name.")
        for name in names:
            template = (pkgutil.get_data(__name__, f"template/{language.key}/{name}.txt") or b"").decode()
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8", newline="") as file:
                file.write(template.replace("$NAME", _name_of(folder)))
    except OSError as error:
        raise InputError(f"'{folder}' cannot be written ({error.strerror}): choose another place.") from error
    return [folder / name for name in names]


def _name_of(folder: Path) -> str:
    return "".join(c if c.isalnum() or c in "._" else "-" for c in folder.resolve().name)
