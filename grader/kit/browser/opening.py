"""Turns the files that a student opens into the page's: one for each exercise, under the name asked for."""

from __future__ import annotations

import ast
import builtins
import posixpath
import re
import shutil
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.core.results import SourceFile, Submission
from grader.core.texts import Text
from grader.core.texts.parsing import parse
from grader.grading.matching import Matching
from grader.grading.problem_set import ProblemSet
from grader.intake import Handin, Wanted, has_wanted_name
from grader.intake.program.notebook import cell_texts
from grader.intake.program.source import Decoded, read_program
from grader.intake.sources.files import Files, Part, RefusedArchiveError
from grader.intake.sources.places import OnDisk
from grader.languages.python.syntax import LEFT_OUT, given

WORK = Path("/work")
_MOST_BYTES = 20_000_000
_GUESSES = ("resembles", "last-file")  # the student is there to be asked


@dataclass(frozen=True)
class PageFile:
    """See `assets/draft.js`."""

    name: str
    text: str | None = None
    bytes: str | None = None  # in base64
    origin: str = ""  # the name under which it was opened
    refusal: Text | None = None  # why it is no program


def file_names(problem_set: ProblemSet) -> dict[str, str]:
    """Returns the name of each exercise's file. Two scripts cannot share one, so they take their exercises' names."""
    exercises = problem_set.exercises
    stated = [exercise.assignment.file for exercise in exercises.values()]
    names = {}
    for (id, exercise), name in zip(exercises.items(), stated, strict=True):
        names[id] = f"{id}.py" if stated.count(name) > 1 and exercise.judge.is_script else name
    return names


def lay_out(files: Sequence[PageFile]) -> Handin:
    """Writes them to WORK, in place of what was there, and returns that folder."""
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    for file in files:
        (WORK / file.name).parent.mkdir(parents=True, exist_ok=True)
        (WORK / file.name).write_bytes(b64decode(file.bytes) if file.bytes else (file.text or "").encode())
    return Handin("", "", (Part(OnDisk(WORK, "folder")),))


def read_files(picked: Sequence[PageFile], wanted: Wanted) -> list[PageFile]:
    """Returns each with its text, and the files that an archive holds or a notebook writes. Nothing is run."""
    files, found = Files(lay_out(picked).parts, wanted.files[0]), []
    for name in files.listing().names:
        try:
            program, raw = read_program(files, name, wanted), files.read(name, _MOST_BYTES)
        except RefusedArchiveError as refused:
            files.problems.append(refused.args[0])
            continue
        file = PageFile(name, bytes=b64encode(raw).decode(), origin=name)
        if isinstance(program, Decoded):
            found.append(replace(file, text=_as_written(program.source)))
            for other, text in program.written.items():
                if not files.has(_beside(name, other)):
                    found.append(PageFile(_beside(name, other), text))
        else:
            found.append(replace(file, refusal=program.text))
    return found + [PageFile("", refusal=problem.text) for problem in files.problems]


def place_files(picked: Sequence[PageFile], problem_set: ProblemSet) -> list[PageFile]:
    """Returns each exercise's program under its own name, the files that those use, and then the others."""
    by_name, names = {file.name: file for file in picked}, file_names(problem_set)
    programs: dict[str, PageFile] = {}
    companions: dict[str, PageFile] = {}
    used = set()
    recognised = _recognised(picked, problem_set)
    for file in picked if problem_set.is_list else ():
        recognised |= _in_cells(file, recognised, problem_set)
    for id, found in recognised.items():
        if not found.entry or names[id] in programs:
            continue
        file, text = by_name[found.found_as], _as_written(found.entry)
        is_whole = text == file.text
        is_same = is_whole and bool(found.entry.cells) == names[id].endswith(".ipynb")
        programs[names[id]] = PageFile(names[id], text, file.bytes if is_same else None, file.name)
        used |= {file.name} if is_whole else set()
        for name in (*(module.name for module in found.modules), *dict(found.data)):
            if companion := by_name.get(_beside(file.name, name)):
                companions[name] = replace(companion, name=name)
                used.add(companion.name)
    others = {name: file for name, file in by_name.items() if name not in used}
    return [
        *programs.values(),
        *(file for name, file in (companions | others).items() if name not in programs),
    ]


def _beside(file: str, name: str) -> str:
    return posixpath.join(posixpath.dirname(file), name)


def _recognised(files: Sequence[PageFile], problem_set: ProblemSet) -> dict[str, Submission]:
    """Returns the program that the grader would take for each exercise, where it is sure."""
    recognised = {}
    for id, found in Matching(problem_set, lay_out(files)).chosen.items():
        name, wanted = Path(found.found_as), problem_set.exercises[id].wanted
        is_anothers = has_wanted_name(name, problem_set.wanted) and not has_wanted_name(name, wanted)
        is_a_guess = any(note.code in _GUESSES for note in found.review)
        if found.entry and found.entry.text.strip() and not is_anothers and not is_a_guess:
            recognised[id] = found
    return recognised


def _in_cells(
    file: PageFile, recognised: dict[str, Submission], problem_set: ProblemSet
) -> dict[str, Submission]:
    """Of a notebook that holds several exercises, returns those that a cell answers no worse than the whole."""
    wanted = problem_set.wanted
    program = read_program(Files(lay_out([file]).parts, wanted.files[0]), file.name, wanted)
    if (
        not isinstance(program, Decoded)
        or not program.source.cells
        or has_wanted_name(Path(file.name), wanted)
    ):
        return {}
    cells = [_restored(cell) for cell in cell_texts(program.source)]
    parts = [PageFile(f"cell{at}.py", _with_what_it_needs(cell, cells[:at])) for at, cell in enumerate(cells)]
    by_cell = _recognised(parts, problem_set)
    as_whole = {id for id, found in recognised.items() if found.found_as == file.name}
    if as_whole and len(as_whole | set(by_cell)) == 1:
        return {}
    better = {}
    for id, found in by_cell.items():
        fit = problem_set.exercises[id].judge.fit
        if id not in recognised or (id in as_whole and fit(found).passed >= fit(recognised[id]).passed):
            better[id] = replace(found, found_as=file.name)
    return better


def _with_what_it_needs(cell: str, earlier: list[str]) -> str:
    """Returns the cell, after those that give a value to the names which it uses."""
    for other in reversed(earlier):
        tree, others_tree = parse(cell), parse(other)
        if isinstance(tree, ast.Module) and isinstance(others_tree, ast.Module):
            named = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
            if (named - given(tree) - set(vars(builtins))) & given(others_tree):
                cell = f"{other}\n\n{cell}"
    return cell + "\n"


def _as_written(source: SourceFile) -> str:
    """Returns the text to edit, which for a notebook is all its cells."""
    return "\n".join(map(_restored, cell_texts(source))) + "\n" if source.cells else source.text


def _restored(cell: str) -> str:
    """Returns a cell that was left out for a syntax error as code again, so that a check points at the error."""
    return re.sub(f"(?m)^{LEFT_OUT}", "", cell) if "(" in cell else cell
