"""Ordinary ways to write hidden checks. 770077 is the hidden case, and no byte of a kit may spell it."""

# ruff: noqa: E501

import io
import json
import shutil
import zipfile

import pytest

from grader.checks.assignment.loader import load_assignment
from grader.core.errors import AssignmentError
from grader.core.settings import Settings
from grader.grading.problem_set import ProblemSet
from grader.kit import building
from grader.kit.contents import opened_kit
from tests.programs import ROOT, grader, submission

START = """\
import json
from pathlib import Path
from grader import *
HERE = Path(__file__).parent
a = Assignment("task", file="h.py", language="en")
"""
SOLUTION = "def double(n):\n    return 2 * n\nprint(double(int(input())))\n"
OPEN = 'a.compare_function("open", "double", [1, 2])\n'
HIDDEN = 'a.compare_function("hid", "double", S, hidden=True)\n'
OWN = """\
@a.check("open")
def own(student):
    "Doubles"
    for case in CASES:
        if student.call("double", case).value != 2 * case:
            raise Failure("Wrong.")
"""
JSON = {"cases.json": '{"open": [1, 2],\n "hid": [770077]}'}

HIDDEN_FILE = 'from assignment import a\na.compare_function("hid", "double", [770077])\n'

BUILDS = {
    "dict": """
C = {"open": [1, 2], "hid": [770070 + 7], "answer": 770077 * 2}
a.compare_function("open", "double", C["open"])
a.compare_function("hid", "double", C["hid"], hidden=True)""",
    "table": """
for id, cases, secret in [("open", [1, Case((2,), [])], False), ("hid", [770077], True)]:
    a.compare_function(id, "double", cases, hidden=secret, raises=[ValueError])""",
    "slices": """
ALL = [1, 2, 770077]
a.compare_function("open", "double", lambda chance: [*ALL[:2], chance.randint(3, 99)])
a.compare_function("hid", "double", ALL[2:], hidden=True)""",
    "shared-json": ("""
for id, cases in json.loads((HERE / "cases.json").read_text()).items():
    a.compare_function(id, "double", cases, hidden=id != "open")""", JSON),
    "module-declares": ("import more", {"more.py": "from assignment import a\nS = [770077]\n" + OPEN + HIDDEN}),
    "hidden-check-in-code": OPEN + """
@a.check("hid", hidden=True)
def hid(student, case=770077):
    student.call("double", case)""",
    "catalogue": ("S = [5]\n" + OPEN + HIDDEN, {"texts.en.json": '{"hid": "Try 770077."}'}),
    "dialogue": """
KEYS = {"open": [[1], [2]], "hid": [[770077]]}
for id in KEYS:
    a.compare_dialogue(id, KEYS[id], hidden=id == "hid")""",
    "needed-by-open": "S = [770077]\n" + HIDDEN + OPEN.replace("[1, 2]", '[1, 2], needs=["hid"]'),
    "switched-off": OPEN + "S = [770077]\nif not HERE:\n    " + HIDDEN,
    "imported-hidden-file": (OPEN + "import hidden_checks", {"hidden_checks.py": "from assignment import a\nS = [770077]\n" + HIDDEN}),
    "hidden-file": ("CASES = [1, 2]  # not 770077\n'Nor 770077.'\n" + OWN, {"hidden_checks.py": HIDDEN_FILE}),
    "hidden-file-with-a-module": ("CASES = [1, 2]\n" + OWN, {
        "hidden_checks.py": "from assignment import a\nfrom secret import S\n" + HIDDEN,
        "secret.py": "S = [770077]",
    }),
    "hidden-file-shares-a-table": ("S = [770077]\n" + OPEN, {"hidden_checks.py": "from assignment import a, S\n" + HIDDEN}),
}  # fmt: skip

# The open check reads a table that also holds the hidden case and its answer.
MIXED = """\
TABLE = {"open": [1, 2], "hid": 770077, "answer": 1540154}
CASES, S = TABLE["open"], [TABLE["hid"]]
""" + OWN + HIDDEN  # fmt: skip


@pytest.fixture(autouse=True)
def without_libraries(monkeypatch):
    monkeypatch.setattr(building, "library_files", list)


