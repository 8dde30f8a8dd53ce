"""The shape of the reference's dialogue: whether it loops, and which command each screen responds to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from grader.checks.compare.answers.words import ERROR, tokens
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.printed import as_seen, fold, words
from grader.feedback.failure import Diagnosis, Failure
from grader.runner.run import Run, keys_of

say = OwnCatalogue("answers")

Question = tuple[str, ...]
UNLISTED = "?"  # the command of any key that the menu does not offer
_LONGEST_QUOTE = 80
_PAUSE = re.compile(
    r"(?i)\b(press|aperte|tecle|hit).*\b(enter|tecla|key)\b|enter\W* (para|to) |\b[sy] ?/ ?n\b"
)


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
        repeats: Counter[Question] = Counter()
        for questions in map(_questions, references):
            repeats += Counter(questions) - Counter(set(questions))
        self.loops = bool(repeats)
        self.main = max(repeats, key=repeats.__getitem__, default=())
        self._options: set[str] = set()
        for question, _ in repeats.most_common():
            if options := _options(references, question):
                self.main, self._options = question, options
                break

    @property
    def is_a_menu(self) -> bool:
        return bool(self._options)

    def offers(self, line: str) -> bool:
        """Whether the line shows an option, as `1 - Add` and `Add [a]` do."""
        return not self._options.isdisjoint(
            [*words(line)[:1], *re.findall(r"[\[(] *(\w+) *[])]", fold(line))]
        )

    def steps(self, reference: Run) -> list[Step]:
        questions = _questions(reference)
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
        """The failure of a run that pauses, or asks for something else where its menu is due.

        It then takes the later keys for other things, so its responses say nothing.
        """
        due = [question == self.main for question in _questions(reference)] if self.loops else []
        asked = list(zip(_questions(run), due, strict=False))
        menus = [question for question, is_due in asked if is_due]
        for at, (question, is_due) in enumerate(asked):
            prompt = _prompt(run.screens[at])[-_LONGEST_QUOTE:]
            if _PAUSE.search(prompt) and not _PAUSE.search(reference.screens[at]) and len(set(menus)) > 1:
                failure = Failure(say("pauses", question=prompt), run, screen=at)
                failure._is_unread = True
                return failure
            is_another = is_due and question != menus[0] and (question, False) in asked[:at]
            if self.is_a_menu and is_another and words(prompt):
                place = self.steps(reference)[at - 1].place
                return Failure(join([place, say("strayed", question=prompt)]), run, screen=at)
        return None

    def lines_up(self, run: Run, reference: Run) -> bool:
        """Whether the run asks one question wherever the reference asks its main one."""
        pairs = zip(_questions(run), _questions(reference), strict=False)
        asked = [own for own, question in pairs if question == self.main]
        if asked and not self.is_a_menu and not {"nome", "name"}.intersection(asked[0]):
            del asked[0]  # it may be put in other words before the loop
        return len(set(asked)) < 2

    def asked_again(self, run: Run) -> Failure | None:
        """The failure of a run that goes on asking where the reference leaves its loop. A closing question is free."""
        if not self.loops or run.ending != "waiting" or not keys_of(run):
            return None
        *earlier, last = _questions(run)
        prompt = _prompt(run.screens[-1])[-_LONGEST_QUOTE:]
        if last not in earlier and ERROR not in tokens(prompt):
            return None
        message = say(
            "asked-again" if words(prompt) else "asked-again.mute", key=keys_of(run)[-1], question=prompt
        )
        return Failure(message, run, diagnosis=Diagnosis("does-not-end", say("does-not-end")))


def _prompt(screen: str) -> str:
    """The question that ends the screen, which may have been asked with print()."""
    before, _, prompt = as_seen(screen[-1000:]).rpartition("\n")
    line = before.rstrip().rpartition("\n")[2]
    return (line if not words(prompt) and line.endswith((":", "?")) else prompt).strip()


def _questions(run: Run) -> list[Question]:
    """Each prompt's last words, since a score may stand before them; for one with none, the line that asks."""
    asking = run.screens[: len(keys_of(run)) + (run.ending == "waiting")]
    questions = [_last_words(_prompt(screen)) for screen in asking]
    for act in run._trail.acts if run._trail and not all(questions) else ():
        if act.kind == "asked" and act.screen < len(questions) and not questions[act.screen]:
            questions[act.screen] = (f"{act.file}:{act.line}",)
    return questions


@lru_cache(maxsize=1024)
def _last_words(prompt: str) -> Question:
    return tuple(word for word in words(prompt) if not word.isdigit())[-3:]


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
