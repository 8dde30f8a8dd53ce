"""What a NIM screen says, and what it asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from grader import Game, Said, Screen, fold

from .facts import read_line

_ASKS_FOR_PIECES = re.compile(r"pe[cs]+as?\b|palito|\b[nm]\b|limite")
_ASKS_FOR_A_MOVE = re.compile(r"tira|remov|pegar|sua jogada|sua vez")
_ASKS_FOR_THE_LIMIT = re.compile(r"limite|maxim|por (jogada|rodada|vez|turno)")
_OFFERS_A_CHOICE = re.compile(r"isolad|unica|opcao|escolha|facil")
_YES_OR_NO = re.compile(r"\bs ?(/|ou|,) ?n\b|\bsim\b|\by ?/ ?n\b|\[s\]|\(s\)")


def _read(screen: Screen) -> Iterator[Said]:
    """Moves listed after the winner, ending in those just played, are the match's history and are left out."""
    facts = [(index, fact) for index, line in enumerate(screen.lines) if line for fact in read_line(line)]
    won = next((at for at, (_, fact) in enumerate(facts) if fact.kind == "winner"), len(facts))
    played = [fact for _, fact in facts[:won] if fact.kind == "move"]
    listed = [fact for _, fact in facts[won:] if fact.kind == "move"]
    recaps = played and listed[-len(played) :] == played
    for at, (index, fact) in enumerate(facts):
        if not (recaps and at > won and fact.kind in ("move", "count", "number")):
            yield Said(fact.kind, index, who=fact.who, number=fact.number, other=fact.other)


NIM = Game(reader=_read)


class NimScreen(Screen):
    def aside(self) -> str | None:
        key = super().aside()
        return None if key is None or self.is_menu else key

    @property
    def question(self) -> str:
        """As it was printed."""
        return "" if self.prompt_line is None else self.lines[self.prompt_line].strip()[:200]

    @property
    def asks_for_pieces(self) -> bool:
        offers_a_choice = "campeonato" in self.prompt and "pecas" not in self.prompt
        return bool(_ASKS_FOR_PIECES.search(self.prompt)) and not (self.asks_yes_or_no or offers_a_choice)

    @property
    def asks_for_a_move(self) -> bool:
        if _ASKS_FOR_THE_LIMIT.search(self.prompt) or self.said_last("move"):
            return False
        return bool(_ASKS_FOR_A_MOVE.search(self.prompt))

    @property
    def asks_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.search(self.prompt))

    @cached_property
    def is_menu(self) -> bool:
        if not self.waiting or self.asks_for_pieces:
            return False
        text = fold("\n".join(self.lines[-12:]))
        offers = _OFFERS_A_CHOICE.search(text) or ("campeonato" in text and "partida" in text)
        return bool(offers and re.search(r"\b1\b", text) and re.search(r"\b2\b", text))

    @cached_property
    def understood(self) -> set[int]:
        """The lines that hold more than a loose number or a player's name."""
        return {said.line for said in self.messages if said.name not in ("number", "turn")}

    def said_last(self, name: str) -> bool:
        return any(said.line == self.prompt_line for said in self.said(name))

    def label_any(self, forms: str | tuple[str, ...], found: list[Said]) -> None:
        """For a message whose absence is charged elsewhere, or is free."""
        if found:
            self.label(forms, [said.line for said in found])

    def label_prompt(self, form: str) -> None:
        last = self.prompt_line
        if last is None or (last in self.understood and last < len(self.lines) - 1):
            self.label(form, [])  # a bare input(), perhaps after some other message
            return
        before = [
            i for i in range(max(last - 2, 0), last) if i not in self.understood and "?" in self.lines[i]
        ]
        self.label(form, [*before, last])

    def label_refusal(self, usual_prompt: str) -> None:
        """Whatever stands between a bad move and the usual question is the refusal."""
        worded = [index for index, line in enumerate(self.lines) if line.strip()]
        if worded and (self.prompt == usual_prompt or (len(worded) > 1 and not self.said_last("invalid"))):
            self.label_prompt("ask-move")
            worded = [index for index in worded if index < (self.prompt_line or 0)]
        elif usual_prompt not in self.prompt:
            self.label("ask-move", [])
        self.label("invalid", worded)
