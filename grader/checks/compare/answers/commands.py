"""The shape of the reference's dialogue: whether it loops, and which command each screen responds to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.checks.compare.answers.words import ERROR, tokens
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.printed import as_seen, fold, words
from grader.feedback.failure import Diagnosis, Failure
from grader.runner.run import Run, keys_of

say = OwnCatalogue("answers")

Question = tuple[str, ...]
UNLISTED = "?"  # the command of any key that the menu does not offer
_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Step:
    """A key, and the screen that follows it."""

    screen: int
    command: str  # the menu's option; empty where there is no menu
    question: Question  # that the key answers
    keys: tuple[str, ...]  # those of its command, so far
    given: tuple[str, ...]  # what a response may repeat: the option, then the other keys, the latest first
    then: Question | None  # what is asked next, unless the program ends

    @property
    def kind(self) -> tuple[str, Question]:
        """Responses are compared with those of the same kind of step."""
        return self.command, self.question

    @property
    def place(self) -> Text:
        return say("after", keys=", ".join(f"“{key}”" for key in self.keys), count=self.screen)


class Commands:
    def __init__(self, references: Sequence[Run]) -> None:
        asked = [_questions(run) for run in references]
        repeats: Counter[Question] = Counter()
        for questions in asked:
            repeats += Counter(questions) - Counter(set(questions))
        # Two bare input() in a row are no loop, unless their number depends on the case.
        self.loops = any(repeats) or (bool(repeats) and len(set(map(len, asked))) > 1)
        self.main = max(repeats, key=repeats.__getitem__, default=())
        self._options: set[str] = set()
        for question, _ in repeats.most_common():
            if options := _options(references, question):
                self.main, self._options = question, options
                break

    @property
    def is_a_menu(self) -> bool:
        return bool(self._options)

    def steps(self, reference: Run) -> list[Step]:
        questions: list[Question] = _questions(reference)
        steps = []
        command, start = "", 0
        keys = keys_of(reference)
        values: list[str] = []
        for at, (key, question) in enumerate(zip(keys, questions, strict=True)):
            if question == self.main or not command:
                start = at
            if self.is_a_menu and question == self.main:
                command = _option(key) if _option(key) in self._options else UNLISTED
                values = [*key.split(maxsplit=1)[1:], *values]
            else:
                values = [key, *values]
            given = (*keys[start].split()[:1], *values) if command else tuple(values)
            then = questions[at + 1] if at + 1 < len(keys) else None
            steps.append(Step(at + 1, command, question, tuple(keys[start : at + 1]), given, then))
        return steps

    def strayed(self, run: Run, reference: Run) -> Failure | None:
        """The failure of a run that asks an earlier question where its menu is due, and so misreads later keys."""
        due = [question == self.main for question in _questions(reference)] if self.is_a_menu else []
        asked = list(zip(_questions(run), due, strict=False))
        menus = [question for question, is_due in asked if is_due]
        for at, (question, is_due) in enumerate(asked):
            if is_due and question != menus[0] and (question, False) in asked[:at]:
                message = say("strayed", question=_prompt(run.screens[at])[-_LONGEST_QUOTE:])
                return Failure(join([self.steps(reference)[at - 1].place, message]), run, screen=at)
        return None

    def asked_again(self, run: Run) -> Failure | None:
        """The failure of a run that goes on asking where the reference leaves its loop. A closing question is free."""
        if not self.loops or run.ending != "waiting" or not run.typed:
            return None
        *earlier, last = map(_question, run.screens)
        if not last and run._trail:  # with no words, a question is known by its line
            *lines, line = [(act.file, act.line) for act in run._trail.acts if act.kind == "asked"] or [None]
            is_again = line in lines
        else:
            is_again = last in earlier or ERROR in tokens(_prompt(run.screens[-1]))
        if not is_again:
            return None
        prompt = _prompt(run.screens[-1])[-_LONGEST_QUOTE:]
        message = say("asked-again" if last else "asked-again.mute", key=keys_of(run)[-1], question=prompt)
        return Failure(message, run, diagnosis=Diagnosis("does-not-end", say("does-not-end")))


def _prompt(screen: str) -> str:
    """The question that ends the screen, which may have been asked with print()."""
    before, _, prompt = as_seen(screen[-1000:]).rpartition("\n")
    line = before.rstrip().rpartition("\n")[2]
    return (line if not words(prompt) and line.endswith((":", "?")) else prompt).strip()


def _question(screen: str) -> Question:
    """The prompt's last words, since a score or a board may stand before them."""
    return tuple(word for word in words(_prompt(screen)) if not word.isdigit())[-3:]


def _questions(run: Run) -> list[Question]:
    return [_question(screen) for screen in run.screens[: len(keys_of(run))]]


def _option(key: str) -> str:
    return "".join(fold(key).split()[:1])


def _options(references: Sequence[Run], question: Question) -> set[str]:
    """The keys typed at this question that the screen offers; none unless it is a menu, and most are."""
    typed: list[str] = []
    screens = []
    for run in references:
        asked = [at for at, own in enumerate(_questions(run)) if own == question]
        typed += [_option(run.typed[at]) for at in asked]
        screens += [fold(run.screens[at]) for at in asked[:1]]
    offered = set.intersection(*({*words(text), *re.sub(r"[][()]", " ", text).split()} for text in screens))
    options = offered.intersection(typed)
    return options if len(options) > 1 and 2 * sum(key in options for key in typed) > len(typed) else set()
