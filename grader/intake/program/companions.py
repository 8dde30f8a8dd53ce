"""The student's other files that the entry needs: modules that it imports and data that it names."""

from __future__ import annotations

import posixpath
import re
import sys
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.core.results import Note, SourceFile
from grader.intake.handin import Wanted
from grader.intake.names import is_python, note, readable
from grader.intake.program import syntax
from grader.intake.program.source import Decoded, read_program
from grader.intake.sources.files import Files

MOST_MODULES = 100
MOST_DATA_BYTES = 1_000_000  # for all of a student's data files together
_LONGEST_NAME = 255


@dataclass
class Companions:
    modules: dict[str, Decoded] = field(default_factory=dict)  # by name within the handin
    data: dict[str, bytes] = field(default_factory=dict)  # by name within the program's folder
    review: list[Note] = field(default_factory=list)


def find_companions(files: Files, entry: str, program: Decoded, wanted: Wanted) -> Companions:
    base = posixpath.basename(entry)
    folder = entry.removesuffix(base)
    found = Companions()
    for name, text in program.written.items():
        if not is_python(name):
            found.data[name] = text.encode()
    if not any(word in program.source.text for word in ("import", "open")):
        return found  # it has no way to reach another file, and most first programs are like that
    tried, waiting = {base}, deque([(base, program)])
    while waiting:
        importer, current = waiting.popleft()
        for name in _mentioned(importer, current.source.text):
            if name in tried:
                continue
            tried.add(name)
            if name in program.written:
                if is_python(name):
                    written = Decoded(SourceFile(name, program.written[name], program.source.sha256))
                    found.modules[folder + name] = written
                    waiting.append((name, written))
                continue
            stored = _stored_name(files, folder, name)
            if stored is None and (stored := _as_on_its_computer(files, folder, name)):
                name = readable(stored)  # the child finds it under this name too
            if stored is None:
                if _is_withheld(files, folder, name):
                    found.review.append(note("file-withheld", file=name))
            elif stored == base:
                continue
            elif not is_python(name):
                _add_data(found, name, files.read(folder + stored, MOST_DATA_BYTES + 1))
            elif len(found.modules) == MOST_MODULES:
                found.review.append(note("too-many-modules", limit=MOST_MODULES))
                return found
            elif isinstance(module := read_program(files, stored, wanted, folder), Decoded):
                found.modules[folder + stored] = module
                waiting.append((name, module))
            else:
                found.review.append(note("module-unusable", file=name, reason=module.code))
    return found


def _mentioned(importer: str, text: str) -> Iterator[str]:
    """Every name, relative to the entry's folder, that this source may need."""
    program = syntax.nodes(text)
    package = importer.split("/")[:-1]
    for level, dotted in syntax.imports(program):
        if level > len(package) + 1:
            continue
        parts = package[: len(package) + 1 - level] if level else []
        for part in filter(str.isidentifier, dotted.split(".")):
            parts.append(part)
            yield "/".join(parts) + ".py"
            yield "/".join(parts) + "/__init__.py"
    for literal in syntax.strings(program):
        if len(literal) <= _LONGEST_NAME and literal.isprintable():
            yield literal.removeprefix("./")


def _stored_name(files: Files, folder: str, name: str) -> str | None:
    """macOS stores accents apart from their letters; a program spells them together."""
    spellings = dict.fromkeys((name, unicodedata.normalize("NFD", name)))
    return next((spelling for spelling in spellings if files.has(folder + spelling)), None)


def _as_on_its_computer(files: Files, folder: str, name: str) -> str | None:
    """Returns the data file that such a name opens on Windows, or in Colab."""
    if is_python(name) or not re.search(r"\w\.\w{1,5}$", name):
        return None
    steps = name.replace("\\", "/").removeprefix("./").split("/")
    for first in range(len(steps) if name.startswith("/content/") else 1):
        stored = files.in_any_capitals(folder, steps[first:])
        if stored and files.has(folder + stored):
            return stored
    return None


def _is_withheld(files: Files, folder: str, name: str) -> bool:
    # A classmate's `time.py` is not what `import time` asks for.
    standard = name.split("/")[0].removesuffix(".py") in sys.stdlib_module_names
    return not standard and files.withholds(folder + name)


def _add_data(found: Companions, name: str, content: bytes) -> None:
    if name in found.data:
        return
    if len(content) + sum(map(len, found.data.values())) > MOST_DATA_BYTES:
        found.review.append(note("data-too-large", file=readable(name), limit=MOST_DATA_BYTES))
    else:
        found.data[name] = content
