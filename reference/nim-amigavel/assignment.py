"""Jogo do NIM amigável: three levels, longer championships, and no typing mistake ends a game."""

from collections.abc import Callable
from functools import partial
from typing import Any

import games
import levels
from by_menu import or_by_menu
from games import HARDEST
from mistakes import mistakes
from nim_common import championships, computer, matches, program, rules, user, wording
from texts import say

from grader import Assignment, Run, Student, Text

POINTS = {
    "computer.winning": 1.0,
    "computer.endgame": 0.3,
    "computer.losing": 0.2,
    "easy.legal": 0.3,
    "easy.random": 0.5,
    "medium.legal": 0.3,
    "medium.random": 0.8,
    "user.valid": 0.3,
    "user.above_limit": 0.1,
    "user.zero": 0.1,
    "user.negative": 0.1,
    "user.above_remaining": 0.2,
    "user.retries": 0.1,
    "user.not_a_number": 0.3,
    "match.starter": 0.4,
    "match.play": 0.4,
    "match.reports": 0.4,
    "match.short": 0.1,
    "match.user_can_win": 0.1,
    "levels.match": 0.5,
    "levels.used": 0.3,
    "championship.rounds": 0.2,
    "championship.score": 0.2,
    "championship.counted": 0.1,
    "championship.champion": 0.1,
    "championship.lengths": 0.2,
    "program.mistakes": 0.6,
    **{f"text.{kind}": 0.1 for kind in wording.KINDS},
    "text.menu": 0.2,
    "text.prompts": 0.2,
}


class JudgedByMenuToo(Assignment):
    def check(self, id: str, **options: Any) -> Callable[[Any], Any]:
        add: Callable[[Any], Any] = super().check(id, **options)
        return lambda body: add(or_by_menu(id, body))


nim = JudgedByMenuToo(
    "nim-amigavel",
    title=Text("Jogo do NIM amigável", "The friendly game of NIM"),
    file="jogo_nim_amigavel.py",
    other_file_names=["JogoDoNimProposto.py"],
    functions=rules.FUNCTIONS,
    limits={"cpu_seconds": 0.5},
    sample_runs=[[3, 2, 4, 3, 3, 1, 2, 1, 3, 2, "dois", 2, 4, 3, 2]],
)


def add(check: str, body: Callable[[Student], list[Run]]) -> None:
    nim.check(check, points=POINTS[check], title=say(f"title.{check}"))(body)


nim.check("file.functions", points=0.5, title=rules.say("title.file.functions"))(
    partial(program.functions, HARDEST)
)
computer.add_checks(nim, HARDEST, POINTS)
for level, name in levels.NAMES.items():
    add(f"{name}.legal", partial(levels.legal, level))
    add(f"{name}.random", partial(levels.at_random, level))
user.add_checks(nim, HARDEST, POINTS)
matches.add_checks(nim, HARDEST, POINTS)
add("levels.match", games.random_matches)
add("levels.used", games.level_is_used)
championships.add_checks(nim, HARDEST, POINTS)
add("championship.lengths", games.lengths)
nim.check("program.menu", points=0.3, title=rules.say("title.program.menu"))(partial(program.menu, HARDEST))
add("program.mistakes", mistakes)
wording.add_checks(nim, HARDEST, POINTS)
