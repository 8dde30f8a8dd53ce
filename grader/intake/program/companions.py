"""The student's other files that the entry needs: modules that it imports and data that it names."""

from __future__ import annotations

import posixpath
import re
import sys
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from grader.core.results import Note, SourceFile
from grader.intake.handin import Wanted
from grader.intake.names import note, readable
from grader.intake.program.source import Decoded, read_program
from grader.intake.sources.files import Files
from grader.languages import LANGUAGES
from grader.languages.language import Language

MOST_MODULES = 100
MOST_DATA_BYTES = 1_000_000  # for all of a student's data files together


@dataclass
class Companions:
    modules: dict[str, Decoded] = field(default_factory=dict)  # by name within the handin
    data: dict[str, bytes] = field(default_factory=dict)  # by name within the program's folder
    review: list[Note] = field(default_factory=list)


def find_companions(files: Files, entry: str, program: Decoded, wanted: Wanted) -> Companions:
    base = posixpath.basename(entry)
    folder = entry.removesuffix(base)
    found, language = Companions(), LANGUAGES[program.source.language]
    is_module = language.module_name.search
    for name, text in program.written.items():
        if not is_module(name):
            found.data[name] = text.encode()
    tried, waiting = {base}, deque([(base, program)])
    others = cache(partial(_modules_within, files, folder, wanted, language))

    def needed() -> Iterator[str]:
        while waiting:
            importer, current = waiting.popleft()
            yield from language.mentioned(importer, current.source.text)
            if not waiting:
                sources = [program.source, *(module.source for module in found.modules.values())]
                yield from language.completing({source.name: source.text for source in sources}, others)

    for name in needed():
        if name in tried:
            continue
        tried.add(name)
        if name in program.written:
            if is_module(name):
                written = Decoded(SourceFile(name, program.written[name], program.source.sha256))
                found.modules[folder + name] = written
                waiting.append((name, written))
            continue
        stored = _stored_name(files, folder, name)
        if stored is None and not is_module(name) and (stored := _as_on_its_computer(files, folder, name)):
            name = readable(stored)  # the child finds it under this name too
        if stored is None:
            if _is_withheld(files, folder, name):
                found.review.append(note("file-withheld", file=name))
        elif stored == base:
            continue
        elif not is_module(name):
            _add_data(found, name, files.read(folder + stored, MOST_DATA_BYTES + 1))
        elif len(found.modules) == MOST_MODULES:
            found.review.append(note("too-many-modules", limit=MOST_MODULES))
            return found
        elif isinstance(module := read_program(files, stored, wanted, folder, language), Decoded):
            found.modules[folder + stored] = module
            waiting.append((name, module))
        else:
            found.review.append(note("module-unusable", file=name, reason=module.code))
    return found


def _modules_within(files: Files, folder: str, wanted: Wanted, language: Language) -> dict[str, str]:
    """Returns the text of each that was handed in, by its name from the entry's folder."""
    listed = [name.removeprefix(folder) for name in files.listing().names if name.startswith(folder)]
    texts = {}
    for name in list(filter(language.module_name.search, listed))[:MOST_MODULES]:
        if isinstance(module := read_program(files, name, wanted, folder, language), Decoded):
            texts[name] = module.source.text
    return texts


def _stored_name(files: Files, folder: str, name: str) -> str | None:
    """macOS stores accents apart from their letters; a program spells them together."""
    spellings = dict.fromkeys((name, unicodedata.normalize("NFD", name)))
    return next((spelling for spelling in spellings if files.has(folder + spelling)), None)


def _as_on_its_computer(files: Files, folder: str, name: str) -> str | None:
    """Returns the data file that such a name opens on Windows, or in Colab."""
    if not re.search(r"\w\.\w{1,5}$", name):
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
