"""A course of three graded lists, each from another kind of download, and a test that is still to come."""

import csv

from tests.intake.handing import write
from tests.programs import grader
from tests.term.course import DEADLINE, LATE, PROGRAMS, Course

COURSE = """title = "Intro"
roster = "turma.csv"

[groups.listas]  # weekly
assignments = ["lista1", "lista2", "lista3"]
weight = 40
drop_lowest = 1

[groups.provas]
assignments = ["prova"]
weight = 60
"""
ROSTER = """Nome;E-mail;Turma
Ana Lima;alima@example.edu;A
Bia Souza;bsouza@example.edu;B
Caio Reis;creis@example.edu;A
Davi Melo;dmelo@example.edu;=1+1
"""


def write_graded(folder):
    """Ana has 10, 10 and 6; Bia 5.4 for late work, 6 and nothing; Caio 0 and then nothing; Davi never hands in."""
    write(folder, {"course.toml": COURSE, "turma.csv": ROSTER})
    first = Course(folder / "lista1", DEADLINE)
    first.hand_in("1", 10)
    first.hand_in("2", 6, LATE)
    first.hand_in("3", 0)
    first.grade(first.download("all.zip"), first.sheet())
    second = Course(folder / "lista2", "scale = 100\n")
    second.write({"class/alima/dobro.py": PROGRAMS[10], "class/bsouza/dobro.py": PROGRAMS[6]})
    second.grade("class")
    third = Course(folder / "lista3")
    third.write({"class/limaana_4521_99001_dobro.py": PROGRAMS[6]})
    third.grade("class")
    return folder


def term(folder, *arguments):
    """Returns what it printed, on one line, and the rows of term.csv by first name."""
    done = grader("term", *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split()), rows_in(folder)


def rows_in(folder):
    with (folder / "term/term.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"].split()[0]: row for row in csv.DictReader(file)}
