"""Jogo do NIM: one pile against a computer that plays to win."""

from functools import partial

from nim_common import championships, computer, matches, program, user, wording
from nim_common.rules import FUNCTIONS, Variant, say

from grader import Assignment, Text

POINTS = {
    "computer.winning": 2.0,
    "computer.endgame": 0.3,
    "computer.losing": 0.3,
    "user.valid": 0.6,
    "user.above_limit": 0.3,
    "user.zero": 0.2,
    "user.negative": 0.2,
    "user.above_remaining": 0.3,
    "user.retries": 0.3,
    "user.not_a_number": 0,
    "match.starter": 0.6,
    "match.play": 0.6,
    "match.reports": 0.6,
    "match.short": 0.1,
    "match.user_can_win": 0.2,
    "championship.rounds": 0.4,
    "championship.score": 0.3,
    "championship.counted": 0.2,
    "championship.champion": 0,
    **{f"text.{kind}": 0.2 for kind in wording.KINDS},
    "text.invalid": 0.1,
}
GAME = Variant()

nim = Assignment(
    "nim",
    title=Text("Jogo do NIM", "The game of NIM"),
    file="jogo_nim.py",
    functions=FUNCTIONS,
    limits={"cpu_seconds": 0.5},
    sample_runs=[[2, 3, 1, 2, 1, 3, 2, 2, 4, 3, 2]],
)
nim.check("file.functions", points=0.5, title=say("title.file.functions"))(partial(program.functions, GAME))
computer.add_checks(nim, GAME, POINTS)
user.add_checks(nim, GAME, POINTS)
matches.add_checks(nim, GAME, POINTS)
championships.add_checks(nim, GAME, POINTS)
nim.check("program.menu", points=0.5, title=say("title.program.menu"))(partial(program.menu, GAME))
wording.add_checks(nim, GAME, POINTS)
