import shlex

import pytest

from tests.programs import grader, results_in


@pytest.mark.slow
def test_every_command_that_it_suggests_works(tmp_path):
    done = grader("new", 'my "week" 3', cwd=tmp_path)
    commands = [shlex.split(line)[1:] for line in done.stdout.splitlines() if line.startswith("  grader ")]
    runs = {command[0]: grader(*command, cwd=tmp_path) for command in commands}
    codes = {name: run.returncode for name, run in runs.items()}
    assert codes == {"check": 1, "verify": 0, "statement": 0, "grade": 0}, runs
    assert runs["verify"].stdout.endswith("passes these tests.\n")
    assert "lost its decimals" in runs["check"].stdout
    assert "Celsius: -10.0" in runs["statement"].stdout
    scores = {id: row["score"] for id, row in results_in(tmp_path / "report").items()}
    assert scores == {"right": 10, "whole_division": 0}


@pytest.mark.parametrize("target", ["week", "week/statement.md", "week/statement.md/below"])
def test_it_never_overwrites(tmp_path, target):
    (tmp_path / "week").mkdir()
    (tmp_path / "week/statement.md").write_text("mine")
    done = grader("new", target, cwd=tmp_path)
    assert done.returncode == 2
    assert "choose another" in done.stderr
    assert [file.read_text() for file in (tmp_path / "week").iterdir()] == ["mine"]
