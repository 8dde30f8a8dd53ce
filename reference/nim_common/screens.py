"""A dialogue as a series of screens: what was printed between one key and the next."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from grader import Call, Dialogue, fold

from .facts import Fact, read_line

_MOST_LINES = 300
_MOST_PAUSES = 5
_ASKS_FOR_PIECES = re.compile(r"pe[cs]+as?\b|palito|\b[nm]\b|limite")
_ASKS_FOR_A_MOVE = re.compile(r"tira|remov|pegar|sua jogada|sua vez")
_ASKS_FOR_THE_LIMIT = re.compile(r"limite|maxim|por (jogada|rodada|vez|turno)")
_OFFERS_A_CHOICE = re.compile(r"isolad|unica|opcao|escolha|facil")
_YES_OR_NO = re.compile(r"\bs ?(/|ou|,) ?n\b|\bsim\b|\by ?/ ?n\b|\[s\]|\(s\)")
_PAUSE = re.compile(
    r"(pressione|aperte|tecle|digite|de) (a tecla |um |o )?\W?enter\b|qualquer tecla|\benter\W* para"
)


@dataclass(frozen=True)
class Label:
    """Lines that stand at the place of one message. `check` is the text check that scores it."""

    check: str
    forms: tuple[str, ...]
    lines: tuple[int, ...]


@dataclass
class Screen:
    text: str
    calls: list[Call]
    waiting: bool
    labels: list[Label] = field(default_factory=list)

    @cached_property
    def lines(self) -> list[str]:
        lines = self.text.split("\n")
        return lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES // 2] + lines[-_MOST_LINES // 2 :]

    @cached_property
    def facts(self) -> list[tuple[int, Fact]]:
        read = [(index, fact) for index, line in enumerate(self.lines) if line for fact in read_line(line)]
        return _without_recap(read)

    def said(self, *kinds: str) -> list[Fact]:
        return [fact for _, fact in self.facts if fact.kind in kinds]

    def called(self, function: str) -> list[Call]:
        return [call for call in self.calls if call.function == function]

    def label(self, check: str, forms: tuple[str, ...], lines: list[int]) -> None:
        if lines:
            self.labels.append(Label(check, forms, tuple(sorted(set(lines)))))

    @cached_property
    def prompt_line(self) -> int | None:
        """The last line with words: a prompt may be printed first and then read with a bare `input()`."""
        worded = (
            index for index in reversed(range(len(self.lines))) if re.search(r"\w", fold(self.lines[index]))
        )
        return next(worded, None) if self.waiting else None

    @cached_property
    def prompt(self) -> str:
        """Folded and without its numbers, so that two askings of one question are equal."""
        return (
            ""
            if self.prompt_line is None
            else re.sub(r"\d+", "0", fold(self.lines[self.prompt_line])).strip()
        )

    @property
    def asks_for_pieces(self) -> bool:
        offers_a_choice = "campeonato" in self.prompt and "pecas" not in self.prompt
        return bool(_ASKS_FOR_PIECES.search(self.prompt)) and not (self.asks_yes_or_no or offers_a_choice)

    @property
    def asks_for_the_limit(self) -> bool:
        return bool(_ASKS_FOR_THE_LIMIT.search(self.prompt))

    @property
    def asks_for_a_move(self) -> bool:
        return (
            bool(_ASKS_FOR_A_MOVE.search(self.prompt))
            and not self.asks_for_the_limit
            and not self.said_last("move")
        )

    @property
    def asks_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.search(self.prompt))

    def said_last(self, kind: str) -> bool:
        return any(index == self.prompt_line and fact.kind == kind for index, fact in self.facts)

    @cached_property
    def is_menu(self) -> bool:
        text = fold("\n".join(self.lines[-12:]))
        options = re.search(r"\b1\b", text) and re.search(r"\b2\b", text)
        offers = _OFFERS_A_CHOICE.search(text) or ("campeonato" in text and "partida" in text)
        return self.waiting and bool(options and offers) and not self.asks_for_pieces


def _without_recap(facts: list[tuple[int, Fact]]) -> list[tuple[int, Fact]]:
    """Moves listed after the winner, ending in those just played, are the match's history."""
    won = next((at for at, (_, fact) in enumerate(facts) if fact.kind == "winner"), None)
    if won is None:
        return facts
    played, listed = (
        [fact for _, fact in part if fact.kind == "move"] for part in (facts[:won], facts[won:])
    )
    if not played or listed[-len(played) :] != played:
        return facts
    return facts[:won] + [found for found in facts[won:] if found[1].kind not in ("move", "count", "number")]


class Table:
    """Types into a dialogue, going past what the statement leaves open: a pause, a request for a name."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.screens: list[Screen] = []
        self._look()

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    def type(self, key: object) -> Screen:
        self.dialogue.type(key)
        self._look()
        return self.screen

    def _look(self) -> None:
        dialogue = self.dialogue
        screen = Screen(dialogue.screen, dialogue.calls, dialogue.waiting)
        for _ in range(_MOST_PAUSES):
            wants_name = re.search(r"\bnome\b|se chama", screen.prompt)
            if not (wants_name or _PAUSE.search(screen.prompt)) or screen.is_menu or "quant" in screen.prompt:
                break
            dialogue.type("Jogador" if wants_name else "")
            screen = Screen(
                f"{screen.text}\n{dialogue.screen}", screen.calls + dialogue.calls, dialogue.waiting
            )
        self.screens.append(screen)
