"""Reads what a printed line says about the game, whatever its spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from grader import fold

from .rules import COMPUTER, USER

ALL = 10**9  # "todas as peças"
_LONGEST_LINE = 400


@dataclass(frozen=True)
class Fact:
    """`kind` is move, count, start, turn, invalid, winner, round, final or score.

    What is not understood is a `number`, or a `mention` of a player.
    """

    kind: str
    who: str = ""
    number: int = 0
    other: int = 0  # a score is the user's `number` against the computer's `other`


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\Z")


_SPELLED = "zero um dois tres quatro cinco seis sete oito nove dez onze doze treze catorze quinze dezesseis"
_NUMBER_WORDS = {
    word: number for number, word in enumerate(f"{_SPELLED} dezessete dezoito dezenove vinte".split())
}
_NUMBER_WORDS |= {"nenhuma": 0, "duas": 2, "quatorze": 14}
_ORDINALS = {"primeira": 1, "primeiro": 1, "segunda": 2, "segundo": 2, "terceira": 3, "terceiro": 3}
_THE_USER = _any_of(r"voce?|vc|usuari[oa]|jogadora?|player|humano|user|you|sua|seu|tu|vitima")
_THE_COMPUTER = _any_of(
    r"compu\w*|comp|pc|cpu|maquina|bot|robo|ia|eu|minha|oponente|adversario|(?:re)?tirei|ganhei|venci"
)
_PIECES = _any_of(r"pe[cs]+as?|palitos?|pedras?|unica")
_TOOK = _any_of(
    r"(?:re)?tir(?:ou|a|ei|o|ando|ad[ao]s?|aram)|remov(?:eu|e|i|endo|id[ao]s?)|peg(?:ou|a|uei)|jog(?:ou|a|uei)|escolheu"
)
_REMAIN = _any_of(
    r"rest(?:a|am|ao|ou|aram|ando|antes?)|sobr(?:a|am|ou|aram|ando)|falt(?:a|am|ando)|remanescentes?"
)
_STAND = _any_of(r"ha|existem?|tem|temos|fic(?:a|am|ou|aram)|possui")
_STARTS = _any_of(r"come[cs]+(?:a|ar|ara|e|o|ou|ando)|inici(?:a|ar|ara|e|o|ou|ando)|abre")
_WON = _any_of(r"gan?h(?:ou|ei|aste)|venc(?:eu|i)|vencedora?|ganhadora?|vitoria|campea?o?|wins?|won")
_LOST = _any_of(r"perdeu|perdi|derrotad[oa]")

_SOME_OTHER_TIME = {"proxima", "proximo", "talvez", "sabe", "se", "dia", "nunca", "jamais"}
_QUESTION = re.compile(r"\b(quant[ao]s?|qual|digite|informe|insira|escolha|ate|maxim[oa]|limite|entre)\b")
# As in "cada jogador tira de 1 a 3 peças" and "o jogador que tirar a última vence".
_A_RULE = re.compile(r"\bcada (jogador|um)\b|\bde (\d+|uma?) a \d|\b(jogador|aquele) que\b")
_INVALID = re.compile(r"inval|\bo+ps\b|tente (de novo|novamente|outra)")
_HEADING = re.compile(
    r"\b(?:rodada|partida|round|jogo)(?: n[o]?| numero)? (\d+)\b|\b(\d+)(?: [ao])? (?:rodada|partida)\b"
)
_NOT_A_HEADING = re.compile(r"\b(fim|final|apos|placar|resultado|ganhou|venceu|isolada|campeonato)\b")
_TOKEN = re.compile(r"(?<![\w-])-\d{1,9}|\d{1,9}|[a-z]+")


@lru_cache(maxsize=4096)
def read_line(line: str) -> tuple[Fact, ...]:
    text = re.sub(r"(?<=\d)\.0\b", "", fold(line[:_LONGEST_LINE]))
    tokens = _TOKEN.findall(text)
    if not any(token.isalpha() for token in tokens):
        return ()  # a stray number says nothing
    facts = [
        fact for sentence in re.split(r"[.!?;]", text) for fact in _read_sentence(_TOKEN.findall(sentence))
    ]
    whole = list(_read_whole_line(tokens, facts))
    if whole:
        facts = [fact for fact in facts if fact.kind not in ("number", "turn")]
    return (*whole, *facts)


def _read_whole_line(tokens: list[str], facts: list[Fact]) -> Iterator[Fact]:
    text = " ".join(tokens)
    numbers = [abs(int(token)) for token in tokens if not token.isalpha()]
    players = [who for who in map(_who, tokens) if who]
    if _INVALID.search(text):
        yield Fact("invalid")
    if re.search(
        r"\b(fim|final|termin\w+|encerr\w+) (\w+ )?campeonato|campeonato (\w+ )?(termin|encerr|acab|finaliz)",
        text,
    ):
        yield Fact("final")
    about_pieces = any(fact.kind in ("move", "count") for fact in facts)
    named = re.search(r"\b(plac\w+|resultado|pontua\w+|score)\b|\d (x|vs) \d", text) or len(set(players)) == 2
    if len(numbers) >= 2 and named and not about_pieces:
        versus = re.search(r"(\d+) (?:x|vs|a) (\d+)", text)
        pair = [int(versus[1]), int(versus[2])] if versus else numbers[-2:]
        yield Fact("score", "", *(reversed(pair) if players[:1] == [COMPUTER] else pair))
    elif not _NOT_A_HEADING.search(text) and "para jogar" not in text:
        heading = _HEADING.search(re.sub(r"\b\w+", lambda word: str(_ORDINALS.get(word[0], word[0])), text))
        if heading:
            yield Fact("round", "", int(heading[1] or heading[2]))


def _who(token: str) -> str:
    return USER if _THE_USER.match(token) else COMPUTER if _THE_COMPUTER.match(token) else ""


def _subject(tokens: list[str], verb: int) -> str:
    """The nearest player named before the verb, or else after it."""
    return next(filter(None, map(_who, [*reversed(tokens[: verb + 1]), *tokens[verb + 1 :]])), "")


def _number(tokens: list[str], at: int) -> int | None:
    token, following = tokens[at], tokens[at + 1 : at + 2]
    if not token.isalpha():
        return int(token)
    if token in ("uma", "um", "ultima"):  # not in "uma partida" or "um total de 3"
        return 1 if not following or _PIECES.match(following[0]) or following == ["so"] else None
    return _NUMBER_WORDS.get(token)


def _read_sentence(tokens: list[str]) -> list[Fact]:
    text = " ".join(tokens)
    if _A_RULE.search(text):
        return []
    numbers = {at: number for at in range(len(tokens)) if (number := _number(tokens, at)) is not None}
    facts = [*_quantities(tokens, numbers), *_announcements(tokens)]
    if _QUESTION.search(text):
        return facts
    who = _subject(tokens, 0) if tokens else ""
    if re.search(r"partida|campeonato", text):
        return facts or ([Fact("mention", who)] if who and not numbers else [])
    if not facts and not numbers and (who or re.search(r"\bpode\b", text)):
        return [Fact("turn", who or USER)]
    if any(fact.kind == "move" for fact in facts):
        who = ""  # the player's own number is taken, so another may be the count, as in "tirou 1 e deixou 4"
    return facts + [Fact("number", who, number) for number in numbers.values()]


def _quantities(tokens: list[str], numbers: dict[int, int]) -> Iterator[Fact]:
    """Each verb takes its own number out of `numbers`: the next one or, failing that, the one before."""
    on_the_table = bool({"tabuleiro", "mesa", "jogo"} & set(tokens)) and not _QUESTION.search(
        " ".join(tokens)
    )
    verbs = [
        (at, "move" if _TOOK.match(token) else "count")
        for at, token in enumerate(tokens)
        if _TOOK.match(token) or _REMAIN.match(token) or (on_the_table and _STAND.match(token))
    ]
    for (at, kind), (end, _) in zip(verbs, [*verbs[1:], (len(tokens), "")], strict=False):
        after = [place for place in numbers if at < place < end]
        before = [place for place in numbers if at - 3 <= place < at]
        is_adjective = re.search(r"(antes?|entes?|[ai]d[ao]s?)\Z", tokens[at])
        places = before[-1:] + after if is_adjective else after + before[-1:]
        in_the_past = tokens[at].endswith(("u", "i", "aram"))
        context = " ".join(tokens[: places[0] if places and in_the_past else None])
        if kind == "move" and (_QUESTION.search(context) or re.search(r"\b(quem|pode|deve|se)\b", context)):
            continue
        who = _subject(tokens, at) if kind == "move" else ""
        if kind == "count" and "nao" in tokens[max(at - 2, 0) : at]:
            yield Fact("count")
        elif places and not re.search(r"partida|rodada", "".join(tokens[places[0] + 1 : places[0] + 2])):
            yield Fact(kind, who, numbers.pop(places[0]))
        elif kind == "move" and {"todas", "ultimas", "restantes", "tudo", "resto"} & set(tokens[at:]):
            yield Fact(kind, who, ALL)


def _wins_in_the_present(tokens: list[str], at: int) -> bool:
    """As in "o computador vence", but not in "quem sabe na próxima você ganha"."""
    return tokens[at:] in (["ganha"], ["vence"]) and _SOME_OTHER_TIME.isdisjoint(tokens)


def _announcements(tokens: list[str]) -> Iterator[Fact]:
    if "quem" in tokens[:2] and not any(map(_who, tokens)):
        return  # as in "quem tirou a última peça é o vencedor"
    for at, token in enumerate(tokens):
        who = _subject(tokens, at)
        if _STARTS.match(token):
            who = who or (USER if "pode" in tokens or token == "comece" else "")
            if who:
                yield Fact("start", who)
        elif _WON.match(token) or _LOST.match(token) or _wins_in_the_present(tokens, at):
            addresses_the_reader = "parabens" in tokens or (at == 0 and token.endswith("u"))
            who = who or (USER if addresses_the_reader else "")
            reverse = bool(_LOST.match(token)) != ("nao" in tokens[max(at - 2, 0) : at])
            if who:
                yield Fact("winner", (COMPUTER if who == USER else USER) if reverse else who)
                return
