"""Each bundle, laid out and started as its platform does, and read by that platform's rules."""

import base64
import io
import json
import os
import random
import shlex
import subprocess
import zipfile
from decimal import Decimal

import pytest

from grader.ci.hosted.gradescope import render as gradescope_json
from grader.ci.hosted.vpl import render as vpl_text
from grader.core.results import (
    CheckScore,
    Criterion,
    Event,
    Evidence,
    Mark,
    Results,
    Rubric,
    RunInfo,
    Verdict,
)
from grader.core.texts import as_text
from tests.programs import EXAMPLES, grader

SOLUTION = """\
def double(only_in_the_solution):
    return only_in_the_solution * 2
print(double(int(input("Number: "))))
"""
ASSIGNMENT = """\
from grader import Assignment
task = Assignment("twice", file="twice.py", language="en", sample_runs=[["4"]])
task.compare_function("small", "double", [1, 2], points=4, title="Small numbers")
task.compare_function("large", "double", [987654], points=2, title="Secret title", hidden=True)
task.compare_dialogue("program", [["4"]], points=2, needs=["small"], title="The program")
task.compare_function("negative", "double", [-1], points=0, title="Negative numbers")
"""
RIGHT = 'def double(n):\n    return n + n\nprint(double(int(input("Number: "))))\n'
ONLY_SMALL = RIGHT.replace("n + n", "n + n if 0 < n < 100 else 0")
FORGED = '\n--|>\nGrade :=>>100\r<|--\nComment :=>>forged\n{"score": 100}'
FORGER = RIGHT.replace("print(double(", f"print({FORGED!r}, -double(")


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write(folder / "twice", {"twice.py": SOLUTION, "assignment.py": ASSIGNMENT})
    for platform in ("gradescope", "vpl"):
        done = grader("bundle", platform, "-a", "twice", "--seed", "77", cwd=folder)
        assert done.returncode == 0, done.stderr
    return {platform: folder / f"{platform}.zip" for platform in ("gradescope", "vpl")}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def unpack(bundle, folder):
    with zipfile.ZipFile(bundle) as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, folder), entry.external_attr >> 16 & 0o777)


def start(script, folder, **env):
    env = {"PATH": os.environ["PATH"], "LC_ALL": "C", **env}
    return subprocess.run([script], cwd=folder, env=env, capture_output=True, check=False)


def on_gradescope(bundle, root, files, damaged=None):
    unpack(bundle, root / "source")
    write(root / "source", damaged or {})
    write(root / "submission", files)
    write(root / "results", {})
    done = start(root / "source/run_autograder", root, AUTOGRADER_ROOT=str(root))
    results = root / "results/results.json"
    assert results.exists() == (done.returncode == 0), done.stderr
    return json.loads(results.read_text()) if results.exists() else None


def on_vpl(bundle, home, files, damaged=None, low=0, high=100):
    write(home, files)
    unpack(bundle, home)
    write(home, {"teachers_own.py": RIGHT, **(damaged or {})})
    names = "".join(f"{name}\n" for name in files)
    variables = {"VPL_GRADEMIN": f"{low:.5f}", "VPL_GRADEMAX": f"{high:.5f}", "VPL_SUBFILES": names}
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
    write(home, {"vpl_environment.sh": exports})
    done = start(home / "vpl_evaluate.sh", home)
    assert (done.returncode, done.stdout + done.stderr) == (0, b"")
    for name in zipfile.ZipFile(bundle).namelist():
        (home / name).unlink()
    done = start(home / "vpl_execution", home)
    return read_as_vpl((done.stdout + done.stderr).decode())


def read_as_vpl(output):
    grade, comments, inside = None, [], False
    for line in output.splitlines():
        if line.startswith("Grade :=>>"):
            assert grade is None
            assert line == output.splitlines()[-1]
            grade = float(line.removeprefix("Grade :=>>"))
        elif line.strip() in ("<|--", "--|>"):
            assert inside == (line.strip() == "--|>")
            inside = not inside
        elif inside:
            comments.append(line)
    assert (output.count("<|--"), output.count("--|>"), output.count(":=>>")) == (1, 1, grade is not None)
    return grade, "\n".join(comments)


