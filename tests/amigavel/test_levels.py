import runpy
import sys
from math import comb

import pytest

from grader.core.settings import Settings
from grader.grading.pool import run_all, usable_cores
from grader.grading.problem_set import Exercise
from tests.programs import ROOT, changed, not_passed, submission

FOLDER = ROOT / "reference/nim-amigavel"
REFERENCE = (FOLDER / "jogo_nim_amigavel.py").read_text(encoding="utf-8")
COIN = "MEDIO and cara_ou_coroa()"
DRAW = "random.randint(1, min(n, m))"
STARTER = "n % (m + 1) == 0 if nivel == IMPOSSIVEL else cara_ou_coroa()"
MEDIUM_IS_EASY = changed(REFERENCE, COIN, "MEDIO")
ROWS = {
    "a quarter of the time": (COIN, "MEDIO and random.random() >= 0.25", ""),
    "four times in five": (COIN, "MEDIO and random.random() >= 0.8", ""),
    "the user always starts the random levels": (STARTER, "n % (m + 1) == 0 or nivel != IMPOSSIVEL", ""),
    "seeds itself": ("FACIL = 1", "FACIL = 1\nrandom.seed(42)", ""),
    "Médio calls itself": (
        f"    if nivel == FACIL or (nivel == {COIN}):",
        "    if nivel == MEDIO:\n        return computador_escolhe_jogada(n, m, random.choice([1, 3]))\n"
        "    if nivel == 1:",
        "",
    ),
    "Médio is Fácil": (COIN, "MEDIO", "medium.random:medium-is-easy"),
    "Médio is Impossível": (COIN, "0", "medium.random:medium-too-strong"),
    "Médio seldom thinks": (COIN, "MEDIO and random.random() > 0.1", "medium.random:medium-too-weak"),
    "Médio decides by the pile": (COIN, "MEDIO and n == 150", "medium.random:not-random"),
    "Fácil is Impossível": ("nivel == FACIL or ", "", "easy.random:easy-too-strong"),
    "Fácil takes one": (DRAW, f"1 if nivel == FACIL else {DRAW}", "easy.random:not-random"),
    "never draws the most": (
        DRAW,
        "random.randint(1, max(min(n, m) - 1, 1))",
        "easy.random:move-never-drawn",
    ),
    "draws above the pile": (
        DRAW,
        "random.randint(1, m)",
        "easy.legal:random-above-pile medium.legal:random-above-pile",
    ),
    "Impossível always starts": (
        STARTER,
        "nivel != IMPOSSIVEL and cara_ou_coroa()",
        "match.starter:wrong-starter",
    ),
    "Impossível takes m of fewer": (
        "return n % (m + 1) or m",
        "return m if n < m and nivel == IMPOSSIVEL else n % (m + 1) or m",
        "computer.endgame:takes-more-than-remain program.menu:plays-past-the-end",
    ),
    "the championship drops the level": (
        "if partida(nivel):",
        "if partida(IMPOSSIVEL):",
        "levels.used:level-ignored",
    ),
    "always three matches": ("range(1, partidas + 1)", "range(1, 4)", "championship.lengths:too-few-matches"),
    "accepts four matches": ("[3, 5, 7, 9])", "range(3, 10))", "program.mistakes:mistake-not-asked-again"),
    "text for n crashes": (
        'leia_resposta("\\nQuantas peças? ")',
        'int(input("\\nQuantas peças? "))',
        "program.mistakes:text-is-not-a-number",
    ),
    "no start message at Fácil": (
        '        print("Você começa!")\n    else:',
        '        nivel == FACIL or print("Você começa!")\n    elif nivel != FACIL:',
        "levels.match:start-not-announced",
    ),
}


@pytest.mark.parametrize("wording", ["exact", "strict", "loose"])
def test_the_reference_passes_every_check(judge, wording):
    assert not_passed(judge("nim-amigavel", wording=wording).judge(submission(REFERENCE))) == {}


@pytest.mark.slow
@pytest.mark.parametrize("row", ROWS)
def test_a_change_costs_only_what_names_it(judge, row):
    old, new, lost = ROWS[row]
    verdicts = not_passed(judge("nim-amigavel").judge(submission(changed(REFERENCE, old, new))))
    assert {f"{id}:{verdict.diagnosis}" for id, verdict in verdicts.items()} == set(lost.split())


def test_a_right_program_fails_by_chance_less_than_once_in_a_million(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(FOLDER), str(FOLDER.parent), *sys.path])
    known = set(sys.modules)
    levels = runpy.run_path(str(FOLDER / "levels.py"))
    for name in set(sys.modules) - known:
        del sys.modules[name]

    def outside(level, chance):
        calls, (fewest, most) = levels["CALLS"][level], levels["WINNING_MOVES"][level]
        hits = [k for k in range(calls + 1) if not fewest <= k <= most]
        return sum(comb(calls, k) * chance**k * (1 - chance) ** (calls - k) for k in hits)

    lucky = 1 / levels["LIMIT"]
    medium = max(outside(2, p + (1 - p) * luck) for p in (0.25, 0.5, 0.8) for luck in (0, lucky))
    never_misses = (0.8 + 0.2 * lucky) ** levels["MOVES_TO_SEE_A_MISS"]
    assert (
        0 < outside(1, lucky) + medium + 3 * (2 / 3) ** levels["CALLS_FOR_EVERY_MOVE"] + never_misses < 1e-6
    )


def _under_seed(seed):
    # Another program than the reference, so that it draws other numbers.
    right = changed(
        REFERENCE, COIN, "MEDIO and random.random() >= 0.25", DRAW, "random.choice(range(min(n, m))) + 1"
    )
    with Exercise(Settings("nim-amigavel", seed=seed)).judge as judge:
        return [set(not_passed(judge.judge(submission(source)))) for source in (right, MEDIUM_IS_EASY)]


@pytest.mark.slow
def test_two_hundred_seeds_agree():
    outcomes = dict(run_all(_under_seed, range(200), usable_cores()))
    assert outcomes == {seed: [set(), {"medium.random"}] for seed in range(200)}
