"""Times what a teacher does again and again: a regrade, opening the desk, a decision, and a longer list."""

from __future__ import annotations

import csv
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from bench.classes import write_class
from bench.measuring import measure
from tests.web.running import Desk

_GRADE = [sys.executable, "-m", "grader", "grade"]
_SETTINGS = '[by_hand.style]\ntitle = "Style"\npoints = 2\n'
_MARKED = '[[override]]\nstudent = "{0}"\ncheck = "style"\nscore = 1\nreason = "Fair names."\n\n'
_COMMENTED = '[[override]]\nstudent = "{0}"\ncomment = "Give this a name."\nline = 1\n\n'
_HEADER = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments"
_EXERCISE = """from grader import Assignment
task = Assignment("ex{0}", file="ex{0}.py")
task.compare_function("value", "times{0}", [1, 2, 7], points=2)
task.compare_answers("printed", [[3], [4]])
"""
_PROGRAM = "def times{0}(n):\n    return {1} * n\n\n\nprint(times{0}(int(input('n: '))))  # {2}\n"
_REPEATS = 5


@click.command()
@click.argument("size", default=500)
@click.option("--keep", type=click.Path(path_type=Path), help="Work in this folder, and reuse a class there.")
def main(size: int, keep: Path | None) -> None:
    """A class of SIZE with a worksheet, each of whom already has a mark and a comment in the overrides file."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary, "course")
        if not folder.exists():
            _write_course(folder, size)
        command = ([*_GRADE, "class", "--worksheet", "sheet.csv"], folder)
        measure(command)
        regrades = [measure(command).wall for _ in range(_REPEATS)]
        print(f"A regrade of {size} with nothing changed: {median(regrades):.2f} s")
        _time_the_desk(folder)
        _time_lists(Path(temporary))


def _write_course(folder: Path, size: int) -> None:
    ids = [student.name for student in write_class(folder / "class", size)]
    (folder / "grader.toml").write_text(_SETTINGS)
    (folder / "overrides.toml").write_text("".join((_MARKED + _COMMENTED).format(id) for id in ids))
    with (folder / "sheet.csv").open("w", newline="") as file:
        rows = [[f"Participant {number}", id, "", "12.00", "-", ""] for number, id in enumerate(ids, 1)]
        csv.writer(file).writerows([_HEADER.split(","), *rows])


def _time_the_desk(folder: Path) -> None:
    openings, decisions = [], []
    for _ in range(_REPEATS):
        started = time.perf_counter()
        with Desk(folder, "--lang", "en") as desk:  # which fetches the class's page
            openings.append(time.perf_counter() - started)
            assert "Start with the first" in desk.get("/")
    typed = shutil.copy(folder / "overrides.toml", folder / "typed")
    with Desk(folder, "--lang", "en") as desk:
        for id in sorted(student.name for student in (folder / "class").iterdir())[:40]:
            form = {"kind": "check", "check": "style", "score": "1.75", "seen": desk.seen(id)}
            started = time.perf_counter()
            status, page = desk.request(f"/student/{id}/decide", form)
            decisions.append(1000 * (time.perf_counter() - started))
            assert status == 200 and "Style: 1.75" in page
    shutil.move(typed, folder / "overrides.toml")
    print(f"The desk opens in {median(openings):.2f} s")
    print(f"A decision takes {median(decisions):.0f} ms, at most {max(decisions):.0f}")


def _time_lists(root: Path) -> None:
    """Twenty students, each with one exercise in five wrong."""
    times = {}
    for length in (3, 30):
        folder = root / f"list-{length}"
        for number in range(1, length + 1):
            files = {f"list/ex{number}/assignment.py": _EXERCISE.format(number)}
            files[f"list/ex{number}/ex{number}.py"] = _PROGRAM.format(number, number, "")
            for student in range(20):
                factor = number + ((number + student) % 5 == 0)
                files[f"class/s{student}/ex{number}.py"] = _PROGRAM.format(number, factor, student)
            for name, text in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
        times[length] = measure(([*_GRADE, "class", "-a", "list"], folder)).wall
    print(
        f"A list of 3 takes {times[3]:.1f} s, and one of 30 {times[30]:.1f} s: {times[30] / times[3]:.1f} times"
    )


if __name__ == "__main__":
    main()