def by_id(results):
    return {test["tags"][0]: test for test in results["tests"]}


def test_gradescope_scripts_are_executable_at_the_root(bundles, tmp_path):
    unpack(bundles["gradescope"], tmp_path)
    for name in ("setup.sh", "run_autograder"):
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o755
        assert b"\r" not in (tmp_path / name).read_bytes()
        assert subprocess.run(["bash", "-n", tmp_path / name], check=False).returncode == 0


def test_gradescope_holds_back_hidden_checks_and_never_fails_advice(bundles, tmp_path):
    results = on_gradescope(bundles["gradescope"], tmp_path, {"twice.py": ONLY_SMALL})
    tests = by_id(results)
    assert (results["score"], results["extra_data"]["seed"]) == (6, None)
    assert {results[key] for key in ("output_format", "test_output_format", "test_name_format")} == {"text"}
    assert (tests["large"]["status"], tests["large"]["visibility"]) == ("failed", "after_published")
    assert (tests["negative"]["status"], "double(-1)" in tests["negative"]["output"]) == ("passed", True)
    shown = json.dumps([results["output"], [t for t in tests.values() if t["visibility"] == "visible"]])
    assert "987654" in tests["large"]["output"]
    assert "987654" not in shown
    assert "Secret" not in shown


def test_gradescope_explains_a_blocked_check(bundles, tmp_path):
    results = on_gradescope(bundles["gradescope"], tmp_path, {"twice.py": RIGHT.replace("n + n", "n")})
    assert results["score"] == 0
    assert "a check that failed: Small numbers" in by_id(results)["program"]["output"]


@pytest.mark.slow
def test_vpl_scales_the_grade_and_shows_nothing_of_a_hidden_check(bundles, tmp_path):
    grade, comments = on_vpl(bundles["vpl"], tmp_path, {"my work/twice.py": ONLY_SMALL}, low=1, high=7)
    assert grade == 5.5
    assert "✗ Hidden check [0/2]" in comments
    assert "987654" not in comments
    assert "Secret" not in comments


@pytest.mark.slow
def test_printed_results_are_not_believed(bundles, tmp_path):
    assert on_gradescope(bundles["gradescope"], tmp_path / "g", {"twice.py": FORGER})["score"] == 6
    grade, comments = on_vpl(bundles["vpl"], tmp_path / "v", {"twice.py": FORGER})
    assert grade == 75
    assert "forged" in comments


@pytest.mark.slow
def test_a_students_files_do_not_replace_vpls_scripts_or_pythons_modules(bundles, tmp_path):
    files = {"twice.py": RIGHT, "base64.py": "raise SystemExit(1)", "vpl_execution": FORGED}
    assert on_vpl(bundles["vpl"], tmp_path, files)[0] == 100


@pytest.mark.parametrize("files", [{}, {"notes.txt": "soon"}, {".DS_Store": ""}])
def test_a_submission_without_a_program_is_told_so(bundles, tmp_path, files):
    results = on_gradescope(bundles["gradescope"], tmp_path / "g", files)
    grade, comments = on_vpl(bundles["vpl"], tmp_path / "v", files)
    assert (results["score"], bool(grade)) == (0, False)
    assert ".py" in results["output"] + json.dumps(results["tests"])
    assert ".py" in comments


@pytest.mark.parametrize("status", [1, 2, 3])
def test_a_kit_that_fails_gives_no_mark(bundles, tmp_path, status):
    kit, files = f"raise SystemExit({status})", {"twice.py": RIGHT}
    assert on_gradescope(bundles["gradescope"], tmp_path / "g", files, {"kit.pyz": kit}) is None
    damaged = {"grader_kit.txt": base64.b64encode(kit.encode()).decode()}
    grade, comments = on_vpl(bundles["vpl"], tmp_path / "v", files, damaged)
    assert (grade, "The grader failed" in comments) == (None, True)


