from contextlib import closing

import pytest

from grader.core.limits import Limits
from grader.core.results import SourceFile, Submission
from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from grader.intake import open_handin, single_handin
from grader.runner.c.running import CRunner
from grader.runner.program import Program


@pytest.fixture(scope="session")
def program():
    """Compiles a text, with its other files by name."""
    with closing(CRunner(Limits(cpu_seconds=1), 1, None)) as runner:

        def compiled(text, others=None):
            modules = tuple(SourceFile(name, own, "", language="c") for name, own in (others or {}).items())
            executor = runner.executor(Submission(SourceFile("p.c", text, "", language="c"), modules=modules))
            return Program(executor, runner.limits)

        yield compiled


@pytest.fixture(scope="session")
def task(tmp_path_factory):
    """Writes an assignment, and gives a function that judges a program by it: a text, bytes, or files by name."""
    made = []

    def write(checks, solution, keywords="", files=None):
        folder = tmp_path_factory.mktemp("task")
        head = f'from grader import *\na = Assignment("t", file="p.c", limits={{"cpu_seconds": 1}}, {keywords})\n'
        for name, text in {"assignment.py": head + checks, "p.c": solution, **(files or {})}.items():
            if text is not None:
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(text, encoding="utf-8")
        made.append(exercise := Exercise(Settings(str(folder))))
        exercise.try_reference()

        def judge(handed):
            own = tmp_path_factory.mktemp("student")
            for name, content in (handed if isinstance(handed, dict) else {"p.c": handed}).items():
                (own / name).parent.mkdir(exist_ok=True)
                (own / name).write_bytes(content.encode() if isinstance(content, str) else content)
            return exercise.judge.judge(open_handin(single_handin(own, exercise.wanted), exercise.wanted))

        judge.folder = folder
        return judge

    yield write
    for exercise in made:
        exercise.judge.rest()
