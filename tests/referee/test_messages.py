"""How printed lines are read."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import Game, Said, Screen

GAME = Game(
    {
        "left": ["Restam {n} peças", re.compile(r"Só sobr\w+ (?P<n>\w+)")],
        "won": "Venceu",
        "again": "Venceu de novo",
        "row": lambda line: {"sticks": line.count("|")} if "|" in line else None,
    }
)


def read(text, game=GAME):
    return [(said.name, said.slots) for said in Screen(text, reader=game.read).messages]


@pytest.mark.parametrize(
    "line, expected",
    [
        ("Agora RESTAM 12 pecas no tabuleiro.", [("left", {"n": 12})]),
        ("resta uma peça", [("left", {"n": 1})]),
        ("Resta(m): -2 peça(s)", [("left", {"n": -2})]),
        ("Restam 2.0 peças", [("left", {"n": 2})]),
        ("so sobraram duas", [("left", {"n": 2})]),
        ("Restam 3 peças. Venceu!", [("left", {"n": 3}), ("won", {})]),
        ("Venceu de novo!", [("again", {})]),
        ("3: | |", [("row", {"sticks": 2})]),
        ("Restam muitas peças", []),
        ("Você não venceu", []),
        ("Convenceu", []),
    ],
)
def test_a_line_is_read_tolerantly(line, expected):
    assert read(line) == expected


@given(st.integers(-(10**9), 10**9), st.sampled_from([str.upper, str.title, str]), st.sampled_from(" \t*:"))
def test_any_number_is_read_back_whatever_the_case_and_spacing(n, case, gap):
    assert read(case(f"Restam{gap}{n}{gap}peças")) == [("left", {"n": n})]


def test_a_reader_sees_the_whole_screen():
    def under_a_heading(screen):
        yield Said("score", screen.lines.index("Placar") + 1, points=3)

    (said,) = Screen("Placar\n3 pontos", reader=Game(reader=under_a_heading).read).said("score")
    assert (said.text, said.points) == ("3 pontos", 3)


@pytest.mark.parametrize(
    "prompt, key",
    [
        ("Pressione <ENTER> para continuar", ""),
        ("[Enter]", ""),
        ("Press any key", ""),
        ("Como você se chama? ", "Jogador"),
        ("Digite o palpite e pressione Enter: ", None),
        ("Palpite (ou Enter para sair): ", None),
        ("Quantas peças? Tecle Enter ao final. ", None),
        ("Enter a number: ", None),
    ],
)
def test_only_pauses_and_names_are_passed(prompt, key):
    assert Screen(prompt).aside() == key