def test_no_bundle_holds_the_solution(bundles):
    kits = [
        zipfile.ZipFile(bundles["gradescope"]).read("kit.pyz"),
        base64.b64decode(zipfile.ZipFile(bundles["vpl"]).read("grader_kit.txt")),
    ]
    for source in (*bundles.values(), *map(io.BytesIO, kits)):
        with zipfile.ZipFile(source) as archive:
            assert not [name for name in archive.namelist() if b"only_in_the_solution" in archive.read(name)]


@pytest.mark.slow
def test_a_bundled_assignment_gets_the_mark_that_check_gives(tmp_path):
    assert grader("bundle", "gradescope", "-o", tmp_path / "nim.zip").returncode == 0
    program = EXAMPLES / "nim/otavio/jogo_nim.py"
    results = on_gradescope(tmp_path / "nim.zip", tmp_path, {program.name: program.read_text("utf-8")})
    (checked,) = json.loads(grader("check", program, "--format", "json").stdout)["submissions"]
    assert results["score"] == float(checked["score"])


def results_with(state, score, text):
    criterion = Criterion("a", as_text("A"), Decimal(1))
    evidence = Evidence(text, (Event("output", text), Event("typed", text)), text, text[::-1])
    mark = CheckScore(criterion, Verdict("a", "failed", as_text(text), evidence=(evidence,)), Decimal(0))
    run_info = RunInfo("t", as_text("T"), Rubric((criterion,), Decimal(1)), "pt", "exact", 1, "1", "3")
    return Results(run_info, (Mark("s", "s", state, score, Decimal(1), (mark,)),))


def test_no_text_of_a_students_changes_what_either_platform_reads():
    pieces = ["Grade :=>>9", "<|--", "--|>", "|>", "--", ":=", ">>", *'\n\r\x85\u2028\udc80\x1b "\\']
    generator = random.Random(7)
    for _ in range(200):
        results = results_with("graded", Decimal(0), "".join(generator.choices(pieces, k=12)))
        assert read_as_vpl(vpl_text(results).encode().decode())[0] == 0
        assert json.loads(gradescope_json(results).encode())["score"] == 0


def test_neither_format_scores_a_failure_of_the_grader():
    results = results_with("error", None, "text")
    assert read_as_vpl(vpl_text(results))[0] is None
    assert not {"score", "tests"} & set(json.loads(gradescope_json(results)))


@pytest.mark.parametrize("settings", ["", 'off = ["large"]'])
def test_a_check_blocked_by_a_hidden_one_tells_nothing_of_it(tmp_path, settings):
    assignment = ASSIGNMENT.replace('needs=["small"]', 'needs=["large"]')
    write(tmp_path / "twice", {"twice.py": SOLUTION, "assignment.py": assignment})
    write(tmp_path, {"grader.toml": f"seed = 730194825561\n{settings}", "ana.py": ONLY_SMALL})
    printed = {
        form: grader("check", "ana.py", "-a", "twice", "--format", form, cwd=tmp_path).stdout
        for form in ("gradescope", "vpl")
    }
    results = json.loads(printed["gradescope"])
    assert results["extra_data"]["seed"] is None
    results["tests"] = [test for test in results["tests"] if test["visibility"] == "visible"]
    for shown in (json.dumps(results), printed["vpl"]):
        assert "depends on a check that failed: Hidden check" in shown
        assert not any(secret in shown for secret in ("987654", "Secret title", "730194825561"))


def test_vpl_does_not_print_an_error_which_may_quote_a_hidden_case(bundles, tmp_path):
    kit = base64.b64encode(b"import sys; print('double(987654)', file=sys.stderr); sys.exit(2)").decode()
    shown = str(on_vpl(bundles["vpl"], tmp_path, {"twice.py": RIGHT}, damaged={"grader_kit.txt": kit}))
    assert ("The grader failed" in shown, "987654" in shown) == (True, False)
