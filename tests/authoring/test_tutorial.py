"""The two pages for authors, run as they are written."""

import json
import re
import shlex

import grader as api
from tests.programs import ROOT, grader

TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs/assignments.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`(\S+)`:\n\n```python\n(.*?)```", TUTORIAL, re.M | re.S))


def test_the_tutorial_runs_as_written(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    sessions = "".join(re.findall(r"```console\n(.*?)```", TUTORIAL, re.S))
    steps = [step.partition("\n") for step in re.split(r"^\$ ", sessions, flags=re.M)[1:]]
    assert len(steps) == 3
    for command, _, shown in steps:
        program, *args = shlex.split(command)
        if program == "cat":
            output = (tmp_path / args[0]).read_text(encoding="utf-8-sig")
        else:
            done = grader(*args, cwd=tmp_path, env={"COLUMNS": "100", "PYTHONUTF8": "1"})
            assert done.returncode in (0, 1), done.stderr
            output = done.stdout
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, output, re.S), output


def test_the_tutorial_has_at_most_15_lines_of_checks():
    assert len(FILES["marks/assignment.py"].splitlines()) <= 15


def test_the_reference_covers_every_public_name():
    assert [name for name in api.__all__ if not re.search(rf"`{name}[`(]", REFERENCE)] == []


def test_the_examples_of_the_reference_grade_programs(tmp_path):
    solution, *checks = re.findall(r"```python\n(.*?)```", REFERENCE, re.S)
    (tmp_path / "shop.py").write_text(solution)
    (tmp_path / "assignment.py").write_text("\n".join(checks))
    programs = {
        "right": solution,
        "dear": solution.replace("2.0 if", "2.5 if"),
        "misnamed": solution.replace("price", "prices"),
    }
    (tmp_path / "class").mkdir()
    for name, text in programs.items():
        (tmp_path / f"class/{name}.py").write_text(text)
    done = grader("grade", "class", "-a", ".", "-j", 1, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = json.loads((tmp_path / "report/results.json").read_text())["submissions"]
    assert {row["id"]: row["score"] for row in rows} == {"right": 10, "dear": 4, "misnamed": 2}
    assert "no-discount" in json.dumps(rows)
