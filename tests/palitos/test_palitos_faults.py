"""Programs with one fault lose what names it, and right ones in any shape lose no behaviour check."""

import pytest

from tests.programs import ROOT, changed, not_passed, submission

pytestmark = pytest.mark.slow

REFERENCE = (ROOT / "reference/nim-palitos/nim_palitos.py").read_text(encoding="utf-8")
ROW = 'print(f"{numero}:" + " |" * palitos)'
ASK_ROW = 'numero = ler_numero(f"Jogador {jogador}, qual fileira? ")'
ASK_COUNT = 'quantidade = ler_numero("Quantos palitos? ")'
REFUSAL = 'print("Jogada inválida! Tente de novo.")\n        desenhar(fileiras)'
WIN = 'print(f"Jogador {adversario(jogador)} venceu!")'
WARNING = 'print("Que bobagem! Você tirou todos os palitos.")'
BLUNDER_WIN = 'print(f"Jogador {jogador} venceu!")'
MOVE = "jogar(jogador, fileiras)\n        desenhar(fileiras)"
MAIN = "    partida()\n"
NEXT = "\n        "

FAULTS = {
    "an empty row 0": (("range(1, total", "range(0, total"), "diagram.start:labels-from-zero"),
    "odd rows": (("numero: numero for", "numero: 2 * numero - 1 for"), "diagram.start:wrong-start"),
    "labels from 0": (('f"{numero}:"', 'f"{numero - 1}:"'), "diagram.start:labels-from-zero"),
    "rows typed from 0": (
        (ASK_ROW, ASK_ROW + " + 1"),
        "move.accepted:rows-from-zero typing.mistakes<move.accepted",
    ),
    "no opening diagram": (
        ("desenhar(fileiras)\n    jogador = 1", "jogador = 1"),
        "diagram.start:no-diagram",
    ),
    "empty rows hidden": ((ROW, "palitos and " + ROW), "diagram.empty_row:empty-row-hidden"),
    "no last diagram": (
        (MOVE, f"jogar(jogador, fileiras){NEXT}sum(fileiras.values()) > 1 and desenhar(fileiras)"),
        "diagram.final:last-not-drawn",
    ),
    "player 2 starts": (
        ("jogador = 1\n", "jogador = 2 if len(fileiras) > 1 else 1\n"),
        "turns:wrong-player",
    ),
    "always calls player 1": (("Jogador {jogador}, qual", "Jogador 1, qual"), "turns:wrong-player"),
    "row 0 is the last": ((ASK_ROW, ASK_ROW + " or len(fileiras)"), "refuse.row:accepts-row-zero"),
    "row unchecked": (("numero in fileiras and ", ""), "refuse.row:*"),
    "limit of the full row": (("<= fileiras[numero]", "<= numero"), "refuse.too_many:accepts-count-above"),
    "takes 0": (("1 <= quantidade", "0 <= quantidade"), "refuse.too_few:accepts-count-zero"),
    "takes -1": (("1 <= quantidade", "0 != quantidade"), "refuse.too_few:accepts-count-negative"),
    "checks once": (
        (REFUSAL, NEXT.join([REFUSAL, ASK_ROW, ASK_COUNT, "fileiras[numero] -= quantidade", "return"])),
        "refuse.again:*",
    ),
    "no redraw": ((REFUSAL, REFUSAL.split("\n")[0]), "refuse.redraw:not-redrawn"),
    "loses the turn": ((REFUSAL, REFUSAL.split("\n")[0] + NEXT + "return"), "refuse.same_player:loses-turn"),
    "silent refusal": ((REFUSAL, "desenhar(fileiras)"), "text.invalid:message-missing"),
    "silent about a bad row": (
        ('print("Jogada inv', 'numero in fileiras and print("Jogada inv'),
        "text.invalid:message-missing",
    ),
    "calls the second player 3": (
        ("return 2 if", "return 3 if"),
        "turns:wrong-player end.one_row:wrong-end-one-row",
    ),
    "inverted winner": (
        (WIN, BLUNDER_WIN),
        "end.winner:wrong-end-winner end.one_row:wrong-end-one-row",
    ),
    "player 2 always wins": ((WIN, 'print("Jogador 2 venceu!")'), "end.winner:wrong-end-winner"),
    "blunder wins": ((BLUNDER_WIN, WIN), "blunder.winner:wrong-blunder-winner"),
    "both win a blunder": ((BLUNDER_WIN, BLUNDER_WIN + NEXT + WIN), "blunder.winner:wrong-blunder-winner"),
    "no warning": ((WARNING, "pass"), "blunder.warning:no-warning text.blunder<blunder.warning"),
    "needs two rows": (("total >= 1", "total >= 2"), "end.one_row:no-winner"),
    "crash after the win": (
        (WIN, WIN + NEXT + "len(fileiras) > 1 and fim"),
        "end.last_stick:* end.winner<end.last_stick",
    ),
}

