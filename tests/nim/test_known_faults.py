"""What is lost by, and told to, programs that were once judged or advised wrongly."""

import pytest

from tests.nim.beginner import blocked, losses, program
from tests.nim.known_faults import source
from tests.programs import grader, not_passed, submission

PLAYS_ON = (
    "computer.winning:unexpected-input computer.endgame:returns-nothing computer.losing:unexpected-input "
    "user.valid:plays-on-inside match.user_can_win:plays-past-the-end championship.counted:user-wins-not-counted"
)
LOSSES = {
    "control": "",
    "friendly-consolation": "",
    "friendly-rules": "",
    "messages-left-out": "text.championship:message-missing",
    "misspelt-heading-uncharged": "text.championship:wording-words",
    "refused-set-up-still-played": "match.short:refused-set-up-played",
    "short-game-charged-as-reports": "match.short:short-game-not-played",
    "stub-breaks-prompt-wording": PLAYS_ON,
    "stub-breaks-championship": PLAYS_ON + " match.reports:wrong-move-reported",
    "swapped-user-parameters": "user.above_limit:parameters-swapped",
    "plural-hint-on-fixed-prompt": "text.prompts:wording-words",
    "pieces-left-not-named": "computer.winning:returns-pieces-left computer.endgame:returns-pieces-left "
    "computer.losing:returns-pieces-left",
    "replay-loop-read-as-championship": "file.functions:missing-function program.menu:no-menu "
    "text.menu<program.menu text.championship<file.functions " + blocked("championship", "file.functions"),
}


def verdict(judge, text, check):
    return not_passed(judge().judge(submission(text)))[check]


@pytest.mark.parametrize("case", LOSSES)
def test_it_loses_what_names_its_fault(judge, case):
    assert losses(judge, source(case)) == set(LOSSES[case].split())


@pytest.mark.parametrize(
    ("case", "check", "said", "unsaid"),
    [
        ("never-subtracts", "match.play", "The pile never shrinks", "run out"),
        ("second-test-forgets-n", "user.retries", "accepts more pieces than remain", "a few tries"),
        ("wrong-near-name", "file.functions", "no function called partida", "qtd_partidas"),
        ("int-hint-on-returned-sentence", "user.valid", "Return the number", "int()"),
    ],
)
def test_it_is_told_the_true_cause(judge, case, check, said, unsaid):
    message = verdict(judge, source(case), check).message.en
    assert said in message
    assert unsaid not in message


def test_a_crash_is_to_be_fixed_before_an_earlier_and_smaller_fault(tmp_path):
    (tmp_path / "jogo_nim.py").write_text(source("first-to-fix-hides-crash"), encoding="utf-8")
    printed = grader("check", tmp_path / "jogo_nim.py", "--lang", "en").stdout
    first = printed.partition("Fix this first:\n")[2]
    assert first.startswith("✗ The championship has the right number of matches")
    assert "NameError" in first


def test_the_expected_score_line_holds_the_true_score(judge):
    (evidence,) = verdict(judge, source("reversed-score-expected-line"), "text.championship").evidence
    assert evidence.expected == "Placar: Você 0 X 3 Computador"


def test_no_value_is_expected_that_was_never_typed(judge):
    (evidence,) = verdict(judge, program(" or k == 0", ""), "user.zero").evidence
    assert evidence.expected is None
    assert evidence.actual == "0"


@pytest.mark.parametrize(("last_line", "blames_print"), [("print(k)", True), ("pass", False)])
def test_print_is_blamed_only_where_the_move_is_printed(judge, last_line, blames_print):
    message = verdict(judge, program("return k\n", f"{last_line}\n"), "user.valid").message.en
    assert ("print" in message) == blames_print


@pytest.mark.parametrize(
    ("old", "new", "check", "line"),
    [
        ('ganhou!" if vez', 'ganhou!" if True', "match.user_can_win", "Fim do jogo! O computador ganhou!"),
        ("seus += 1", "seus = 1", "championship.counted", "Placar: Você 1 X 1 Computador"),
        (
            "        restam(n)",
            "        n and restam(n + 1)",
            "match.reports",
            "Agora restam 3 peças no tabuleiro.",
        ),
    ],
)
def test_the_line_at_fault_is_shown(judge, old, new, check, line):
    assert verdict(judge, program(old, new), check).evidence[0].actual == line


def test_a_review_reason_quotes_the_line_that_was_not_understood(judge):
    (note,) = judge().judge(submission(program("Fim do jogo! O computador ganhou!", "Deu Zezinho!"))).review
    assert "“Deu Zezinho!”" in note.text.pt
