"""Results built by hand, so that reports can be tested without running any program."""

import random
from dataclasses import replace
from decimal import Decimal

from grader.core.results import (
    CheckScore,
    Criterion,
    Event,
    Evidence,
    Location,
    Mark,
    Note,
    Results,
    Rubric,
    RunInfo,
    SourceFile,
    Verdict,
)
from grader.core.texts import Text
from grader.reports.html.overview import class_page
from grader.reports.html.student import student_page

RUBRIC = (
    Criterion("file.compiles", Text("O arquivo compila", "The file compiles"), Decimal(0)),
    Criterion("mean.value", Text("A média está certa", "The mean is right"), Decimal("5.5")),
    Criterion("mean.empty", Text("Uma lista vazia é tratada", "An empty list is handled"), Decimal("2.2")),
    Criterion("script.run", Text("O programa vai até o fim", "The program runs to its end"), Decimal(2)),
    Criterion("text.result", Text("O texto do resultado", "The wording of the result"), Decimal("0.3")),
    Criterion("input.text", Text("Letras não travam o programa", "Letters do not crash it"), Decimal(0)),
)
RUN_INFO = RunInfo(
    assignment="media",
    title=Text("Média das notas", "Mean of marks"),
    rubric=Rubric(RUBRIC, Decimal(10)),
    language="pt",
    wording="exact",
    seed=7,
    grader_version="0.1.0",
    python_version="3.11.4",
    limits=(("cpu_seconds", 0.5), ("output_bytes", 1048576)),
    replay_options=("-a", "media"),
)
SOURCE = SourceFile(
    "media.py",
    'def media(notas):\n    """A média."""\n    return sum(notas) / len(notas)  # e se for vazia?\n\n\n'
    'n = int(input("Quantas notas? "))\nprint("Media:", media([float(input()) for _ in range(n)]))\n',
    "ab" * 32,
)
DIALOGUE = (
    Event("output", "Bem-vindo!\nQuantas notas? "),
    Event("typed", "2"),
    Event("output", "Nota: "),
    Event("typed", "7"),
    Event("gap", ""),
    Event("grader", "media([7, 9]) → 8"),
    Event("output", "Media:  8\n"),
)
CRASH = Verdict(
    "mean.empty",
    "failed",
    Text("media([]) parou com ZeroDivisionError.", "media([]) stopped with ZeroDivisionError."),
    "divides-by-zero",
    Text("O programa divide por zero. Teste o divisor antes.", "The program divides by zero. Test first."),
    evidence=(Evidence("media([])", location=Location("media.py", 3, "    return sum(notas) / len(notas)")),),
)
BLOCKED = Verdict("script.run", "blocked", blocked_by="mean.empty")
WORDING = Verdict(
    "text.result",
    "failed",
    Text("Uma mensagem está diferente.", "One message differs."),
    "missing-accent",
    Text("Falta um acento.", "An accent is missing."),
    evidence=(Evidence("python media.py", DIALOGUE, "Média: 8", "Media:  8"),),
)
ADVICE = Verdict("input.text", "advice", Text("Digitar abc encerra o programa.", "Typing abc ends it."))
DOUBT = Note("two-entries", Text("Dois arquivos podem ser o principal.", "Two files could be the entry."))


def graded(name, *verdicts, rubric=RUBRIC, **changes):
    """A grade that passes every check for which it is given no verdict."""
    given = {verdict.id: verdict for verdict in verdicts}
    marks = []
    for check in rubric:
        verdict = given.get(check.id) or Verdict(check.id, "passed")
        marks.append(CheckScore(check, verdict, check.points if verdict.status == "passed" else Decimal(0)))
    key = name.split()[0].lower()
    grade = Mark(
        id=key,
        name=name,
        state="graded",
        score=sum(mark.score for mark in marks),
        max_score=sum(check.points for check in rubric),
        checks=tuple(marks),
        path=f"turma/{key}/media.py",
        hashes=((SOURCE.name, SOURCE.sha256),),
        page=f"{key}.html",
    )
    return replace(grade, **changes)


def unmarked(name, state, **changes):
    return graded(name, state=state, score=None, checks=(), path="", hashes=(), **changes)


def sample_class(language="pt"):
    note = Note("encoding", Text("Salve o arquivo em UTF-8.", "Save the file as UTF-8."))
    grades = (
        graded("Ana Lima"),
        graded("Érica Sá", WORDING),
        graded("João Conceição", CRASH, BLOCKED, WORDING, ADVICE, notes=(note,), review=(DOUBT,)),
        unmarked("Bruno Reis", "absent"),
        unmarked("Davi Luz", "error", error="Traceback:\n  worker.py\nOSError: the worker died"),
    )
    ignored = (("leia-me.pdf", Note("not-python", Text("Não é um programa.", "It is not a program."))),)
    return Results(replace(RUN_INFO, language=language), grades, ignored)


def large_class(students, checks=30, seed=1):
    chance = random.Random(seed)
    rubric = tuple(Criterion(f"part.check_{n}", Text(en=f"Check {n}"), Decimal(1)) for n in range(checks))
    faults = [Verdict(c.id, "failed", None, f"cause-{c.id}", Text(en=f"Why {c.id} fails.")) for c in rubric]
    grades = tuple(
        graded(
            f"S{number:05} Araújo",
            *chance.sample(faults, chance.randrange(checks // 2)),
            rubric=rubric,
            review=(DOUBT,) if number % 10 == 9 else (),
        )
        for number in range(students)
    )
    return Results(replace(RUN_INFO, rubric=Rubric(rubric, Decimal(checks)), language="en"), grades)


def write_pages(results, folder, sources=(SOURCE,)):
    """Lay the pages out as `grader grade` does, and give the class page's path."""
    (folder / "students").mkdir(parents=True, exist_ok=True)
    for grade in results.marks:
        page = student_page(grade, {"": sources if grade.checks else ()}, results.run_info)
        (folder / "students" / grade.page).write_text(page, encoding="utf-8")
    (folder / "index.html").write_text(class_page(results), encoding="utf-8")
    return folder / "index.html"
