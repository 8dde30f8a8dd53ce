"""A message that is due may have a slip in it, and the solution's own free lines stand in for none."""

import pytest

from tests.programs import changed, not_passed, submission

ASSIGNMENT = """from grader import Assignment, Game
task = Assignment("safe", file="safe.py", language="en")
game = Game({
    "left": "You have {n} tries left", "digit": "Digit: ",
    "miss": "That digit is not in the combination", "hit": "That digit is part of the combination",
    "high": "The next digit is higher than that", "low": "The next digit is lower than that",
})

@task.check("rules")
def rules(student):
    with game.play(student) as play:
        play.expect("left", n=3)
        play.answer(4, to="digit")
        play.expect("miss")
        play.expect("high", "low")
        play.expect("left", n=2)
"""
SOLUTION = """print("You have 3 tries left")
print("Tried: none")
digit = input("Digit: ")
print("That digit is not in the combination")
print("The next digit is higher than that")
print("Tried: four")
print("You have 2 tries left")
"""
MISS = 'print("That digit is not in the combination")'


@pytest.fixture(scope="module")
def safe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("safe")
    (folder / "assignment.py").write_text(ASSIGNMENT, encoding="utf-8")
    (folder / "safe.py").write_text(SOLUTION, encoding="utf-8")
    return str(folder)


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        (("3 tries left", "3 attempts left"), "passed"),
        (("2 tries left", "2 left"), "passed"),
        (("3 tries left", "just 3 more tries left"), "passed"),
        (("is not in the combination", "isn't in the combinaton"), "passed"),
        (("higher than", "hihger than"), "review"),
        (("next digit is higher", "next one of the digits is higher"), "review"),
        (("next digit is higher", "next digit is a bit higher"), "passed"),
        (("higher", "bigger"), "review"),
        (("3 tries left", "2 attempts left"), "review"),
        (("is not in the", "is in the"), "review"),
        (("is not in the", "is never part of the"), "passed"),
        ((MISS, 'print("Tried: a four")'), "review"),
        ((MISS, 'print("Tried: seven")'), "failed"),
        ((MISS, 'print("Wrong! You have 2 tries left")'), "review"),
        ((MISS, 'print("You have 2 tries left")'), "failed"),
        ((MISS, 'print("That digit is part of the combination: four")'), "failed"),
        ((MISS, "pass"), "failed"),
    ],
)
def test_a_line_near_the_message_that_is_due(judge, safe, change, outcome):
    judgement = judge(safe).judge(submission(changed(SOLUTION, *change), "safe.py"))
    assert ("review" if judgement.review else "failed" if not_passed(judgement) else "passed") == outcome


def test_a_line_that_was_near_enough_before_is_held_to_its_number(judge, safe):
    source = SOLUTION.replace("tries left", "left").replace("2 left", "1 left")
    judgement = judge(safe).judge(submission(source, "safe.py"))
    assert not_passed(judgement)["rules"].diagnosis == "message-contradicts"
    assert judgement.review == ()
