"""A game's messages, its plays, and the verdicts drawn from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from grader.checks.compare.messages import Spellings
from grader.checks.referee.findings import Judged, require
from grader.checks.referee.phrases import Declared, Phrases
from grader.checks.referee.play import Play
from grader.checks.referee.screen import Said, Screen
from grader.checks.referee.wording import score
from grader.core.errors import AssignmentError
from grader.runner.run import Run

Plays = Callable[[Any], Iterable[Any]]  # of a Student


class Game:
    """`messages` are read a line at a time. A `reader` gets a whole `Screen`, and yields what it `Said`."""

    def __init__(
        self, messages: Declared | None = None, *, reader: Callable[[Any], Iterable[Said]] | None = None
    ) -> None:
        self._phrases = Phrases({} if messages is None else messages)
        self._reader = reader

    def read(self, screen: Screen) -> Iterator[Said]:
        yield from self._phrases.read(screen)
        for said in self._reader(screen) if self._reader else ():
            if not isinstance(said, Said) or said.line not in range(len(screen.lines)):
                raise AssignmentError(f"a reader yields Said(name, index of the line), not {said!r}")
            yield said

    def play(
        self,
        student: Judged,
        function: str | None = None,
        *args: object,
        check: str = "",
        screen: Callable[..., Screen] = Screen,
        **talk: Any,
    ) -> Play[Any]:
        """Takes what `Student.talk` does. `screen` is a subclass of `Screen`."""

        def new_screen(*seen: Any) -> Screen:
            return screen(*seen, self.read)

        dialogue = student.talk(function, *args, **talk)
        return Play(student, dialogue, self._phrases, new_screen, check, self._reader is not None)

    def plays(self, student: Judged, plays: Plays) -> list[Any]:
        """What the function `plays` gives for this student. They are played once, whichever checks ask."""
        if not callable(plays):
            raise AssignmentError("give the function that plays, without calling it")
        return list(student.once(_played, plays))

    def verdict(self, student: Judged, plays: Plays, check: str, *, needs: str = "") -> Run:
        """Fails on the first fault of `check`. If it was never seen, it is blocked as `wording` is."""
        played = self.plays(student, plays)
        if not all(isinstance(play, Play) and play._check for play in played):
            raise AssignmentError('a verdict needs plays that began with game.play(student, check="...")')
        require(student, check, [play.findings for play in played], played[0].run, needs)
        shown: Run = next(play.run for play in played if check in play.findings.held)
        return shown

    def wording(
        self,
        student: Judged,
        plays: Plays,
        *names: str,
        spellings: Spellings = lambda _: (),
        needs: str = "",
    ) -> Run | None:
        """These messages must be worded as the reference's. `plays` may give anything with `run` and `screens`.

        If none was ever due, the check is blocked by `needs`, or else by what stopped the plays.
        """
        if not names:
            raise AssignmentError("name the messages whose wording is scored")
        if self._phrases.slots and not self._reader:
            self._phrases.validate(names)

        def cause() -> str:
            stops = [
                play.findings.stopped_by for play in self.plays(student, plays) if isinstance(play, Play)
            ]
            for check in [needs, *stops]:
                if check and not student.passed(check):
                    return check
            return ""

        return score(student, _Shown(self, plays), names, spellings, cause)


def _played(student: Judged, plays: Plays) -> list[Any]:
    played = plays(student)
    listed = [played] if isinstance(played, Play) else list(played or ())
    if not listed:
        raise AssignmentError("the function that plays must yield or return its plays")
    return listed


@dataclass(frozen=True)
class _Shown:
    """Equal for the same plays, so that the wording checks share one reading of them."""

    game: Game
    plays: Plays

    def __call__(self, program: Judged) -> Iterator[tuple[Run, list[Screen]]]:
        for play in self.game.plays(program, self.plays):
            yield play.run, play.screens
