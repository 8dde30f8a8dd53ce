import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.nim.beginner import computer
from tests.programs import EXAMPLES, grader

BY_CHANCE = {
    "dice": "import random\nreturn random.randint(1, min(n, m))",
    "clock": "import random, time\nrandom.seed(time.time())\nreturn random.randint(1, 99)",
    "entropy": "import random, secrets\nreturn random.Random().randint(1, 99) + secrets.randbelow(99)",
    "hashes": "return ord(list(set('abcdefgh'))[0])",
    "address": "print(object())\nreturn object",
}


def graded(folder, place, *flags, env=None):
    place.mkdir()
    assert grader("grade", folder, "--seed", 1, *flags, env=env, cwd=place).returncode == 0
    out = place / "report"
    document = json.loads((out / "results.json").read_text())
    for row in document["submissions"]:
        del row["seconds"]
    return document, {path.name: path.read_bytes() for path in [*out.rglob("*.html"), out / "grades.csv"]}


@pytest.mark.slow
def test_results_do_not_depend_on_the_run_the_jobs_or_the_locale(tmp_path):
    folder = tmp_path / "class"
    shutil.copytree(EXAMPLES / "nim/tiago", folder / "joão")
    for name, body in BY_CHANCE.items():
        (folder / f"{name}.py").write_text(computer(body), encoding="utf-8")
    first = graded(folder, tmp_path / "a", "--jobs", "1", env={"PYTHONHASHSEED": "1"})
    hostile = {
        "PYTHONHASHSEED": "2",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "TZ": "Asia/Tokyo",
    }
    assert graded(folder, tmp_path / "b", "--jobs", "3", env=hostile) == first
    assert graded(folder, tmp_path / "c", "--seed", "2")[0]["submissions"] != first[0]["submissions"]
    document = first[0]
    assert (document["seed"], set(document["versions"])) == (1, {"grader", "python"})
    digest = hashlib.sha256((folder / "address.py").read_bytes()).hexdigest()
    assert document["submissions"][0]["files"] == [{"name": "address.py", "sha256": digest}]


@pytest.mark.slow
def test_twenty_runs_under_load_agree(tmp_path):
    quiet = graded(EXAMPLES / "nim", tmp_path / "quiet")
    spin = "import time\nwhile time.process_time() < 900: pass"
    load = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(4 * os.cpu_count())]
    try:
        for run in range(20):
            assert graded(EXAMPLES / "nim", tmp_path / str(run), "--jobs", 4 + run % 5) == quiet
    finally:
        for process in load:
            process.kill()
            process.wait()
