"""The example classes and Moodle's own downloads keep their marks and their upload files.

After a change that is meant to move one, run `python -m tests.test_frozen` and read the diff of `frozen/`.
"""

import json
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.importers import php_rows
from tests.programs import EXAMPLES, ROOT, grader

FROZEN, SERVED, SAMPLE = ROOT / "tests/frozen", ROOT / "tests/moodle-4.3", EXAMPLES / "sample-class"


def commands():
    """The arguments of `grade` for each class, by its name."""
    found = {}
    for name in ("nim", "nim-amigavel", "nim-palitos", "lista-exemplo"):
        found[name] = [EXAMPLES / name, "-a", name]
    sheet, roster = SAMPLE / "Notas.csv", SAMPLE / "turma.csv"
    found["sample-class"] = [SAMPLE / "envios.zip", "--worksheet", sheet, "--roster", roster]
    for folder in sorted(SERVED.iterdir()):
        flags = ["--worksheet", folder / "worksheet-from-moodle.csv", "--replace-marks"]
        if (folder / "grader.toml").exists():
            flags += ["--config", folder / "grader.toml"]
        found[f"moodle-{folder.name}"] = [folder / "download.zip", *flags]
    return found


def student_lines(row):
    yield f"{row['name']}: {row['state']}, {row['score']} of {row['max_score']}"
    for kind in ("review", "notes"):
        for note in row[kind]:
            yield f"  {kind}: {note['code']}"
    for step in row["adjustments"]:
        yield f"  {step['kind']}: {step['before']} to {step['after']}"
    for check in row["checks"]:
        if check["status"] != "passed":
            yield f"  {check['id']}: {check['status']}, {check['score']}, {check['diagnosis']}"


def upload_lines(report):
    header, *rows = php_rows((report / "worksheet.csv").read_text(encoding="utf-8-sig"))
    column = header.index("Nota" if "Nota" in header else "Grade")
    for row in rows:
        yield f"worksheet.csv: {row[0]}: {row[column] or 'no mark'}"
    with zipfile.ZipFile(report / "feedback.zip") as pages:
        for name in pages.namelist():
            yield f"feedback.zip: {name}"


def outputs(name, folder):
    """Every mark, lost check, doubt and uploaded row, as lines of text."""
    done = grader("grade", *commands()[name], "--seed", 1, "-j", 1, cwd=folder)
    assert done.returncode == 0, done.stderr
    results = json.loads((folder / "report/results.json").read_text())
    students = sorted(list(student_lines(row)) for row in results["submissions"])
    lines = [line for student in students for line in student]
    if (folder / "report/worksheet.csv").exists():
        lines += upload_lines(folder / "report")
    return "\n".join(lines) + "\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", commands())
def test_the_class_gets_its_frozen_marks(name, tmp_path):
    assert outputs(name, tmp_path) == (FROZEN / f"{name}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in commands():
        with tempfile.TemporaryDirectory() as scratch:
            (FROZEN / f"{name}.txt").write_text(outputs(name, Path(scratch)), encoding="utf-8")
