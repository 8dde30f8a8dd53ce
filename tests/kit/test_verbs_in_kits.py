import zipfile

import pytest

from tests.kit.kits import built, kit_row, verdicts

SOLUTION = """
import sys
class Box:
    def __init__(self, size):
        self.size = size
def total(values):
    return values[0] + total(values[1:]) if values else 0
open("out", "w").write(open(sys.argv[1]).read() * 2)
print("Copiado:", sys.argv[1])
"""
CHECKS = """
from grader import Assignment, Case
a = Assignment("a", file="s.py")
for id, hidden, n in [("open", False, 5), ("secret", True, 770077)]:
    a.compare_answers(f"{id}.copy", [Case(argv=["in"], files={"in": str(n)})], writes=["out"], hidden=hidden)
    a.compare_steps(f"{id}.box", [[f"b = Box({n})", "b.size"]], hidden=hidden)
    a.compare_function(f"{id}.total", "total", [[], [n, 1]], partial=True, repeatable=True, hidden=hidden)
a.forbid("no-sum", ["sum"])
a.require_recursion("recursive", "total")
"""


@pytest.mark.slow
def test_a_kit_runs_every_verb_and_holds_no_hidden_case(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/assignment.py").write_text(CHECKS)
    (tmp_path / "a/s.py").write_text(SOLUTION)
    kit = built(tmp_path, "-a", tmp_path / "a")
    with zipfile.ZipFile(kit) as archive:
        assert not [name for name in archive.namelist() if b"770077" in archive.read(name)]
    wrong = (
        SOLUTION.replace("* 2", "* 3")
        .replace("= size", "= 0")
        .replace("values[0] + total(values[1:])", "sum(values)")
    )
    for source, failed in ((SOLUTION, []), (wrong, ["open.copy", "open.box", "no-sum", "recursive"])):
        (tmp_path / "s.py").write_text(source)
        assert verdicts(kit_row(kit, tmp_path / "s.py")) == dict.fromkeys(failed, "failed")
