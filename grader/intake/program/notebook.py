"""A Jupyter notebook as one Python text, in which each line keeps its place.

IPython's own commands become comments, and so does a cell that does not compile, which in Jupyter fails alone.
"""

from __future__ import annotations

import json
import posixpath
import re
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from textwrap import dedent

from grader.core.results import SourceFile
from grader.core.texts.decoding import with_plain_line_ends
from grader.core.texts.parsing import error_in, newer_syntax
from grader.languages.python.syntax import LEFT_OUT, imports, nodes

_MOST_COMMANDS = 100  # in one cell
# Other cell magics are not followed by Python.
_RUNS_ITS_CELL = {"time", "capture", "prun", "python", "python3"}
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\S+)(.*)\n?")
_PROMPT = re.compile(r"(?m)^(>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)( |$)")
_TIMED = re.compile(r"([ \t]*(?:[^=#%]+= *)?)%(?:time|prun) +(?=[^\s-])")
_ASSIGNED = re.compile(r"([ \t]*[\w.,\[\]'\" ]+= *)((?:!|%[a-z]).*)")
_COMMAND = re.compile(r"([ \t]*)((?:%%? ?[a-zA-Z]|[!?]|(?:pip3?|conda) +\w|[\w.*\[\]]+\?+\s*$).*)")
# Alone in a cell, a magic needs no percent sign.
_BARE_MAGIC = re.compile(
    r"\s*(?:(?:ls|pwd|whos?|clear|cd)|(?:ls|cd|cat|mkdir|rm|cp|mv|run|matplotlib) +[-\w/.~\"'].*)\s*"
)
_UNUSUAL = re.compile(r"\bawait\b|^\s*([%!?/]|>>>|async )")  # IPython may accept it
_RUN = re.compile(r"(?m)^[ \t]*(?:%?run|! *python3?) +(?:-\w +)*(\S+)")


@dataclass(frozen=True)
class Notebook:
    text: str
    cells: tuple[int, ...]  # the line at which each code cell starts
    written: dict[str, str]  # the files that it makes with %%writefile


@dataclass(frozen=True)
class BadCell:
    text: str
    line: int  # in the whole notebook, at which Python stops
    kind: str
    message: str
    may_run_elsewhere: bool


def code_cells(text: str) -> list[str] | None:
    """Returns None if it is no notebook of format 4."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        "".join(cells).encode()  # JSON can spell half a character
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return [with_plain_line_ends(cell).removesuffix("\n") for cell in cells]


def as_program(cells: list[str], wanted: tuple[str, ...]) -> Notebook:
    """A file that it writes stays among its cells if the notebook runs it, or if it is the one asked for."""
    texts = [_as_python(cell) for cell in cells]
    imported = {dotted.partition(".")[0] + ".py" for text in texts for _, dotted in imports(nodes(text))}
    run = {_plain_name(name) for cell in cells for name in _RUN.findall(cell)}
    written = {}
    for name, parts in _written(cells).items():
        written[name] = "".join(body + "\n" for body in parts.values())
        for index, body in parts.items():
            heading = "\n".join(texts[index].split("\n")[: cells[index].count("\n") - body.count("\n")])
            if name in run or (name in wanted and name not in imported):
                texts[index] = f"{heading}\n{body}"
            elif name in wanted:
                texts[index] = f"from {name.removesuffix('.py')} import *  {texts[index]}"
    sound = [text for text in texts if error_in(text) is None]
    # With no other code, the error is the whole program's.
    if any(re.search(r"(?m)^\s*(?!import |from )[^#\s]", text) for text in sound):
        texts = [text if text in sound else _commented(text, LEFT_OUT) for text in texts]
    starts = accumulate((text.count("\n") + 1 for text in texts), initial=1)
    return Notebook("\n".join(texts) + "\n", tuple(starts)[:-1], written)


def cell_texts(source: SourceFile) -> list[str]:
    """Returns the code of each cell, and nothing for a file that is no notebook."""
    lines = source.text.split("\n")
    return ["\n".join(lines[start - 1 : end - 1]) for start, end in pairwise((*source.cells, len(lines)))]


def without_newer_cells(source: SourceFile) -> SourceFile:
    """Leaves out the cells in a newer Python's syntax too, so that this one can run the others."""
    lines = source.text.split("\n")
    for start, following in pairwise((*source.cells, len(lines))):
        if newer_syntax(cell := "\n".join(lines[start - 1 : following - 1])):
            lines[start - 1 : following - 1] = _commented(cell, LEFT_OUT).split("\n")
    return replace(source, text="\n".join(lines))