def task(tmp_path, code, files=None, start=START):
    folder = tmp_path / "task"
    folder.mkdir()
    for name, text in {"assignment.py": start + code, "h.py": SOLUTION, **(files or {})}.items():
        (folder / name).write_text(text)
    return folder


def build(folder, graded=False, warn=pytest.fail):
    problem_set = ProblemSet(Settings(str(folder), seed=0))
    with problem_set:
        return building.build_kit(problem_set, graded, warn)


def members(kit):
    with zipfile.ZipFile(io.BytesIO(kit)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def statuses(kit, *programs):
    with (
        opened_kit(io.BytesIO(kit)) as contents,
        ProblemSet(contents.settings, contents.listed, contents.recordings).exercises[""].judge as judge,
    ):
        judgements = [judge.judge(submission(text, "h.py")) for text in programs]
    return [{verdict.id: verdict.status for verdict in judgement.verdicts[1:]} for judgement in judgements]


@pytest.mark.parametrize("spelling", BUILDS)
def test_the_kit_works_and_holds_no_hidden_case(tmp_path, spelling):
    code, files = BUILDS[spelling] if isinstance(BUILDS[spelling], tuple) else (BUILDS[spelling], {})
    folder = task(tmp_path, code, files)
    kit = build(folder)
    shutil.rmtree(folder)
    assert [name for name, content in members(kit).items() if b"77007" in content] == []
    wrong_for_two = SOLUTION.replace("2 * n", "2 * n + (n == 2)")
    assert statuses(kit, SOLUTION, wrong_for_two) == [{"open": "passed"}, {"open": "failed"}]


@pytest.mark.parametrize("output", ["kit.pyz", "kit.html"])
def test_an_open_check_in_code_beside_a_hidden_one_stops_the_kit(tmp_path, output):
    done = grader("kit", "-a", task(tmp_path, MIXED), "-o", output, cwd=tmp_path)
    assert done.returncode == 2
    assert "assignment.py:8: the open check 'open' is written in code" in done.stderr
    assert "hidden_checks.py" in done.stderr
    assert not (tmp_path / output).exists()


def test_a_bundle_takes_open_checks_in_code_beside_hidden_ones(tmp_path):
    bundled = build(task(tmp_path, MIXED), graded=True)
    assert statuses(bundled, SOLUTION) == [{"open": "passed", "hid": "passed"}]


def test_diagnoses_beside_a_hidden_check_are_left_out_with_a_warning(tmp_path):
    code = """
S = [770077]
squares = Diagnosis("squares", "It squares.", lambda c: c.value == S[0])
a.compare_function("open", "double", [1, 2], diagnoses=[squares])
"""
    warnings = []
    kit = build(task(tmp_path, code + HIDDEN), warn=warnings.append)
    (warning,) = warnings
    assert "leaves out the diagnoses of open" in warning
    assert b"770077" not in b"".join(members(kit).values())
    assert statuses(kit, SOLUTION) == [{"open": "passed"}]


def test_diagnoses_stay_beside_the_hidden_file(tmp_path):
    code = 'a.compare_function("open", "double", [3], diagnoses=[Diagnosis("any", "Look again.", lambda c: True)])'
    kit = build(task(tmp_path, code, {"hidden_checks.py": HIDDEN_FILE}))
    assert b"Look again." in members(kit)["assignments/task/assignment.py"]


def test_every_kind_of_plain_case_reaches_the_kit_unchanged(tmp_path):
    values = """[float("inf"), -0.5, 10**30, -7, True, None, "é'\\n", b"0", (), (1,), [], set(), {1, 2}, frozenset("a"), {1: [2]}]"""
    code = f'a.compare_function("open", "double", [(v,) for v in {values}])\nS = [770077]\n'
    kit = build(task(tmp_path, code + HIDDEN, {"h.py": "def double(n):\n    return [n, n]\n"}))
    names = {}
    exec(members(kit)["assignments/task/assignment.py"], names)
    assert repr(names["task"]._checks["open"].cases(0)) == repr([(value,) for value in eval(values)])


def test_a_mistake_in_an_open_check_is_not_blamed_on_hidden_ones(tmp_path):
    code = 'a.check("open")(lambda student: [student.run([1])][not student.run([1]).output])\n'
    with pytest.raises(AssignmentError, match=r"task.assignment.py:6: IndexError: list index out of range$"):
        build(task(tmp_path, code, {"hidden_checks.py": HIDDEN_FILE}))


def test_a_kit_needs_an_open_check(tmp_path):
    with pytest.raises(
        AssignmentError, match="task: it would not work in a kit: it has no check that is worth"
    ):
        build(task(tmp_path, "S = [770077]\n" + HIDDEN))


def test_the_hidden_file_is_graded_and_goes_into_bundles(tmp_path):
    folder = task(tmp_path, *BUILDS["hidden-file"])
    exercise = load_assignment(str(folder))
    assert exercise.checks["hid"].criterion.hidden
    assert not exercise.checks["open"].criterion.hidden
    assert [file.name for file in exercise.code_files] == ["assignment.py", "hidden_checks.py"]
    assert not [name for name in members(build(folder)) if "hidden" in name]
    assert statuses(build(folder, graded=True), SOLUTION) == [{"open": "passed", "hid": "passed"}]


def test_a_data_file_that_only_hidden_cases_name_stays_out(tmp_path):
    code = """
a.compare_function("open", "read", ["open.txt"])
a.compare_function("hid", "read", lambda chance: ["open.txt", "secret.txt"], hidden=True)"""
    solution = "def read(name):\n    return open(name).read()\n"
    files = {"h.py": solution, "open.txt": "1", "secret.txt": "770077"}
    folder = task(tmp_path, code, files, START.replace('"en"', '"en", data=["open.txt", "secret.txt"]'))
    assert load_assignment(str(folder)).hidden_data(1) == {"secret.txt"}
    kit = build(folder)
    assert not [name for name, text in members(kit).items() if b"770077" in text or b"secret.txt" in text]
    assert statuses(kit, solution) == [{"open": "passed"}]


def test_a_data_file_that_only_the_hidden_file_uses_is_emptied(tmp_path):
    code = 'a.check("open")(lambda student: student.reference.call("read", "data.txt") and None)'
    hidden = 'from assignment import a\na.check("hid")(lambda student: student.call("read", "a.txt"))'
    files = {"h.py": "def read(name):\n    return open(name).read()\n", "data.txt": "1", "a.txt": "770077"}
    start = START.replace('"en"', '"en", data=["data.txt", "a.txt"]')
    kit = members(build(task(tmp_path, code, {**files, "hidden_checks.py": hidden}, start)))
    assert kit["assignments/task/a.txt"] == b""
    assert kit["assignments/task/data.txt"] == b"1"


def test_the_solutions_own_modules_stay_out(tmp_path):
    files = {
        "h.py": "from sums import double\n",
        "sums.py": "def double(n):\n    return n * 2 + 770077 * 0\n",
    }
    folder = task(tmp_path, OPEN, files)
    assert not [name for name, text in members(build(folder)).items() if b"770077" in text]
    (folder / "assignment.py").write_text(START + "import sums\n" + OPEN)
    with pytest.raises(AssignmentError, match=r"sums\.py:1: .*part of the solution"):
        build(folder)


@pytest.mark.slow
def test_nim_builds_with_hidden_checks_added(tmp_path):
    for name in ("nim", "nim_common"):
        shutil.copytree(ROOT / "reference" / name, tmp_path / name)
    with open(tmp_path / "nim/hidden_checks.py", "w") as file:
        file.write("from assignment import GAME, nim, partial, program\n")
        file.write('nim.compare_function("big", "computador_escolhe_jogada", [(770077, 5)])\n')
        file.write('nim.check("menu-again")(partial(program.menu, GAME))\n')
    kit = members(build(tmp_path / "nim"))
    assert json.loads(kit["kit.json"])["hidden"] == 2
    assert not [name for name, text in kit.items() if b"770077" in text]


def test_a_kit_with_the_grading_seed_is_warned_of(tmp_path):
    (tmp_path / "grader.toml").write_text("seed = 4821\n")
    done = grader("kit", "-a", task(tmp_path, OPEN), "--seed", "4821", cwd=tmp_path)
    assert done.returncode == 0
    assert "you grade with seed 4821" in done.stderr
