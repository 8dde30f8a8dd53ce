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

BUILDS = {
    "dict": """
C = {"open": [1, 2], "hid": [770077]}
a.compare_function("open", "double", C["open"])
a.compare_function("hid", "double", C["hid"], hidden=True)""",
    "augmented": "S = [5]\nS += [770077]\n" + OPEN + HIDDEN,
    "append": "CASES = [1]\nCASES.append(2)\nS = [770077]\nS.extend(CASES)\nassert len(S) == 3\n" + OWN + HIDDEN,
    "loop": """
CASES = []
for case in (1, 2):
    CASES += [case]
for i, case in enumerate([770077, 5]):
    name = f"hid{i}"
    a.compare_function(name, "double", [case], hidden=True)
""" + OWN,
    "table": """
twice = Diagnosis("squares", "It squares.", lambda c: c.value == c.args[0] ** 2)
for id, cases, secret in [("open", [1, Case((2,), [])], False), ("hid", [770077], True)]:
    a.compare_function(id, "double", cases, hidden=secret, diagnoses=[twice], raises=[ValueError])""",
    "slices": """
ALL = [1, 2, 770077]
a.compare_function("open", "double", lambda chance: [*ALL[:2], chance.randint(3, 99)])
a.compare_function("hid", "double", ALL[2:], hidden=True)""",
    "with-open": ("""
with open(HERE / "open.json") as f:
    CASES = json.load(f)
with open(HERE / "secret.json") as f:
    S = json.load(f)
""" + OWN + HIDDEN, {"open.json": "[1, 2]", "secret.json": "[770077]"}),
    "declared-in-with": ("""
with open(HERE / "open.json") as f:
    CASES = json.load(f)
    a.compare_function("hid", "double", [770077], hidden=True)
""" + OWN, {"open.json": "[1, 2]"}),
    "shared-json": ("""
for id, cases in json.loads((HERE / "cases.json").read_text()).items():
    a.compare_function(id, "double", cases, hidden=id != "open")""", JSON),
    "from-module": ("from cases import CASES, S\n" + OWN + HIDDEN, {"cases.py": "CASES = [1, 2]\nS = [770077]"}),
    "module": ("import cases\nCASES = cases.OPEN\nS = cases.SECRET\n" + OWN + HIDDEN, {"cases.py": "OPEN = [1, 2]\nSECRET = [770077]"}),
    "module-declares": ("import more\nmore.add(a)", {"more.py": """
from grader import Failure
CASES = [1, 2]
S = [770077]
def add(a):
""" + "".join(f"    {line}\n" for line in (OWN + HIDDEN).splitlines())}),
    "module-declares-on-import": ("import more", {"more.py": "from assignment import a\nS = [770077]\n" + OPEN + HIDDEN}),
    "wrapper": """
def add(id, *cases, secret=False):
    a.compare_function(id, "double", cases, hidden=secret)
add("open", 1, 2)
add("hid", 770077, secret=True)""",
    "class": """
class Cases:
    shown = [1, 2]
    secret = [770077]
a.compare_function("open", "double", Cases.shown)
a.compare_function("hid", "double", Cases.secret, hidden=True)""",
    "flag": OPEN + 'FINAL = True\na.compare_function("hid", "double", [770077], hidden=FINAL)',
    "kwargs": OPEN + 'OPTIONS = dict(cases=[770077], hidden=True)\na.compare_function("hid", "double", **OPTIONS)',
    "decorator": OPEN + """
def secret(body):
    return a.check(body.__name__, hidden=True)(body)
@secret
def hid(student, case=770077):
    student.call("double", case)""",
    "docstrings": '''
def cases():
    "Smaller than 770077."
    return [1, 2]  # not 770077
CASES = cases()
"""The hidden one is 770077."""
S = [770077]
''' + OWN + HIDDEN,
    "default-argument": OPEN + "def S(chance, big=770077):\n    return [big]\n" + HIDDEN,
    "filled-by-a-call": """
CASES = []
S = []
def fill():
    CASES.extend([1, 2])
def fill_secret():
    S.append(770077)
fill()
fill_secret()
""" + OWN + HIDDEN,
    "filled-under-another-name": "CASES = [1]\nsame = CASES\nsame.append(2)\nS = [770077]\n" + OWN + HIDDEN,
    "dialogue": """
KEYS = {"open": [[1], [2]], "hid": [[770077]]}
for id in KEYS:
    a.compare_dialogue(id, KEYS[id], hidden=id == "hid")""",
    "needed-by-open": "S = [770077]\nCASES = [1, 2]\n" + HIDDEN + OWN.replace('"open"', '"open", needs=["hid"]'),
    "imported-hidden-file": (OPEN + "import hidden_checks", {"hidden_checks.py": "from assignment import a\nS = [770077]\n" + HIDDEN}),
    "comprehension": '[a.compare_function(id, "double", [n], hidden=n > 9) for id, n in {"open": 2, "hid": 770077}.items()]',
    "shuffled": """
import random
random.seed(3)
CASES = [2, random.randint(9, 999)]
S = [770077, 1]
random.shuffle(S)
""" + OWN + HIDDEN,
    "switched-off": OPEN + "S = [770077]\nif not HERE:\n    " + HIDDEN,
    "one-line": "S = [770077]; CASES = [1, 2]; " + HIDDEN + OWN,
    "small-numbers": """
POINTS = {"open": 5, "hid": 7}
def upto(n):
    return [case for case in range(5) if case not in (0, 7)][:n]
CASES = upto(2)
a.compare_function("hid", "double", [*upto(1), 5, 7, 770077], points=POINTS["hid"], hidden=True)
""" + OWN.replace('"open"', '"open", points=POINTS["open"]'),
    "hidden-file": ("CASES = [1, 2]\n" + OWN, {"hidden_checks.py": """
from assignment import a
CASES = [770077]
a.compare_function("hid", "double", CASES)"""}),
}  # fmt: skip