def bad_cells(source: SourceFile) -> list[BadCell]:
    """Returns the cells that were left out."""
    lines, found = source.text.split("\n"), []
    for start, following in pairwise((*source.cells, len(lines))):
        cell = lines[start - 1 : following - 1]
        if not cell or not all(line.startswith(LEFT_OUT) for line in cell):
            continue
        text = "\n".join(line.removeprefix(LEFT_OUT) for line in cell)
        if error := error_in(text) or error_in(text, is_for_this_python=True):
            line = min(getattr(error, "lineno", None) or 1, len(cell))
            message = getattr(error, "msg", str(error))
            is_unusual = bool(_UNUSUAL.search(text.split("\n")[line - 1]))
            found.append(BadCell(text, start + line - 1, type(error).__name__, message, is_unusual))
    return found


def without_commands(text: str) -> str:
    """Only a line at which Python stops can be one of IPython's, so text and long formulas are left alone."""
    lines = text.split("\n")
    for _ in range(_MOST_COMMANDS):
        number = (getattr(error_in("\n".join(lines)), "lineno", None) or 0) - 1
        if not 0 <= number < len(lines):
            break
        line = lines[number]
        if timed := _TIMED.match(line):
            lines[number] = timed[1] + line[timed.end() :]
            continue
        if assigned := _ASSIGNED.match(line):
            lines[number] = f"{assigned[1]}[]  # {assigned[2]}"
        elif command := _COMMAND.match(line):
            lines[number] = f"{command[1]}pass  # {command[2]}" if command[1] else f"# {command[2]}"
        else:
            break
        while lines[number].endswith("\\") and number + 1 < len(lines):
            number += 1
            lines[number] = "# " + lines[number]
    return "\n".join(lines)


def _as_python(cell: str) -> str:
    magic = _CELL_MAGIC.match(cell)
    if (magic and magic[1] not in _RUNS_ITS_CELL) or _BARE_MAGIC.fullmatch(cell):
        return _commented(cell, "# ")
    if error_in(cell) is None:
        return cell
    heading = magic[0] if magic else ""
    body = dedent(cell.removeprefix(heading))
    if _PROMPT.match(body.lstrip("\n")):
        body = _PROMPT.sub("", body)
    return re.sub(r"(?m)^(?=.)", "# ", heading) + without_commands(body)


def _written(cells: list[str]) -> dict[str, dict[int, str]]:
    """Returns, for each file, the cells that make up its last version, by their index."""
    files: dict[str, dict[int, str]] = {}
    for index, cell in enumerate(cells):
        magic = _CELL_MAGIC.match(cell)
        if not magic or magic[1] not in ("writefile", "file") or not magic[0].endswith("\n"):
            continue
        given, appends = re.subn(r"\s(-a|--append)\b", "", magic[2])
        name = _plain_name(given)
        if re.fullmatch(r"(\w[\w .-]{0,99}/){0,3}\w[\w -]{0,99}(\.\w{1,9})+", name):
            files[name] = (files.get(name, {}) if appends else {}) | {index: cell[magic.end() :]}
    return files


def _plain_name(given: str) -> str:
    """Returns the name within the program's folder, whichever folder of Colab's it was in."""
    name = posixpath.normpath(given.strip().strip("\"'"))
    return posixpath.basename(name) if name.startswith("/") else name


def _commented(text: str, mark: str) -> str:
    return "\n".join(mark + line for line in text.split("\n"))