SHAPES = {
    "a total below": (ROW, 'print("|" * palitos)\n    print("Palitos:", sum(fileiras.values()))'),
    "counts first": (ROW, 'print(f"({palitos})", "| " * palitos)'),
    "stars without labels": (ROW, 'print("*" * palitos)'),
    "centred pyramid": (ROW, 'print(("! " * palitos).center(30))'),
    "counts in brackets": (ROW, 'print("| " * palitos, f"[{palitos}]")'),
    "lists": (ROW, 'print("Linha", numero, "->", ["|"] * palitos)'),
    "colours": (ROW, 'print(f"\\033[33m{numero}) " + "l " * palitos + "\\033[0m")'),
    "drawn twice": (MOVE, MOVE + NEXT + "desenhar(fileiras)"),
    "player on the line before": (
        ASK_ROW,
        f'print("Vez do JOGADOR", jogador){NEXT}numero = ler_numero("Fileira: ")',
    ),
    "prompts by print": ("int(input(pergunta))", 'int(print(pergunta) or input("> "))'),
    "odd prompts": ("qual fileira? ", "de onde? ", "Quantos palitos? ", "E vai levar? "),
    "the loser is named": (WIN, 'print(f"Jogador {jogador} perdeu")'),
    "praise": (WIN, 'print(f"Parabéns, jogador {adversario(jogador)}! Você ganhou!")'),
    "warning and winner in a line": (
        *(WARNING, "pass"),
        *(BLUNDER_WIN, 'print(f"Jogador {3 - jogador} vacilou e a vitória é do jogador {jogador}")'),
    ),
    "pauses": (MOVE, MOVE + NEXT + 'input("Aperte Enter para continuar")'),
    "one more input": (MAIN, MAIN + "    input()\n"),
    "starts over": (MAIN, "    while True:\n    " + MAIN),
    "exit": (MAIN, MAIN + "    exit()\n"),
    "bad row refused at once": (
        ASK_COUNT,
        ASK_COUNT + " if fileiras.get(numero) else 0",
    ),
}


def losses(judge, source, **terms):
    judgement = judge("nim-palitos", **terms).judge(submission(source, "nim_palitos.py"))
    return {
        id: f"<{verdict.blocked_by}" if verdict.blocked_by else f":{verdict.diagnosis}"
        for id, verdict in not_passed(judgement).items()
    }


@pytest.mark.parametrize("wording, seed", [("exact", 1), ("strict", 2), ("loose", 3)])
def test_the_reference_loses_nothing(judge, wording, seed):
    assert losses(judge, REFERENCE, wording=wording, seed=seed) == {}


@pytest.mark.parametrize(
    "change, strictest_to_forgive",
    [((WIN, "print()" + NEXT + WIN), "exact"), (("venceu!", "VENCEU"), "loose")],
)
def test_each_wording_mode_forgives_what_it_says(judge, change, strictest_to_forgive):
    source = changed(REFERENCE, *change)
    stricter = {"exact": ("strict", 2), "loose": ("exact", 1)}[strictest_to_forgive]
    assert losses(judge, source, wording=strictest_to_forgive) == {}
    assert losses(judge, source, wording=stricter[0], seed=stricter[1]).keys() == {"text.winner"}


@pytest.mark.parametrize("row", FAULTS)
def test_a_fault_costs_what_names_it(judge, row):
    change, expected = FAULTS[row]
    lost = losses(judge, changed(REFERENCE, *change))
    # A star stands for a crash, which the engine diagnoses.
    assert {id + (":*" if f"{id}:*" in expected else why) for id, why in lost.items()} == set(
        expected.split()
    )


@pytest.mark.parametrize("row", SHAPES)
def test_a_fair_shape_loses_no_behaviour_check(judge, row):
    lost = losses(judge, changed(REFERENCE, *SHAPES[row]))
    assert {id: why for id, why in lost.items() if not id.startswith("text.")} == {}


@pytest.mark.parametrize(
    "source",
    [
        "",
        "exit()",
        "1 / 0",
        "while True: input()",
        "while True: input('Fileira? ')",
        "while True: input('Jogador 1: ')",
    ],
)
def test_a_program_that_does_not_play_passes_no_behaviour_check(judge, source):
    judgement = judge("nim-palitos").judge(submission(source, "nim_palitos.py"))
    assert judgement.error is None
    assert {verdict.id for verdict in judgement.verdicts if verdict.status == "passed"} == {"file.compiles"}


def test_turns_are_not_passed_before_the_second_player_is_called(judge):
    assert losses(judge, changed(REFERENCE, MOVE, MOVE + NEXT + "1 / 0"))["turns"] == "<move.accepted"


@pytest.mark.parametrize(
    "fault, check, line",
    [
        ("always calls player 1", "turns", "Jogador 1, qual fileira? "),
        ("blunder wins", "blunder.winner", "Jogador 2 venceu!"),
        ("odd rows", "diagram.start", "2: | | |"),
    ],
)
def test_a_failure_carries_the_printed_line(judge, fault, check, line):
    source = changed(REFERENCE, *FAULTS[fault][0])
    verdict = not_passed(judge("nim-palitos").judge(submission(source, "nim_palitos.py")))[check]
    assert verdict.evidence[0].actual == line


def test_a_review_quotes_the_line_that_was_not_understood(judge):
    source = changed(REFERENCE, WIN, 'print("A taça é do", adversario(jogador))')
    (note,) = judge("nim-palitos").judge(submission(source, "nim_palitos.py")).review
    assert '"A taça é do 2"' in note.text.pt
