from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.checks.assignment.exercise_list import find_list
from grader.checks.assignment.loader import bundled_assignments
from grader.core.errors import InputError
from grader.core.settings import read_settings
from grader.grading.problem_set import ProblemSet
from grader.marking.scoring import shared_out
from tests.intake.handing import write
from tests.lists.weekly import write_list
from tests.marking.records import decided


def homework_of(root, listed, course=""):
    write_list(root, listed)
    write(root, {"grader.toml": f'assignment = "lista"\n{course}'})
    return ProblemSet(read_settings(root / "grader.toml"))


def test_the_course_has_the_last_word(tmp_path):
    listed = 'order = ["vogal/"]\n[weights]\nvogal = 2\nmaior = 1\nfatorial = 0'
    course = 'off = ["paridade", "maior.grandes"]\n[weights]\nmaior = 5\nvogal.maiusculas = 2'
    points = {c.id: str(c.points) for c in homework_of(tmp_path, listed, course).rubric if c.points}
    expected = {
        "vogal.minusculas": "0.5",
        "vogal.maiusculas": "1",
        "vogal.sem-while": "0.5",
        "maior.pares": "5",
    }
    assert list(points.items()) == list(expected.items())


@pytest.mark.parametrize(
    ("listed", "course", "message"),
    [
        ("format = 2", "", "list.toml: format 2"),
        ('titel = "a"', "", "did you mean title"),
        ("title = 3", "", "title must be text"),
        ("vogal = 3", "", r"under a line \[weights\]"),
        ('[weights]\ntitle = "a"', "", "move it to the top"),
        ('order = ["vogais"]', "", "did you mean vogal"),
        ('order = ["vogal", "vogal"]', "", "twice"),
        ("[weights]\nvogais = 1", "", "list.toml: 'vogais' .* did you mean vogal"),
        ("[weights]\nvogal.nada = 1", "", "list.toml: vogal has no check 'nada'"),
        ("[weights]\nvogal = -1", "", "must be a number"),
        ("", 'off = ["saida"]', "grader.toml: 'saida' starts with no exercise"),
        ("", 'off = ["vogal", "maior", "paridade", "fatorial"]', "no exercise is left"),
    ],
)
def test_mistakes_are_named(tmp_path, listed, course, message):
    with pytest.raises(InputError, match=message):
        homework_of(tmp_path, listed, course)


def test_numbered_folders_keep_their_order_and_never_hide_a_bundled_name(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {f"nim/ex{n}/assignment.py": "" for n in (10, 2, 1)}))
    assert list(find_list("./nim").exercises) == ["ex1", "ex2", "ex10"]
    assert find_list("nim").folder == bundled_assignments()["nim"]


@pytest.mark.parametrize(
    ("more", "message"), [({}, "say which exercise"), ({"exercise": "vogais"}, "mean vogal")]
)
def test_an_entry_names_its_exercise(tmp_path, more, message):
    table = {"override": [{"student": "ana", "reason": "r", "entry": "a.py", **more}]}
    with pytest.raises(InputError, match=message):
        decided({"overrides.toml": table}, homework_of(tmp_path, "").run_info().rubric)


amounts = st.decimals(0, 1000, places=3)


@given(amounts, st.lists(amounts, min_size=1, max_size=9).filter(any))
def test_shares_add_up_and_keep_their_proportion(total, points):
    shares = shared_out(total, points)
    assert sum(shares) == total
    for share, part in zip(shares, points, strict=True):
        assert abs(share - total * part / sum(points)) < Decimal("0.01")
        assert bool(share) == bool(part and total)
