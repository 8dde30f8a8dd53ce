"""Repaired files and replay commands, through the real commands."""

import json
import re

import pytest

from tests.intake.handing import write
from tests.lists.weekly import FACTORIAL, RIGHT, write_list
from tests.programs import grader, results_in

ASSIGNMENT = """
from grader import Assignment
a = Assignment("a", file="s.py", language="en")
a.compare_function("fixed", "f", [1])
a.compare_function("mixed", "f", lambda chance: [2, chance.randrange(100, 10**6)])
a.compare_function("drawn", "f", lambda chance: [chance.randrange(100, 10**6)])
a.compare_function("secret", "f", [3], hidden=True)
"""
MENDED = "from own import same\ndef f(x):\n    return same(x)\n"


def graded(folder, *flags):
    done = grader("grade", "class", "-j", 1, *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    rows = results_in(folder / "report")
    return {id: (row["score"], [note["code"] for note in row["review"]]) for id, row in rows.items()}


@pytest.mark.slow
def test_a_repaired_file_is_graded_among_the_students_own(tmp_path):
    entry = '[[override]]\nstudent = "{0}"\nfile = "{0}.py"\nreason = "A missing colon."\n'
    files = {
        "grader.toml": 'assignment = "a"\nscale = 100\n',
        "a/assignment.py": ASSIGNMENT,
        "a/s.py": "def f(x):\n    return x\n",
        "class/ana/ep/s.py": MENDED.replace(":", ""),
        "class/ana/ep/own.py": "def same(x):\n    return x\n",
        "class/bia/s.py": "def f(x):\n    return 0\n",
        "roster.csv": "id,name\nana,Ana\nbia,Bia\ncaio,Caio\n",
        "rui/overrides.toml": entry.format("ana") + entry.format("Caio"),
        "rui/ana.py": MENDED.replace("same(x)", "min(5, same(x))"),
        "rui/Caio.py": "def f(x):\n    return x\n",
    }
    write(tmp_path, files)
    flags = ("--overrides", "rui/overrides.toml", "--roster", "roster.csv")
    assert graded(tmp_path, *flags) == {"ana": (50, []), "bia": (0, []), "caio": (100, [])}
    ana, bia = ((tmp_path / f"report/students/{id}.html").read_text("utf-8") for id in ("ana", "bia"))
    assert re.findall(r"py kit\.pyz replay s\.py (\w+)", bia) == ["fixed", "mixed"]
    replays = json.loads((tmp_path / "report/results.json").read_text())["replays"]
    assert [one["command"].split()[:3] for one in replays if one["student"] == "bia"][:1] == [
        ["grader", "replay", "class/bia/s.py"]
    ]
    assert "kit.pyz" not in ana and "A missing colon." in ana and ">25 of 25<" in ana

    write(tmp_path, {"rui/ana.py": MENDED, "class/caio/s.py": "def f(x):\n    return 0\n"})
    assert graded(tmp_path, *flags) == {"ana": (100, []), "bia": (0, []), "caio": (100, ["stale-override"])}


@pytest.mark.slow
def test_one_exercise_of_a_list_is_repaired(tmp_path):
    write_list(tmp_path, "format = 1\n")
    write(tmp_path / "class/ana", {**RIGHT, "fatorial.py": FACTORIAL + "(\n"})
    write(tmp_path / "class/bia", RIGHT)
    entry = '[[override]]\nstudent = "ana"\nfile = "mended.py"\nexercise = "fatorial"\nreason = "A slip."\n'
    write(tmp_path, {"overrides.toml": entry, "mended.py": FACTORIAL})
    marks = graded(tmp_path, "-a", "lista")
    assert marks["ana"] == marks["bia"] and marks["ana"][0] > 0
