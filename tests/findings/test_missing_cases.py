"""The class finds the cases that a check lacks, and the teacher adds or dismisses them."""

import json
import re
import shlex
import zipfile

import pytest

from grader.checks.assignment.varied import Varied
from grader.grading.missing_cases import chosen
from tests.kit.kits import built, kit_row
from tests.programs import ROOT, grader, results_in
from tests.web.running import Desk, write_course

HEAD = 'from grader import Assignment, Case\ntask = Assignment("t", file="t.py", language="en")\n'
RIGHT = "def largest(numbers):\n    return max(numbers)\n"
SORTS = "def largest(numbers):\n    return sorted(numbers)[-1]\n"
NEVER_LAST = "def largest(numbers):\n    return max(numbers[:-1] or numbers)\n"
CHECK = 'task.compare_function("largest", "largest", [[3, 9, 1], [7, 2]], points=10)\n'


def course(folder, check=CHECK, solution=RIGHT, **programs):
    programs = programs or {"ana": RIGHT, "bia": SORTS, "rui": NEVER_LAST}
    files = {f"class/{name}/t.py": source for name, source in programs.items()}
    return write_course(folder, files | {"hw/assignment.py": HEAD + check, "hw/t.py": solution})


def grade(folder, *flags):
    done = grader("grade", *(flags or ("class", "-a", "hw")), cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def offered(folder):
    return json.loads((folder / "report/results.json").read_text())["missing_cases"]


def scores(folder):
    return {id: row["score"] for id, row in results_in(folder / "report").items()}


def test_a_case_is_offered_changes_no_mark_and_is_added_by_the_line_that_is_printed(tmp_path):
    printed = grade(course(tmp_path))
    (case,) = offered(tmp_path)
    assert case["check"] == "largest"
    assert case["students"] == ["rui"]
    assert scores(tmp_path) == {"ana": 10, "bia": 10, "rui": 10}
    assert "1 of the 3 who passed would fail it: rui" in printed
    assert case["code"] in (tmp_path / "report/index.html").read_text(encoding="utf-8")
    assert not any(case["code"] in page.read_text("utf-8") for page in tmp_path.glob("report/students/*"))

    printed = grade(tmp_path, *shlex.split(re.search(r"grader grade (--add-case \w+)", printed)[1]))
    assert "rui: 10 → 0 (the assignment changed" in printed
    assert scores(tmp_path) == {"ana": 10, "bia": 10, "rui": 0}
    assert offered(tmp_path) == []


@pytest.mark.slow
def test_a_dismissed_case_stays_dismissed_in_a_new_folder_and_runs_no_check_again(tmp_path):
    grade(course(tmp_path))
    printed = grade(tmp_path, "--dismiss-case", offered(tmp_path)[0]["code"])
    assert "Reused from the run before: 3" in printed
    assert offered(tmp_path) == []
    (tmp_path / "report").rename(tmp_path / "old")
    grade(course(tmp_path, eva=NEVER_LAST + "# hers\n", leo=RIGHT + "# his\n"))
    assert offered(tmp_path) == []
    assert set(scores(tmp_path).values()) == {10}


@pytest.mark.slow
def test_nothing_is_offered_where_most_differ_or_the_search_is_off(tmp_path):
    grade(course(tmp_path / "most", ana=RIGHT, bia=NEVER_LAST, rui=NEVER_LAST))
    assert offered(tmp_path / "most") == []
    grade(course(tmp_path / "off"), "class", "-a", "hw", "--no-missing-cases")
    grade(tmp_path / "off", "class")
    assert offered(tmp_path / "off") == []
    grade(tmp_path / "off", "--missing-cases")
    assert offered(tmp_path / "off")


LINES = (
    "import sys\nrows = open(sys.argv[1]).read().splitlines()\nprint(len([r for r in rows if r.strip()]))\n"
)
PASSES = 'mark = int(input("Mark: "))\nprint("Pass" if mark >= 50 else "Fail")\n'
BOX = """class Box:
    def __init__(self, room):
        self.room, self.items = room, 0

    def put(self, n):
        if self.items + n > self.room:
            raise ValueError
        self.items += n
"""
HALVES = (
    "def steps(n):\n    count = 0\n    while n > 1:\n        n, count = n // 2, count + 1\n    return count\n"
)
ASKS_AGAIN = r"""import re
while not re.fullmatch(r"\d+-\d+", text := input("Score: ")):
    pass
print(sum(map(int, text.split("-"))))
"""
KINDS = {
    "keys": ('task.compare_answers("c", [[20], [35], [70], [90]])', PASSES, PASSES.replace(">=", ">")),
    "a refused key": (
        'task.compare_answers("c", [["3-4"], ["10-2"], ["7-7"]])',
        ASKS_AGAIN,
        ASKS_AGAIN.replace(r"\d+-\d+", r"\d+-.*").replace(
            "map(int, ", "map(int, re.findall('[0-9]+', text) or "
        ),
    ),
    "files": (
        'task.compare_answers("c", [Case(argv=["a"], files={"a": t}) for t in ("x\\n\\ny\\n", "k z\\n")])',
        LINES,
        LINES.replace("r.strip()", "r"),
    ),
    "steps": (
        'task.compare_steps("c", [["b = Box(5)", "b.put(3)", "b.items"], ["Box(2).put(4)"]], raises=[ValueError])',
        BOX,
        BOX.replace("self.items + n >", "n >"),
    ),
    "hang": ('task.compare_function("c", "steps", [1, 8, 20])', HALVES, HALVES.replace("n > 1", "n != 1")),
    "state": (
        CHECK.replace('"largest",', '"c",', 1),
        RIGHT,
        "seen = []\ndef largest(numbers):\n    seen.extend(numbers[:-1] or numbers)\n    return max(seen)\n",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_whoever_a_case_names_fails_once_it_is_added_and_nobody_else(tmp_path, kind):
    check, right, wrong = KINDS[kind]
    grade(course(tmp_path, check + "\n", right, ana=right, bia=right + "# hers\n", rui=wrong))
    case = offered(tmp_path)[0]
    assert case["students"] == ["rui"]
    grade(tmp_path, "--add-case", case["code"])
    assert [id for id, score in scores(tmp_path).items() if not score] == ["rui"]


@pytest.mark.slow
def test_a_kit_has_the_added_cases_of_open_checks_and_none_of_hidden_ones(tmp_path):
    course(tmp_path, CHECK + '@task.check("own")\ndef own(student):\n    pass\n')
    hidden = 'from assignment import task\ntask.compare_function("secret", "largest", [[5, 4]])\n'
    added = '[[added]]\ncheck = "largest"\ncase = "([1, 2],)"\n[[added]]\ncheck = "secret"\ncase = "([987654],)"\n'
    write_course(tmp_path, {"hw/hidden_checks.py": hidden, "hw/added-cases.toml": added})
    kit = built(tmp_path, "-a", tmp_path / "hw")
    assert kit_row(kit, tmp_path / "class/rui/t.py")["first_to_fix"] == "largest"
    with zipfile.ZipFile(kit) as archive:
        assert not any(
            b"987654" in archive.read(name) for name in archive.namelist() if "grader/" not in name
        )


@pytest.mark.slow
def test_a_bundled_assignments_cases_are_kept_in_the_working_folder(tmp_path):
    leap = (ROOT / "reference/lista-exemplo/bissexto/bissexto.py").read_text(encoding="utf-8")
    write_course(tmp_path, {"bissexto.py": leap.replace("ano % 4 == 0", "ano % 4 == 0 and ano < 3000")})
    flags = ["bissexto.py", "-a", "lista-exemplo/bissexto", "--format", "json"]
    before = json.loads(grader("check", *flags, cwd=tmp_path).stdout)["submissions"][0]
    added = '[[added]]\ncheck = "resposta"\ncase = "[3204]"\n'
    (tmp_path / "added-cases.lista-exemplo.bissexto.toml").write_text(added)
    after = json.loads(grader("check", *flags, cwd=tmp_path).stdout)["submissions"][0]
    assert after["score"] < before["score"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('[[added]]\ncheck = "larges"\ncase = "([1],)"', "did you mean largest"),
        ('[[added]]\ncheck = "largest"\ncase = "open(1)"', "write plain values"),
        ('[[added]]\ncheck = "largest"\ncase = [1]', "both in quotes"),
        ('[[add]]\ncheck = "largest"', "[[added]]"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, entry, said):
    write_course(course(tmp_path), {"hw/added-cases.toml": entry})
    done = grader("check", "class/ana", "-a", "hw", cwd=tmp_path)
    assert done.returncode == 2
    assert said in done.stderr


@pytest.mark.slow
def test_one_click_at_the_desk_adds_a_case_and_another_takes_it_back(tmp_path):
    grade(course(tmp_path))
    path = f"/checks/case/{offered(tmp_path)[0]['code']}"
    with Desk(tmp_path, "--lang", "en") as desk:
        assert "Missing cases and wordings to settle: 1" in desk.get("/")
        assert "1 of the 3 who passed would fail it" in desk.get("/checks")
        desk.request(path, {"action": "add_case"})
        assert desk.mark("rui") == "0 of 10"
        assert desk.request(path, {"action": "add_case"})[0] == 409
        desk.request(path, {"action": "take_back_case"})
        assert desk.mark("rui") == "10 of 10"
        desk.request(path, {"action": "dismiss_case"})
        assert "would fail it" not in desk.get("/checks")


def test_at_most_five_are_chosen_and_a_usual_case_before_a_strange_one():
    assert len(chosen({Varied(str(n)): {str(n)} for n in range(9)}, [])) == 5
    usual, strange = Varied("(10, 20)"), Varied("(-1,)", strangeness=1)
    assert chosen({strange: {"a"}, usual: {"a"}}, []) == [usual]
    assert chosen({strange: {"a", "b", "c"}, usual: {"a"}}, []) == [usual, strange]
    assert chosen({strange: {"a", "b"}, usual: {"a"}}, [{"a", "b"}]) == [usual]


BEST = "def best(classes):\n    means = [{} / len(c) for c in classes]\n    return means.index(max(means))\n"


@pytest.mark.slow
def test_a_slip_is_the_cause_only_if_its_mending_holds_on_variations_in_the_kit_too(tmp_path):
    cases = "[[[7, 8], [7, 7, 8]], [[1, 2], [9, 9]], [[9, 9], [2, 3]]]"
    right, by_luck = BEST.format("sum(c)"), BEST.format("(sum(c) + len(c) - 2)")
    check = f'task.compare_function("best", "best", {cases})\ntask.compare_function("m", "mean", [[1, 2], [4, 9]])\n'
    mean = "def mean(c):\n    return sum(c) / len(c)\n"
    course(tmp_path, check, right + mean, ana=by_luck + mean.replace("/", "//"))
    kit = built(tmp_path, "-a", tmp_path / "hw")
    row = json.loads(grader("check", "class/ana", "-a", "hw", "--format", "json", cwd=tmp_path).stdout)
    for checked in (row["submissions"][0], kit_row(kit, tmp_path / "class/ana/t.py")):
        assert [one["status"] for one in checked["checks"]] == ["passed", "failed", "failed"]
        assert [one["diagnosis"] for one in checked["checks"]] == [None, None, "whole-division"]


@pytest.mark.slow
def test_a_slip_is_not_the_cause_if_its_mending_spoils_another_check(tmp_path):
    check = 'task.compare_function("a", "ok", ["ab!", "abcd"])\ntask.compare_function("b", "ok", ["xyz"])\n'
    right = 'def ok(s):\n    return len(s) > 3 or s == "xyz"\n'
    course(tmp_path, check, right, ana="def ok(s):\n    return len(s) >= 3\n")
    kit = built(tmp_path, "-a", tmp_path / "hw")
    row = json.loads(grader("check", "class/ana", "-a", "hw", "--format", "json", cwd=tmp_path).stdout)
    for checked in (row["submissions"][0], kit_row(kit, tmp_path / "class/ana/t.py")):
        assert [one["status"] for one in checked["checks"]] == ["passed", "failed", "passed"]
        assert checked["checks"][1]["diagnosis"] is None
