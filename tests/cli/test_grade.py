import csv
import json
from decimal import Decimal

import pytest

from tests.programs import EXAMPLES, REFERENCE, grader, results_in


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ["nim", "nim-amigavel", "nim-palitos"])
def test_each_example_gets_exactly_its_expected_verdicts(tmp_path, assignment):
    done = grader("grade", EXAMPLES / assignment, "-a", assignment, "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    rows = results_in(tmp_path)
    expected = json.loads((EXAMPLES / assignment / "expected.json").read_text(encoding="utf-8"))[
        "submissions"
    ]
    assert rows.keys() == expected.keys()
    table = {row["id"]: row for row in csv.DictReader((tmp_path / "grades.csv").open(encoding="utf-8-sig"))}
    for id, row in rows.items():
        wanted = {
            check: status
            for status in ("failed", "blocked", "advice")
            for check in expected[id].get(status, ())
        }
        assert {c["id"]: c["status"] for c in row["checks"] if c["status"] != "passed"} == wanted, id
        earned = sum(Decimal(str(c["max_score"])) for c in row["checks"] if c["id"] not in wanted)
        assert Decimal(str(row["score"])) == Decimal(table[id]["score"]) == earned
        assert (tmp_path / row["page"]).is_file()


def write_class(folder, **programs):
    folder.mkdir(exist_ok=True)
    for name, content in programs.items():
        (folder / f"{name}.py").write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.slow
def test_broken_submissions_get_their_own_verdicts_and_the_batch_goes_on(tmp_path):
    folder = write_class(
        tmp_path / "class",
        good=REFERENCE,
        empty="",
        binary=bytes(range(256)),
        syntax="def partida(:\n",
        crash="1 / 0",
        exits="import os\nos._exit(0)",
        loops="while True: pass",
        floods="while True: print('a')",
    )
    (folder / "nobody").mkdir()
    assert grader("grade", folder, "-o", tmp_path / "out").returncode == 0
    rows = results_in(tmp_path / "out")
    assert (rows.pop("good")["score"], rows["nobody"]["state"], rows.pop("nobody")["score"]) == (
        10,
        "absent",
        None,
    )
    for row in rows.values():
        assert (row["state"], row["score"], row["needs_review"]) == ("graded", 0, True), row["id"]
        assert any(check["status"] == "failed" and check["message"] for check in row["checks"])
        assert (tmp_path / "out" / row["page"]).is_file()


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["missing"], "missing"),
        (["empty"], "empty"),
        (["class", "-a", "nin"], "did you mean nim"),
        (["class", "-o", "class/ana.py/out"], "Cannot write"),
        (["class", "-o", "site"], "did not write"),
    ],
)
def test_bad_input_gets_one_sentence_and_exit_2(tmp_path, args, says):
    write_class(tmp_path / "class", ana=REFERENCE)
    (tmp_path / "empty").mkdir()
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    done = grader("grade", *args, cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert says in done.stderr
    assert (tmp_path / "site/index.html").read_text() == "mine"


@pytest.mark.slow
def test_a_second_run_removes_its_own_stale_pages_and_nothing_else(tmp_path):
    folder, out = write_class(tmp_path / "class", ana="", bia=""), tmp_path / "out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    assert grader("grade", folder, "-o", out).returncode == 0
    (out / "students/mine.html").write_text("mine")
    (folder / "bia.py").unlink()
    assert grader("grade", folder, "-o", out, "--fresh", "--min-score", "5").returncode == 1
    assert sorted(path.name for path in (out / "students").iterdir()) == ["ana.html", "mine.html"]
    assert (out / "notes.txt").read_text() == "mine"
