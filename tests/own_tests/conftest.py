from textwrap import dedent

import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import submission


@pytest.fixture
def course(tmp_path):
    """Writes an assignment whose students hand in fila.py, and gives its course."""
    courses = []

    def make(checks, files, options=""):
        folder = tmp_path / f"task{len(courses)}"
        header = "from grader import Assignment\n"
        header += f'task = Assignment("t", file="fila.py", limits={{"cpu_seconds": 0.3}}, {options})\n'
        for name, content in {"assignment.py": header + checks, **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        courses.append(Exercise(Settings(str(folder))))
        courses[-1].try_reference()
        return courses[-1]

    yield make
    for made in courses:
        made.judge.rest()


@pytest.fixture
def verdict():
    def of(course, source, name="Fila (1).py", id="t", **modules):
        judgement = course.judge.judge(submission(dedent(source), name, **modules))
        assert judgement.error is None
        return next(verdict for verdict in judgement.verdicts if verdict.id == id)

    return of
