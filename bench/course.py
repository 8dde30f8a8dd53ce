"""Times the opening of a term: `grader term`, the desk's first page, and the page in a browser."""

from __future__ import annotations

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import sync_playwright

from bench.measuring import measure
from tests.intake.handing import write
from tests.web.running import Desk

_GRADER = [sys.executable, "-m", "grader"]
_FIRST = "Ana Bia Caio Davi Eva Fábio Gil Heitor Íris João Lia Mauro Nina Otávio Paula Rui Sara Téo Vera Zeca"
_LAST = "Alves Braga Costa Dias Farias Gomes Leão Lima Luz Melo Moura Nunes Pires Prado Reis Rocha Sá Souza"
_ASSIGNMENT = """from grader import Assignment
task = Assignment("dobro", file="dobro.py")
task.compare_function("small", "dobro", [1, 2], points=6)
task.compare_function("large", "dobro", [9], points=4)
"""
_BODIES = ["return 2 * n"] * 5 + ["return min(2 * n, 5)", "print(2 * n)", "return n + 'n'"]
# Each platform calls a student's folder something else.
_FOLDERS = ("{name}_{number}_assignsubmission_file", "u{number}", "2026{number:04}")
_REPEATS = 5


@click.command()
@click.argument("students", default=500)
@click.argument("assignments", default=15)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Work in this folder, and reuse a course there."
)
def main(students: int, assignments: int, keep: Path | None) -> None:
    """A course of so many STUDENTS and ASSIGNMENTS. Most are copies of three, with one more attempt."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = (keep or Path(temporary, "course")).resolve()
        if not folder.exists():
            _write_course(folder, students, assignments)
        runs = [measure(([*_GRADER, "term"], folder)).wall for _ in range(_REPEATS)]
        print(f"grader term, with {students} students and {assignments} assignments: {median(runs):.2f} s")
        openings = []
        for _ in range(_REPEATS):
            started = time.perf_counter()
            with Desk(folder) as desk:  # which fetches the term's page
                openings.append(time.perf_counter() - started)
                assert f'id="row-{students}"' in desk.get("/")
        print(f"The desk opens on it in {median(openings):.2f} s")
        print(f"Chromium shows the page in {median(_loadings(folder / 'term/index.html')):.2f} s")


def _write_course(folder: Path, students: int, assignments: int) -> None:
    chance, last = random.Random(1), _LAST.split()
    names = [
        f"{first} {one} {other}" for first in _FIRST.split() for one in last for other in last if one < other
    ]
    people = list(enumerate(chance.sample(names, students), 1))
    rows = [f"{name},u{number}@example.edu,2026{number:04},{'ABCD'[number % 4]}\n" for number, name in people]
    weeks = [f"lista{week}" for week in range(1, assignments + 1)]
    course = f'roster = "turma.csv"\n[groups.listas]\nassignments = {weeks}\ndrop_lowest = 2\n'
    write(folder, {"turma.csv": "Nome,E-mail,Matrícula,Turma\n" + "".join(rows), "course.toml": course})
    for index, week in enumerate(weeks):
        if index >= len(_FOLDERS):
            shutil.copytree(folder / weeks[index % len(_FOLDERS)], folder / week)
            write(folder / week, {f"late/u{index}/dobro.py": f"def dobro(n):\n    {_BODIES[0]}\n"})
            measure(([*_GRADER, "grade", "late"], folder / week))
            continue
        files = {"dobro/assignment.py": _ASSIGNMENT, "dobro/dobro.py": f"def dobro(n):\n    {_BODIES[0]}\n"}
        for number, name in chance.sample(people, students * 9 // 10):
            own = _FOLDERS[index].format(name=name, number=number)
            files[f"class/{own}/dobro.py"] = f"def dobro(n):\n    {chance.choice(_BODIES)}  # {number}\n"
        write(folder / week, files)
        measure(([*_GRADER, "grade", "class", "-a", "dobro", "--no-missing-cases"], folder / week))


def _loadings(file: Path) -> list[float]:
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(_REPEATS):
            page, started = browser.new_page(), time.perf_counter()
            page.goto(file.as_uri())
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            times.append(time.perf_counter() - started)
            page.close()
    return times


if __name__ == "__main__":
    main()
