"""A game whose functions cannot be called as stated is judged through its menu."""

import pytest

from tests.amigavel.test_levels import COIN, DRAW, REFERENCE
from tests.programs import EXAMPLES, changed, not_passed, submission

NAMES = ("computador_escolhe_jogada", "jogada_do_pc", "usuario_escolhe_jogada", "minha_jogada")
NAMES += ("partida(", "duelo(", "campeonato(", "torneio(")
UNSEEN = {"file.functions:missing-function", "computer.losing<file.functions"}
LIMIT, WINNING = "range(1, min(n, m) + 1)", "return n % (m + 1) or m"
ROWS = {
    "Médio is Fácil, and more than remain is taken": (
        (COIN, "MEDIO", LIMIT, "range(1, m + 1)"),
        "medium.random:medium-is-easy levels.used<medium.random user.above_remaining:accepts-more-than-remain",
    ),
    "draws above the pile, and takes too many": (
        (DRAW, "random.randint(1, m)", LIMIT, "range(1, n + 1)"),
        "easy.legal:random-above-pile medium.legal:random-above-pile user.above_limit:accepts-above-limit",
    ),
    "the championship drops the level": (("if partida(nivel)", "if partida(3)"), "levels.used:level-ignored"),
    "Impossível errs on large piles": (
        (WINNING, "return m if 50 < n and m < 50 else n % (m + 1) or m"),
        "computer.winning:leaves-no-multiple",
    ),
    "draws the pile, which floods a long game": (
        ("    if restantes == 1:", '    print("● " * restantes)\n    if restantes == 1:'),
        "",
    ),
    "zero is taken": (
        ("numero > 0 and", "numero >= (aceitos is None) and", LIMIT, "range(min(n, m) + 1)"),
        "user.zero:accepts-zero",
    ),
}


def losses(judge, source, **modules):
    lost = not_passed(judge("nim-amigavel").judge(submission(source, **modules)))
    return {f"{id}<{v.blocked_by}" if v.blocked_by else f"{id}:{v.diagnosis}" for id, v in lost.items()}


@pytest.mark.slow
def test_a_game_in_a_sibling_module_loses_only_its_functions_and_what_no_player_sees(judge):
    lost = losses(judge, "import jogo\njogo.main()\n", jogo=REFERENCE)
    assert lost == {"file.functions:function-out-of-reach", "computer.losing<file.functions"}


@pytest.mark.parametrize(
    "row", [*list(ROWS)[:1], *(pytest.param(row, marks=pytest.mark.slow) for row in list(ROWS)[1:])]
)
@pytest.mark.slow
def test_under_other_names_a_fault_costs_what_names_it(judge, row):
    changes, lost = ROWS[row]
    assert losses(judge, changed(REFERENCE, *changes, *NAMES)) == UNSEEN | set(lost.split())


@pytest.mark.slow
def test_a_crash_in_the_match_is_charged_to_the_match(judge):
    source = changed(REFERENCE, '"tirou", tiradas, "peças."', '"tirou" + tiradas', *NAMES)
    lost = losses(judge, source)
    assert "match.play:text-mixed-with-number" in lost
    assert not [loss for loss in lost if loss.endswith(":None")]


def test_a_program_that_plays_nothing_earns_nothing_through_its_menu(judge):
    verdicts = judge("nim-amigavel").judge(submission("while True:\n    input('Opção: ')\n")).verdicts
    assert [verdict.id for verdict in verdicts if verdict.status in ("passed", "error")] == ["file.compiles"]


@pytest.mark.slow
def test_the_computers_function_is_told_from_one_that_plays_the_rest_of_the_match(judge):
    folder = EXAMPLES / "nim-amigavel/jussara"
    source = changed((folder / "jogo_nim_amigavel.py").read_text(encoding="utf-8"), NAMES[0], "lance")
    lost = losses(judge, source, entradas=(folder / "entradas.py").read_text(encoding="utf-8"))
    assert lost == UNSEEN
