"""The names and words of the exercise."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from grader import Catalogue, Diagnosis

COMPUTER = "computador_escolhe_jogada"
USER = "usuario_escolhe_jogada"
MATCH = "partida"
CHAMPIONSHIP = "campeonato"
FUNCTIONS = (COMPUTER, USER, MATCH, CHAMPIONSHIP)
PLAYER = {USER: "user", COMPUTER: "computer"}

say = Catalogue(Path(__file__).with_name("messages"))


def cause(key: str, **slots: object) -> Diagnosis:
    """What follows a dot in `key` chooses among the sentences of one diagnosis."""
    name = key.partition(".")[0]
    title = say(f"cause.{name}") if f"cause.{name}" in say else None  # the grader has titles for its own
    return Diagnosis(name, say(f"why.{key}", **slots), title=title)


def is_number(value: object) -> TypeGuard[float]:
    return type(value) is int or (type(value) is float and value.is_integer())


def user_should_start(n: int, m: int) -> bool:
    return n % (m + 1) == 0


@dataclass(frozen=True)
class Variant:
    """How one version of the game is called. With a `level`, the functions and the menu take it too."""

    level: int | None = None
    rounds: int = 3
    perfect: bool = True  # the computer follows the winning strategy

    @property
    def extra(self) -> tuple[int, ...]:
        return () if self.level is None else (self.level,)

    def arguments(self, goal: str) -> tuple[int, ...]:
        return (*self.extra, self.rounds) if self.extra and goal == CHAMPIONSHIP else self.extra

    def menu_keys(self, goal: str) -> tuple[int, ...]:
        return (*self.extra, 1 if goal == MATCH else 2, *self.arguments(goal)[1:])


@dataclass(frozen=True)
class Route:
    """How to reach a match or a championship in one program."""

    variant: Variant
    goal: str
    by_script: bool = False
    load_keys: tuple[int, ...] = ()
    computer: str = COMPUTER  # what the program calls its computer's function
