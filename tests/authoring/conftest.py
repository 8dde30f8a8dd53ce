import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import submission


@pytest.fixture
def judged(tmp_path):
    def judge(checks, solution, source, keywords="", **settings):
        head = f"from grader import *\na = Assignment('a', file='s.py', language='en', {keywords})\n"
        (tmp_path / "assignment.py").write_text(head + checks)
        (tmp_path / "s.py").write_text(solution)
        with Exercise(Settings(str(tmp_path), **settings)).judge as made:
            made.try_reference()
            return made.judge(submission(source, "s.py"))

    return judge
