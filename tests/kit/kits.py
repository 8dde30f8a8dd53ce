"""Building a kit, and holding its verdicts to the examples' expected ones."""

import json
import subprocess
import sys

from tests.programs import EXAMPLES, grader

ASSIGNMENTS = sorted(path.parent.name for path in EXAMPLES.glob("*/expected.json"))
ASSIGNMENTS.remove("lista-c")  # a kit has no compiler
BARE_PYTHON = [sys._base_executable, "-I", "-S"]


def built(folder, *flags):
    done = grader("kit", *flags, "-o", folder / "kit.pyz")
    assert done.returncode == 0, done.stderr
    return folder / "kit.pyz"


def run_kit(kit, *args, python=BARE_PYTHON, env=None, **options):
    """With no installed package in sight, and an empty environment."""
    return subprocess.run([*python, kit, *args], capture_output=True, env=env or {}, **options)


def verdicts(row):
    """Of the exercises that were handed in."""
    missing = tuple(f"{one['id']}." for one in row["exercises"] if not one["handed_in"])
    checks = [check for check in row["checks"] if not check["id"].startswith(missing)]
    return {check["id"]: check["status"] for check in checks if check["status"] != "passed"}


def examples(assignment):
    """Each example's path and the verdicts expected of it."""
    folder = EXAMPLES / assignment
    for id, row in json.loads((folder / "expected.json").read_text(encoding="utf-8"))["submissions"].items():
        path = folder / id if (folder / id).is_dir() else folder / f"{id}.py"
        yield (
            path,
            {check: status for status in ("failed", "blocked", "advice") for check in row.get(status, ())},
        )


def kit_row(kit, path, **options):
    done = run_kit(kit, path, "--format", "json", **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["submissions"][0]
