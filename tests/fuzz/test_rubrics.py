"""No program, whatever it prints, asks or returns, is left without a mark."""

import re

import pytest

from tests.fuzz.fuzzing import ODD, fuzz, mutated
from tests.programs import ROOT, submission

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


def any_line(chance):
    numbers = ("0", "1", "2", "3", "-1", "2.0", "٣", "²", "9" * 12, "9" * 5000)
    line = re.sub("#", lambda _: chance.choice(numbers), chance.choice(re.split("[|\n]", LINES)))
    return chance.choice((line, line, line, mutated(chance, line), (line + chance.choice(ODD)) * 30))[:6000]


def noisy(chance, source):
    ways = chance.sample(WAYS, chance.randint(1, 3))
    source = re.sub(r"(?m)^( +return) (.+)$", r'\1 _odd(\2, "return")', source)
    source = re.sub(r"(= \w+_escolhe_jogada)\(n, m", r'\1(_odd(n, "pass"), _odd(m, "pass")', source)
    noise = NOISE.format(
        seed=chance.random(),
        ways=ways,
        rate=chance.choice((0.03, 0.1, 0.3, 1)),
        lines=[any_line(chance) for _ in range(chance.choice((1, 3, 8)))],
        values=", ".join(chance.sample(VALUES, chance.choice((1, 2, 5)))),
    )
    return noise + source


@pytest.mark.parametrize("assignment", SOLUTIONS)
def test_a_noisy_program_gets_a_verdict_on_every_check(judge, assignment):
    name = SOLUTIONS[assignment]
    source = (ROOT / "reference" / assignment / name).read_text(encoding="utf-8")

    def attempt(chance):
        judgement = judge(assignment).judge(submission(noisy(chance, source), name))
        assert judgement.error is None, judgement.error
        assert judgement.verdicts[0].status == "passed"  # it compiled, so the rubric did play it
        assert len(repr(judgement)) < 3_000_000

    fuzz(2, attempt)
