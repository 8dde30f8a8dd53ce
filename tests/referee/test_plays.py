"""A play's verbs on a small game, and what its author hears of a mistake."""

import pytest

from grader.core.errors import AssignmentError
from tests.programs import changed, grader, not_passed, submission

HEAD = """from grader import Assignment, Game
task = Assignment("pile", file="pile.py")
game = Game({"row": "Fileira? ", "count": "Quantas? ", "left": "Restam {n}", "bad": "Inválida", "won": "Fim"})
"""
SOLUTION = """print("Restam 5")
while int(input("Fileira? ")) * int(input("Quantas? ")) != 2:
    print("Inválida")
    print("Restam 5")
print("Restam 3")
print("Restam 2")
"""
RULES = """
@task.check("rules")
def rules(student):
    with game.play(student) as play:
        play.refuses(9, 1, saying="bad")
        play.answer(1, to="row")
        play.answer(2, to="count")
        play.expect("left", n=3, rather_than="bad")
        play.expect("left", n=2)
        play.expect_no("won")
"""
SHARED = """
def plays(student):
    with game.play(student, check="rules") as play:
        play.expect("left", n=5)
    yield play
"""


def written(folder, checks):
    (folder / "assignment.py").write_text(HEAD + checks, encoding="utf-8")
    (folder / "pile.py").write_text(SOLUTION, encoding="utf-8")
    return str(folder)


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    return written(tmp_path_factory.mktemp("pile"), RULES)


@pytest.mark.parametrize(
    "change, fault",
    [
        (('("Restam 2")', '("Restam 2\\nRestam 2\\nTchau")'), None),
        (('int(input("Fileira? ")) *', '(f := int(input("Fileira? "))) > 1 or f *'), None),
        (('("Restam 2")', '("Restam 2\\nRestam 7")'), ("message-contradicts", "Restam 7")),
        (('("Restam 2")', '("Restam 2\\nInválida")'), ("message-contradicts", "Inválida")),
        (('("Restam 2")', '("Restam 2\\nFim")'), ("message-contradicts", "Fim")),
        (('("Restam 2")', "()"), ("message-missing", None)),
        (('    print("Restam 5")', '    print("Restam 4")'), ("bad-key-not-refused", "Restam 4")),
        (("Fileira? ", "Quantas? "), ("other-question", "Quantas? ")),
    ],
)
def test_a_screen_is_held_to_what_was_expected(judge, pile, change, fault):
    verdict = not_passed(judge(pile).judge(submission(changed(SOLUTION, *change), "pile.py"))).get("rules")
    assert (verdict and (verdict.diagnosis, verdict.evidence[0].actual)) == fault


@pytest.mark.parametrize(
    "mistake, complaint",
    [
        ('Game({"a": "Restam {} peças"})', "cannot be a slot"),
        ('Game({"a": "{n}"})', "one line with words"),
        ('Game({"a": 3})', "must be a template"),
        ('Game(["Restam"])', "by name"),
        ('with game.play(student) as play: play.expect("lefr")', "did you mean left"),
        ('with game.play(student) as play: play.expect("left", m=5)', "no slot {m}"),
        ('with game.play(student) as play: play.expect("left").m', "no slot 'm'"),
        ('with game.play(student) as play: play.expect("left", check="x")', "start with game.play"),
        ("game.play(student).answer(1)", "with block"),
        ('game.verdict(student, plays(student), "rules")', "without calling it"),
        ('game.verdict(student, plays, "rule")', "did you mean rules"),
        ('game.wording(student, plays, "left", "lefr")', "did you mean left"),
    ],
)
def test_an_authors_mistake_is_named_with_its_line(judge, tmp_path, mistake, complaint):
    checks = f'{SHARED}@task.check("rules")\ndef rules(student):\n    {mistake}\n'
    with pytest.raises(AssignmentError) as raised:
        judge(written(tmp_path, checks)).try_reference()
    assert complaint in str(raised.value)
    assert f"assignment.py:{len((HEAD + checks).splitlines())}:" in str(raised.value)


def test_findings_under_an_id_that_no_check_has_warn_the_author(tmp_path):
    (tmp_path / "s.py").write_text("print('Oi')")
    (tmp_path / "assignment.py").write_text("""
from grader import *
a, game = Assignment('a', file='s.py'), Game({'hello': 'Oi'})
def plays(student):
    with game.play(student, check='hello') as play:
        play.expect('hello', check='helo')
    yield play
a.check('hello')(lambda student: game.verdict(student, plays, 'hello'))
""")
    assert "'helo', which is no check's id" in " ".join(grader("verify", "-a", tmp_path).stdout.split())
