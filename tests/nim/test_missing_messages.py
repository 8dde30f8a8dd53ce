"""A message that is left out is placed where it was due, and told in the same round as the others."""

import pytest

from tests.nim.beginner import ADVICE, program
from tests.programs import EXAMPLES, REFERENCE, changed, not_passed, submission

WELCOME = 'print("Bem-vindo ao jogo do NIM! Escolha:")'


def without(source, *lines):
    return changed(source, *(text for line in lines for text in (line, "pass")))


@pytest.fixture(scope="module")
def quiet(judge):
    """The failures of a program that lacks a message of each check."""
    lines = (
        'print("Você escolheu um campeonato!")',
        'print("**** Rodada", r, "****")',
        'print("Oops! Jogada inválida! Tente de novo.")',
        'print("Agora resta apenas uma peça no tabuleiro.")',
        'tirou("Você", k)',
        'print("Placar: Você", seus, "X", meus, "Computador")',
    )
    return not_passed(judge().judge(submission(without(program(), WELCOME, *lines))))


def test_the_welcome_is_due_before_the_first_line_of_the_menu(quiet):
    place = quiet["text.menu"].location
    assert place.source == 'print("1 - para jogar uma partida isolada")'
    assert "due before this line" in place.remark.en


def test_the_score_is_due_after_the_final_heading(quiet):
    assert "due after this line printed “**** Final" in quiet["championship.score"].location.remark.en


@pytest.mark.parametrize(
    ("check", "told"),
    [
        ("text.menu", "Bem-vindo"),
        ("text.menu", "Você escolheu um campeonato!"),
        ("text.championship", "Rodada"),
        ("text.invalid", "Oops!"),
        ("match.reports", "the user took 1"),
        ("match.reports", "left 1 on the table"),
    ],
)
def test_every_missing_message_is_told_at_once(quiet, check, told):
    assert told in quiet[check].finding.en


def test_the_champions_line_is_not_taken_for_a_missing_winner_in_other_words(judge):
    source = without(REFERENCE, 'print("Fim do jogo!", jogador, "ganhou!")')
    assert not_passed(judge().judge(submission(source)))["text.winner"].blocked_by == "match.play"


DAVI = (EXAMPLES / "nim/davi/jogo_nim.py").read_text(encoding="cp1252").partition("\n")[2]


def test_a_message_due_after_a_function_ends_is_also_placed_before_the_callers_next_line(judge):
    final = not_passed(judge().judge(submission(DAVI)))["text.championship"].evidence[-1]
    assert final.location.remark.en.endswith("before “Placar: Você 0 X 3 Computador”, which line 70 printed.")


def test_mending_each_difference_that_was_listed_leaves_no_new_one(judge):
    mended = changed(
        DAVI,
        *("        campeonato ()", '        print("Você escolheu um campeonato!")\n        campeonato ()'),
        *("O computador começa!", "Computador começa!"),
        *('"1 peça"', '"uma peça"'),
        '"O tabuleiro ficou com %s.\\n" % escrevePecas (n)',
        'f"Agora restam {n} peças no tabuleiro." if n > 1 else "Agora resta apenas uma peça no tabuleiro."',
        *("Jogada inválida.", "Oops! Jogada inválida! Tente de novo."),
        *("--- %dª rodada ---", "**** Rodada %d ****"),
        *("\\nPlacar", "**** Final do campeonato! ****\\nPlacar"),
    )
    assert set(not_passed(judge().judge(submission(mended)))) == set(ADVICE)
