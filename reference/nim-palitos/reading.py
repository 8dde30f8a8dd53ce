"""Reads the words on a screen: what is asked, of whom, and who won."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from drawings import Row, diagrams

from grader import Game, Said, Screen, fold

_ROW = r"(?:fileira|linha|fila|\brow)"
_STICK = r"(?:palit|fosforo|peca|stick)"
_QUESTIONS = (
    (
        "again",
        r"jogar (?:de novo|novamente|outra|mais)|(?:outra|nova) partida|revanche|\bs(?:im)? ?/ ?n|again\?",
    ),
    ("size", rf"(?:quantas|quantidade de|numero de|how many) {_ROW}s"),
    ("count", r"quant[oai]|\bqt[de]|how many"),
    ("row", rf"(?:qual|que|which|numero da|escolha a|digite a|informe a) (?:e )?(?:a )?{_ROW}"),
    ("count", rf"^(?:(?!{_ROW}).)*{_STICK}"),
    ("row", _ROW),
)
_PLAYER = re.compile(r"\b(?:jogador(?:a|\(a\))?|player|j|p)[\s:#(\[]*(?:n(?:umero|o)?\.? ?)?(\d{1,3})\b")
_PAST_MOVE = re.compile(r"tirou|removeu|jogou|pegou|escolheu")
_RESULT = re.compile(
    r"\b(?:(?P<title>vencedora?|ganhadora?|campea?o|vitoria|winner|perdedora?|derrota)"
    r"|venceu|ganhou|vence|ganha|wins|won|perdeu|perde|loses|lost)\b(?! a (?:sua )?vez)"
)
_WINNER_WORDS = (
    "o a e do foi jogo fim de partida jogador venceu ganhou vencedor ganhador vitoria parabens perdeu"
)


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Folded, with the players' numbers as digits."""
    text = fold(text[:400])
    for digit, cardinal, ordinal in (("1", "um|a(?= *[,:.!])", "primeiro|1o"), ("2", "dois|b", "segundo|2o")):
        text = re.sub(rf"jogador (?:{cardinal})\b|\b(?:{ordinal}) jogador", f"jogador {digit}", text)
    return text


@lru_cache(maxsize=4096)
def gist(line: str) -> tuple[str, ...]:
    """A line's words, apart from what changes with a number."""
    words = re.findall(r"[^\W\d_]+", plain(line))
    return tuple(re.sub(r"[sm]$", "", word) for word in words if word not in ("um", "uma", "apenas"))


def says_more_than_a_result(line: str, known: set[str]) -> bool:
    return bool(set(gist(line)) - known - set(gist(_WINNER_WORDS)))


class Table(Screen):
    """A screen of a program that draws each stick as `stick`."""

    def __init__(self, stick: str, *seen: Any) -> None:
        super().__init__(*seen)
        self.stick = stick

    def aside(self) -> str | None:
        key = super().aside()
        if key:  # named after their numbers, the players can still be told apart
            return f"Jogador {self.player or 1}"
        return None if self.question else key

    @cached_property
    def question(self) -> str:
        """`size`, `row`, `count`, `again`, or nothing when the words do not tell."""
        sentences = reversed(re.split(r"(?<=[.!]) ", self.prompt))
        return next((kind for s in sentences for kind, words in _QUESTIONS if re.search(words, s)), "")

    @cached_property
    def diagrams(self) -> list[list[Row]]:
        return diagrams(self.lines[:-1] if self.waiting else self.lines, self.stick)

    @cached_property
    def diagram(self) -> list[Row]:
        return max(reversed(self.diagrams), key=len, default=[])

    @cached_property
    def sentences(self) -> list[int]:
        """The lines with words that are neither rows nor the prompt."""
        others = {row.line for rows in self.diagrams for row in rows} | {self.prompt_line}
        return [index for index, line in enumerate(self.lines) if index not in others and gist(line)]

    @property
    def player(self) -> int | None:
        """Who is being called."""
        calls = self.said("call")
        return calls[-1].player if calls else None


def _read(screen: Screen) -> Iterator[Said]:
    lines = [plain(line) for line in screen.lines]
    for index, line in enumerate(lines):
        for clause in re.split(r"[.!;] |(?=\bvez\b)", line):
            if not _PAST_MOVE.search(clause):
                yield from (Said("call", index, player=int(number)) for number in _PLAYER.findall(clause))
    for index, player, won in _results(lines):
        yield Said("result", index, player=player, won=won)


game = Game(reader=_read)


def _results(lines: list[str]) -> list[tuple[int, int, bool]]:
    """Every announcement of a winner or a loser; those that name the player outright come alone."""
    named, implied, praised = [], [], []
    sentences = [(i, s) for i, line in enumerate(lines) for s in re.split(r"[.!;]", line)]
    players = [[int(number) for number in _PLAYER.findall(sentence)] for _, sentence in sentences]
    for place, (index, sentence) in enumerate(sentences):
        if re.search(r"\bquem\b(?! (?:venceu|ganhou|perdeu))|\bque (?:re)?tirar|\bque ficar", sentence):
            continue  # a statement of the rules
        if "parabens" in sentence and players[place]:
            praised.append((index, players[place][0], True))
        for word in _RESULT.finditer(sentence):
            won = not re.match(r"perde|derrota|los", word[0])
            if result := _subject(sentence, word, won):
                named.append((index, *result))
            elif word[0] not in ("vence", "ganha", "perde"):
                before = [n for numbers in players[:place] for n in numbers][::-1]
                after = [n for numbers in players[place:] for n in numbers]
                nearest = after + before if word["title"] else before + after
                implied += [(index, n, won != _of_the_other(sentence)) for n in nearest[:1]]
    return named or implied or praised


def _of_the_other(text: str) -> bool:
    return bool(re.search(r"adversario|oponente|outro jogador", text))


def _subject(sentence: str, word: re.Match[str], won: bool) -> tuple[int, bool] | None:
    before = list(_PLAYER.finditer(sentence, 0, word.start()))
    rest = sentence[word.end() :]
    after = _PLAYER.search(rest) or (
        re.match(r"[\s:=]*(?:(?:e|foi) (?:o )?)?(\d)\b", rest) if word["title"] else None
    )
    if after and (not before or (word["title"] and not re.search(r",| e (?!d?o\b)", rest[: after.start()]))):
        return int(after[1]), won
    if before:
        return int(before[-1][1]), won != _of_the_other(sentence[before[-1].end() :])
    return None