REFUSED = {
    "dict": ('C = {"open": [1, 2], "hid": [770077]}\nCASES, S = C["open"], C["hid"]\n' + OWN + HIDDEN, "assignment.py:6: "),
    "small": ("ALL = [1, 2, 7]\nCASES = ALL[:2]\nS = ALL[2:]\n" + OWN + HIDDEN, "assignment.py:6: "),
    "json": ('CASES, S = json.loads((HERE / "cases.json").read_text()).values()\n' + OWN + HIDDEN, "cases.json:2: "),
    "own-checks-from-one-table": ("""\
for id, case in [("open", 1), ("hid", 770077)]:
    a.check(id, hidden=id == "hid")(lambda student, case=case: student.call("double", case))""", "assignment.py:7: "),
}  # fmt: skip


@pytest.fixture(autouse=True)
def without_libraries(monkeypatch):
    monkeypatch.setattr(building, "library_files", list)


def task(tmp_path, code, files=None, start=START):
    folder = tmp_path / "task"
    folder.mkdir()
    for name, text in {"assignment.py": start + code, "h.py": SOLUTION, **(files or {})}.items():
        (folder / name).write_text(text)
    return folder


def build(folder, graded=False):
    problem_set = ProblemSet(Settings(str(folder), seed=0))
    with problem_set:
        return building.build_kit(problem_set, graded)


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
    assert [name for name, content in members(kit).items() if b"770077" in content] == []
    wrong_for_two = SOLUTION.replace("2 * n", "2 * n + (n == 2)")
    assert statuses(kit, SOLUTION, wrong_for_two) == [{"open": "passed"}, {"open": "failed"}]


@pytest.mark.parametrize("spelling", REFUSED)
def test_hidden_data_that_open_checks_need_stops_the_kit(tmp_path, spelling):
    code, place = REFUSED[spelling]
    with pytest.raises(AssignmentError, match=f"{place}.*hidden_checks.py"):
        build(task(tmp_path, code, JSON))


def test_a_refusal_exits_with_2_and_writes_nothing(tmp_path):
    done = grader("kit", "-a", task(tmp_path, REFUSED["dict"][0]), cwd=tmp_path)
    assert (done.returncode, "770077" in done.stderr, (tmp_path / "kit.pyz").exists()) == (2, True, False)


def test_a_mistake_in_an_open_check_is_not_blamed_on_hidden_ones(tmp_path):
    code = 'a.check("open")(lambda student: [student.run([1])][not student.run([1]).output])\nS = [3]\n'
    with pytest.raises(AssignmentError, match=r"task.assignment.py:6: IndexError: list index out of range$"):
        build(task(tmp_path, code + HIDDEN))


def test_the_hidden_file_is_graded_and_goes_into_bundles(tmp_path):
    folder = task(tmp_path, *BUILDS["hidden-file"])
    exercise = load_assignment(str(folder))
    assert exercise.checks["hid"].criterion.hidden and not exercise.checks["open"].criterion.hidden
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
    with open(tmp_path / "nim/assignment.py", "a") as file:
        file.write('nim.compare_function("big", "computador_escolhe_jogada", [(770077, 5)], hidden=True)\n')
        file.write('nim.check("menu-again", hidden=True)(partial(program.menu, GAME))\n')
    kit = members(build(tmp_path / "nim"))
    assert json.loads(kit["kit.json"])["hidden"] == 2
    assert not [name for name, text in kit.items() if b"770077" in text]


def test_a_kit_with_the_grading_seed_is_warned_of(tmp_path):
    (tmp_path / "grader.toml").write_text("seed = 4821\n")
    done = grader("kit", "-a", task(tmp_path, OPEN), "--seed", "4821", cwd=tmp_path)
    assert (done.returncode, "you grade with seed 4821" in done.stderr) == (0, True)
