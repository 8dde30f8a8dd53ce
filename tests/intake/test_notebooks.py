import json

import pytest

from tests.programs import grader, results_in

FUNCTION = "def f(x):\n    y = 6 // x\n    return y\n"


def notebook(*cells):
    listed = [{"cell_type": "markdown", "source": ["# Lista 1\n", "print(isto não é código)"]}]
    picture = [{"output_type": "display_data", "data": {"image/png": "A" * 300_000}}]
    for index, cell in enumerate(cells):
        source = cell.splitlines(keepends=True) if index % 2 else cell  # the format allows both
        listed.append({"cell_type": "code", "source": source, "outputs": picture})
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": listed}, ensure_ascii=False)


COMMANDS = ("!pip install x\n%matplotlib inline\nprint?", "%%bash\nls -l |", "")
RIGHT = "%%time\ndef f(x):\n    return (6 // x if x else 0\n        % 5)"
CLASS = {
    "right/s.ipynb": notebook(*COMMANDS, RIGHT, "  display('é', f(int(input())))").encode(),
    "renamed/s.py": notebook(RIGHT, "print(f(int(input())))").encode("utf-16"),
    "crash/Untitled0.ipynb": notebook(*COMMANDS, FUNCTION, "print(f(int(input())))").encode("utf-8-sig"),
    "syntax/s.ipynb": notebook("import math", "x = 1\nif x:\nprint(x)").encode(),
    "exported/s.ipynb": notebook(FUNCTION).encode(),
    "exported/s.py": b"def f(x): return x and 6 // x\nprint(f(int(input())))",
    "damaged/s.ipynb": notebook(FUNCTION).encode()[:-9],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    checks = "from grader import *\na = Assignment('a', file='s.py')\na.compare_function('f', 'f', [0, 2])\n"
    files = {f"class/{name}": content for name, content in CLASS.items()}
    files |= {
        "a/s.py": CLASS["exported/s.py"],
        "a/assignment.py": f"{checks}a.compare_answers('p', [[2], [3]])".encode(),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    assert grader("grade", "class", "-a", "a", cwd=folder).returncode == 0
    return folder


def test_a_notebook_is_graded_as_its_code_cells(folder):
    rows = results_in(folder / "report")
    marks = {id: (row["score"], [note["code"] for note in row["review"]]) for id, row in rows.items()}
    assert marks == {
        "right": (2, []),
        "renamed": (2, []),
        "exported": (2, []),
        "crash": (1, []),
        "syntax": (0, ["much-blocked"]),
        "damaged": (0, ["notebook"]),
    }
    assert rows["right"]["notes"] == []


@pytest.mark.parametrize(("id", "check", "cell", "line"), [("crash", 1, 4, 2), ("syntax", 0, 2, 3)])
def test_feedback_is_by_cell_and_line(folder, id, check, cell, line):
    failed = results_in(folder / "report")[id]["checks"][check]
    assert (failed["evidence"][0]["cell"], failed["evidence"][0]["line"]) == (cell, line)
    assert (
        f"linha {line} da célula de código {cell}" in failed["message"] and "on line" not in failed["message"]
    )
    assert f"linha {line} da célula de código {cell}</a>" in (
        folder / f"report/students/{id}.html"
    ).read_text("utf-8")
