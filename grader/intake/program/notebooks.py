"""A Jupyter or Colab notebook as one program: its code cells, in order."""

from __future__ import annotations

import json
import re
from textwrap import dedent

from grader.core.texts.decoding import with_plain_line_ends
from grader.intake.program.syntax import parses

MOST_BYTES = 20_000_000  # of the file, which is mostly pictures; the code has the usual limit

_RUNS_ITS_CELL = ("%%time", "%%capture", "%%prun")  # other cell magics are not followed by Python
_TIMED = re.compile(r"(?m)^([ \t]*)%time +(?=\w)")
_COMMAND = re.compile(
    r"(?m)^([ \t]*)((?:%%?[a-z]|[!?][ !?]*[\w./]|\w+ *= *[%!]|pip3? install |[\w.]+\?+$).*)"
)


def code_of(text: str) -> tuple[str, tuple[int, ...]] | None:
    """The code, and the line at which each cell starts. None if it is no notebook of format 4."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        "".join(cells).encode()  # JSON can spell half a character
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    lines: list[str] = []
    starts = []
    for cell in cells:
        starts.append(len(lines) + 1)
        lines += _as_python(with_plain_line_ends(cell)).removesuffix("\n").split("\n")
    return "\n".join(lines) + "\n", tuple(starts)


def _as_python(cell: str) -> str:
    """IPython's own commands become comments. Each line keeps its place."""
    if parses(cell):
        return cell
    if cell.lstrip().startswith("%%") and not cell.lstrip().startswith(_RUNS_ITS_CELL):
        return re.sub(r"(?m)^(?=.)", "# ", cell)
    return _COMMAND.sub(_comment, _TIMED.sub(r"\1", dedent(cell)))


def _comment(command: re.Match[str]) -> str:
    indentation, text = command.groups()
    return f"{indentation}pass  # {text}" if indentation else f"# {text}"
