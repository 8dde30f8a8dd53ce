"""No program, whatever it prints, asks or returns, is left without a mark."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.programs import ROOT, submission
from tests.properties.inputs import odd_text, perhaps_damaged

SOLUTIONS = {"nim": "jogo_nim.py", "nim-amigavel": "jogo_nim_amigavel.py", "nim-palitos": "nim_palitos.py"}
LINES = """Quantas peças?|Limite de peças por jogada?|Quantas peças você vai tirar?|Você começa!|Computador começa!
O computador tirou # peças.|Você tirou # peças.|Você tirou todas.|Tirou #|Agora restam # peças no tabuleiro.|#
Fim do jogo! O computador ganhou!|Você ganhou!|Você perdeu|Oops! Jogada inválida!|**** Rodada # ****|Sua vez
Final do campeonato!|Placar: Você # X # Computador|Você: #|Computador: #|Jogar de novo? (s/n)|Qual é o seu nome?
Pressione enter|1 - partida isolada 2 - campeonato|1 - Fácil 2 - Médio|Quantas partidas?|Quantas fileiras?
Jogador #, qual fileira?|Quantos palitos?|Jogador # venceu!|Vencedor: #|Parabéns, jogador #|#: I I|I I I|(#, #)"""
VALUES = (
    *("None", "True", "0", "-1", "2", "2.0", "0.5", "10**400", "-10**5000", "1e308", "float('nan')", "1j"),
    *(
        "float('inf')",
        "'1'",
        "'²'",
        "'9' * 5000",
        "'\\ud800'",
        "b'1'",
        "[]",
        "[1]",
        "(1, 2)",
        "{1: []}",
        "print",
    ),
)
# Stands before a solution, and now and then changes what it prints, asks and returns.
NOISE = """
import builtins, random as _random
_chance = _random.Random({seed})
def _now(way):
    return way in {ways!r} and _chance.random() < {rate}
def print(*parts):
    if _now("add"):
        builtins.print(_chance.choice({lines!r}))
    if _now("ask"):
        builtins.input(_chance.choice({lines!r}))
    if _now("stop"):
        raise _chance.choice([SystemExit, ValueError])(_odd(1))
    if not _now("drop"):
        builtins.print(*map(_odd, parts))
def input(prompt=""):
    if _now("guess"):
        return str(_chance.randint(0, 3))
    return builtins.input(_chance.choice({lines!r}) if _now("reword") else prompt)
def _odd(value, way="show"):
    return _chance.choice([{values}]) if _now(way) else value
"""
WAYS = ("add", "ask", "stop", "drop", "guess", "reword", "show", "return", "pass")


NUMBERS = ("0", "1", "2", "3", "-1", "2.0", "٣", "²", "9" * 12, "9" * 5000)


@st.composite
def lines(draw):
    line = draw(st.sampled_from(re.split("[|\n]", LINES)))
    line = re.sub("#", lambda _: draw(st.sampled_from(NUMBERS)), line)
    return draw(perhaps_damaged(line) | odd_text.map(lambda odd: (line + odd) * 30))[:6000]


noises = st.builds(
    NOISE.format,
    seed=st.integers(),
    ways=st.lists(st.sampled_from(WAYS), min_size=1, max_size=3, unique=True),
    rate=st.sampled_from([0.3, 0.03, 0.1, 1]),
    lines=st.lists(lines(), min_size=1, max_size=8),
    values=st.lists(st.sampled_from(VALUES), min_size=1, max_size=5).map(", ".join),
)


@pytest.mark.slow
@pytest.mark.parametrize("assignment", SOLUTIONS)
@settings(max_examples=max(2, settings().max_examples // 50))  # each example plays a whole rubric
@given(noise=noises)
def test_a_noisy_program_gets_a_verdict_on_every_check(judge, assignment, noise):
    name = SOLUTIONS[assignment]
    source = (ROOT / "reference" / assignment / name).read_text(encoding="utf-8")
    source = re.sub(r"(?m)^( +return) (.+)$", r'\1 _odd(\2, "return")', source)
    source = re.sub(r"(= \w+_escolhe_jogada)\(n, m", r'\1(_odd(n, "pass"), _odd(m, "pass")', source)
    judgement = judge(assignment).judge(submission(noise + source, name))
    assert judgement.error is None, judgement.error
    assert judgement.verdicts[0].status == "passed"  # it compiled, so the rubric did play it
    assert len(repr(judgement)) < 3_000_000
