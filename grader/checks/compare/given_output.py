"""An expected output that a teacher wrote down: a .out file, or one of VPL's four kinds."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from grader.runner.run import Run, is_a_question, keys_of, without_errors, without_questions

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# All of such a stretch must be one number, or it is passed over.
_MAYBE_A_NUMBER = re.compile(r"[0-9+.-][0-9+.eE-]*")
_WORD = re.compile(r"[0-9A-Za-z\x80-\U0010ffff]+")
_TOLERANCE = 0.0001
_CLASSES = {"alpha": "A-Za-z", "digit": "0-9", "alnum": "0-9A-Za-z", "upper": "A-Z", "lower": "a-z"}
_CLASSES |= {"space": r"\s", "blank": r" \t", "punct": r"!-/:-@\[-`{-~", "xdigit": "0-9A-Fa-f"}
_CLASSES |= {"print": " -~", "graph": "!-~", "cntrl": r"\x00-\x1f"}
_BRACKETS = re.compile(r"\\.|\[(\^?)(\]?(?:\[:\w+:\]|[^]])*)\]", re.DOTALL)


class GivenOutput(Protocol):
    rule: str  # names the sentence that says how it is compared
    shown: str
    size: int  # the fewest bytes that a right program could print

    def matches(self, run: Run) -> bool: ...

    def seen(self, run: Run) -> str:
        """What the program printed, to show beside `shown`."""


class Lines:
    """A .out file. It may have been made with or without the prompts, so either way will do."""

    rule = "lines"

    def __init__(self, text: str) -> None:
        self.shown = _trimmed(text)
        self.size = len(self.shown.encode())

    def matches(self, run: Run) -> bool:
        cuts = (_less_its_last_line, _less_its_prompt)
        return self.shown == _whole(run) or any(self.shown == _bare(run, cut) for cut in cuts)

    def has_only_questions_more(self, run: Run) -> bool:
        """Returns whether it would match without those that end their line, which may or may not be prompts."""
        return self.shown == _bare(run, _less_its_question)

    def seen(self, run: Run) -> str:
        prompt = run.screens[0].rpartition("\n")[2].strip()
        return _whole(run) if prompt and prompt in self.shown else _bare(run, _less_its_last_line)


def _whole(run: Run) -> str:
    return _trimmed(without_errors(run).output)


def _bare(run: Run, cut: Callable[[str], str]) -> str:
    """Returns standard output, with each screen that comes before a key cut so."""
    *asking, last = without_questions(without_errors(run)).screens
    return _trimmed("".join([*map(cut, asking), last]))


def _less_its_last_line(screen: str) -> str:
    return screen[: screen.rfind("\n") + 1]


def _less_its_prompt(screen: str) -> str:
    """Returns it without its unfinished line, nor the blank ones that set that apart."""
    finished = _less_its_last_line(screen)
    if finished == screen:
        return screen
    return finished.rstrip() + "\n" if finished.strip() else ""


def _less_its_question(screen: str) -> str:
    return _less_its_prompt(screen.rstrip() if is_a_question(screen) else screen)


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip("\n")


@dataclass
class VplOutput:
    rule: str
    shown: str
    accepts: Callable[[str], bool]
    size: int = 0

    def matches(self, run: Run) -> bool:
        """All that was printed, or what came after the last line of input."""
        after = "".join(run.screens[len(keys_of(run)) :])
        return self.accepts(run.output) or self.accepts(after)

    def seen(self, run: Run) -> str:
        return run.output.removesuffix("\n")


def vpl_output(written: str) -> VplOutput:
    """The way in which it is written tells its kind. Raises ValueError for one that cannot be used."""
    text = written.strip()
    at_the_end = text.startswith("*")
    if re.fullmatch(r'\*?".*"', text, re.DOTALL):
        exact = text.removeprefix("*")[1:-1]
        rule = "exact-end" if at_the_end else "exact"
        return VplOutput(rule, exact, partial(_is_exactly, exact, at_the_end), len(exact.encode()))
    if len(text) > 2 and text.startswith("/") and "/" in text[1:]:
        source, _, flags = text[1:].rpartition("/")
        pattern = _pattern(source, flags.replace(" ", ""))
        return VplOutput("pattern", source, lambda output: bool(pattern.search(output)))
    if text and not _WORD.search(text):
        raise ValueError("this output has no word or number, so anything would pass: put it in double quotes")
    if all(map(_NUMBER.fullmatch, text.replace("*", " ").split())):
        rule = "numbers-end" if at_the_end else "numbers"
        return VplOutput(
            rule, text.removeprefix("*").strip(), partial(_has_numbers, _numbers(text), at_the_end)
        )
    return VplOutput("words", text, partial(_ends_in_words, _WORD.findall(text.lower())))


def _is_exactly(exact: str, at_the_end: bool, output: str) -> bool:
    if exact and not exact.endswith("\n"):
        output = output.removesuffix("\n")
    return output.endswith(exact) if at_the_end else output == exact


def _ends_in_words(words: list[str], output: str) -> bool:
    return _WORD.findall(output.lower())[-len(words) :] == words


def _numbers(text: str) -> list[int | float]:
    numbers: list[int | float] = []
    for found in _MAYBE_A_NUMBER.findall(text):
        if _NUMBER.fullmatch(found):
            numbers.append(int(found) if found.lstrip("+-").isdigit() and len(found) < 300 else float(found))
    return numbers


def _has_numbers(expected: list[int | float], at_the_end: bool, output: str) -> bool:
    printed = _numbers(output)
    if at_the_end:
        printed = printed[max(len(printed) - len(expected), 0) :]
    return len(printed) == len(expected) and all(map(_is_near, expected, printed))


def _is_near(expected: float, printed: float) -> bool:
    """A whole number must be printed as one."""
    if isinstance(expected, int):
        return isinstance(printed, int) and printed == expected
    return abs(printed - expected) < _TOLERANCE * (abs(expected) or 1)


def _pattern(source: str, flags: str) -> re.Pattern[str]:
    """From POSIX's extended syntax, in which a line's end is an ordinary character unless the flag is m."""
    if set(flags) - set("im"):
        raise ValueError(f"a regular expression takes the flags i and m, not '{flags}'")
    by_line = "m" in flags

    def translated(match: re.Match[str]) -> str:
        if match[2] is None:
            return match[0]
        inside = re.sub(
            r"\[:(\w+):\]|[][\\]", lambda part: _CLASSES[part[1]] if part[1] else "\\" + part[0], match[2]
        )
        return ("(?:(?!\n)[{}{}])" if by_line and match[1] else "[{}{}]").format(match[1], inside)

    options = (re.MULTILINE if by_line else re.DOTALL) | (re.IGNORECASE if "i" in flags else 0)
    try:
        # A leading .* changes no verdict, and would make a long output very slow to refuse.
        return re.compile(re.sub(r"^\^?\.\*(?![*+?{])", "", _BRACKETS.sub(translated, source)), options)
    except (re.error, KeyError, OverflowError) as error:
        raise ValueError(f"the regular expression /{source}/ cannot be read ({error})") from None
