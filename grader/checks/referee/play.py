"""One run of a game, answered and watched a screen at a time, and what it showed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NoReturn, TypeVar

from grader.checks.assignment.student import Student
from grader.checks.referee.habits import habits_of, habits_so_far
from grader.checks.referee.phrases import Phrases
from grader.checks.referee.screen import Said, Screen, shape
from grader.core.errors import AssignmentError, did_you_mean
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.printed import words
from grader.feedback.failure import Blocked, Diagnosis, Failure, evidence_of_omission
from grader.runner.dialogue import Dialogue
from grader.runner.run import Run

say = OwnCatalogue("referee")

UNREAD = "unreadable-dialogue"

_MOST_ASIDES = 5
_ORDERLY = ("returned", "exited", "waiting")

AnyScreen = TypeVar("AnyScreen", bound=Screen)


@dataclass(frozen=True)
class PlayFault:
    """With no `failure`, the run crashed or hung. `unread` are lines that may say the right thing in other words."""

    check: str
    run: Run
    failure: Failure | None = None
    unread: tuple[str, ...] = ()

    def charged(self, student: Student) -> Failure:
        """The failure for a check to raise. Only now is anybody asked to review its unread lines."""
        if self.unread:
            lines = " / ".join(map(quoted, self.unread[:3]))
            student.review(UNREAD, say("review.unread", lines=lines))
        return self.failure or student.failure(self.run)


@dataclass
class Findings:
    held: set[str] = field(default_factory=set)
    faults: list[PlayFault] = field(default_factory=list)
    stopped_by: str = ""  # the check whose fault ended the play


def quoted(line: str) -> str:
    return f'"{line.strip()[:120]}"'


def require(student: Student, check: str, plays: Sequence[Findings], run: Run, needs: str) -> None:
    """Raises the first fault of `check`. What was never seen does not pass either."""
    faults = [fault for play in plays for fault in play.faults]
    held = {name for play in plays for name in play.held}
    for name in sorted(held - student._check_ids):  # a misspelt id would lose its faults in silence
        student._remarks.warnings.append(f"its plays file findings under {name!r}, which is no check's id")
    for fault in faults:
        if fault.check == check:
            raise fault.charged(student)
    if check in held:
        return
    faulty = [fault.check for fault in faults]
    for cause in [needs, *(play.stopped_by for play in plays), *faulty]:
        if cause in faulty and not student.passed(cause):
            raise Blocked(cause)
    if student.reference is student:
        raise AssignmentError(f"no play finds anything for {check!r}: {did_you_mean(check, sorted(held))}")
    student.review(UNREAD, say("review.unseen"))
    raise Failure(say("unseen"), run, diagnosis=Diagnosis("unreadable", say("why.unseen")))


class _Stop(Exception):
    """Leaves the `with` block of a play that cannot go on."""


class Play(Generic[AnyScreen]):
    """Use it in a `with` block. With a `check` its faults are kept for `Game.verdict`; with none they are raised."""

    def __init__(
        self,
        student: Student,
        dialogue: Dialogue,
        phrases: Phrases,
        new_screen: Callable[..., AnyScreen],
        check: str,
        reads_any_name: bool,
    ) -> None:
        self.dialogue = dialogue
        self.screens: list[AnyScreen] = []
        self.findings = Findings()
        self._student, self._phrases, self._new_screen = student, phrases, new_screen
        self._check, self._reads_any_name = check, reads_any_name
        self._state = "new"
        self._usual: set[str] = set()  # the shapes of earlier screens' lines, which stand in for no message
        self._read_before: set[str] = set()  # the shapes of lines that were near enough to a message
        self._answered: set[str] = set()  # prompts
        self._expected: dict[str, str] = {}  # on this screen, and by which check
        self._taken: list[Said] = []
        self._unchecked: list[Said] = []  # taken whatever their numbers
        self._is_sound = True  # this screen had no fault
        self._keys = self._events_seen = 0
        self._is_at_the_end = False  # `expect_end` held on this screen

    def __enter__(self) -> Play[AnyScreen]:
        self.dialogue.__enter__()
        self._state = "open"
        try:
            self._look()
        except BaseException:
            self.dialogue.__exit__()
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        try:
            if error is None:
                self._settle()
                self._require_order(self._check)
                self.findings.held.add(self._check)
            elif isinstance(error, Failure) and self._check:
                self.findings.faults.append(PlayFault(self._check, self.run, error))
                self.findings.stopped_by = self._check
                return True
        except _Stop:
            pass
        finally:
            self._state = "over"
            self.dialogue.__exit__()
        return isinstance(error, _Stop)

    @property
    def screen(self) -> AnyScreen:
        if self._state == "new":
            raise AssignmentError("start a play in a with block: `with game.play(student) as play:`")
        return self.screens[-1]

    @property
    def run(self) -> Run:
        return self.dialogue.run

    @property
    def broke(self) -> bool:
        """It crashed or hung. Leaving through `exit()` is fair: whether the game was over is judged apart."""
        return not self.dialogue.waiting and self.run.ending not in _ORDERLY

    def type(self, key: object) -> AnyScreen:
        """Types a key and gets past pauses, whatever was asked and whatever comes of it."""
        if self._state != "open":
            raise AssignmentError("a play takes keys only inside `with game.play(student) as play:`")
        self._settle()
        if self._is_sound:
            self._usual.update(map(shape, self.screen.lines))
        self._answered.add(self.screen.prompt)
        self._is_sound, self._is_at_the_end = True, False
        self.dialogue.type(key)
        self._look()
        return self.screen

    def answer(self, key: object, to: str = "", check: str = "") -> AnyScreen:
        """The program must be asking, and must survive the key. `to` names the question."""
        screen = self.screen
        self._validate([to] if to else [])
        if not screen.waiting:
            self._stop("ends-too-soon", say("ends-too-soon"), check, expected=self._phrases.model(to, {}))
        if to:
            self._label_prompt(to, check)
        self.type(key)
        self._require_order(check)
        return self.screen

    def expect(
        self, *names: str, rather_than: Sequence[str] | str = (), check: str = "", **slots: Any
    ) -> Any:
        """One of these messages must be on the screen, with these numbers. Returns it as a `Said`.

        A fault of another `check` than the play's own lets the play go on, and None is returned.
        """
        rivals = _listed(rather_than)
        if not names:
            raise AssignmentError('name the message to expect, as in play.expect("won")')
        self._validate(names, slots)
        self._validate(rivals)
        self._require_order(self._check)
        self._expected.update(dict.fromkeys([*names, *rivals], check))
        if not self.screen.said(*names, *rivals):
            self._read_loosely(names, slots)
        found = self.screen.said(*names, *rivals)
        fresh = [said for said in found if said not in self._taken]
        if not fresh:  # a message that was expected with no numbers may now be held to them
            fresh = [said for said in found if said in self._unchecked and slots]
        for said in fresh:
            if said.name in names and slots.items() <= said.slots.items():
                self._take(said)
                self._unchecked += [] if slots else [said]
                self.held(check)
                return said
        models = [model for name in names if (model := self._phrases.model(name, slots))]
        if not fresh:
            self.screen.label(names, [], charged_to=self._named(check))
            if self._asks_again() and (is_demanded := self._ends_the_game(names)) is not None:
                self._go_on(check, [] if is_demanded else self._stand_ins())
            else:
                self._miss(models, check, self._stand_ins())
            return None
        self._take(said := fresh[0])
        if said.name in names and not slots.keys() <= said.slots.keys():  # a version with no number
            self._miss(models, check, [said.text, *self._stand_ins()])
        else:
            self._contradict(said, check, models[0] if len(names) == len(models) == 1 else None)
        return None

    def expect_no(self, *names: str, check: str = "") -> None:
        self._validate(names)
        self._require_order(self._check)
        if found := self.screen.said(*names):
            self._contradict(found[0], check)
        else:
            self.held(check)

    def expect_end(self, check: str = "") -> None:
        """It must not ask a question of the game again. Any other, such as an offer to play again, is free."""
        self._require_order(self._check)
        if self._asks_again():
            self._go_on(check, [])
        else:
            self._is_at_the_end = True
            self.held(check)

    def refuses(self, *keys: object, saying: str = "", check: str = "") -> None:
        """These keys make one bad move: the program must not act on it, and must ask again."""
        if not keys:
            raise AssignmentError('give the keys to refuse, as in play.refuses(0, saying="invalid")')
        self._validate([saying] if saying else [])
        before, question, typed = self.screen, self._questions(self.screen), []
        for key in keys:
            screen = self.answer(key, check=check if before.waiting else "")
            typed.append(str(key))
            asks_again = screen.prompt == before.prompt or bool(question & self._questions(screen))
            is_warned = not saying or screen.said(saying) or self._stand_ins()
            if (asks_again and is_warned) or not screen.waiting:
                break  # a move may be refused before its last key
        bad = ", ".join(map(quoted, typed))
        warnings = {said.line for said in screen.said(saying)}
        for said in screen.messages:
            is_reminder = said.slots and _is_among(said, before.messages)
            if not (said.line in warnings or said.name in question or is_reminder):
                message = say("not-refused", keys=bad, line=quoted(said.text))
                self._stop("bad-key-not-refused", message, check, actual=said.text)
        if not screen.waiting:
            self._stop("ends-on-bad-key", say("ends-on-bad-key", keys=bad), check)
        if saying:
            self.expect(saying, check=check)
        elif asks_again:
            self.held(check)
        else:
            message = say("not-asked-again", keys=bad)
            self._stop("not-asked-again", message, check, unread=self._stand_ins())

    def held(self, check: str = "") -> None:
        """Notes that a rule of this check was seen to hold."""
        self.findings.held.add(self._named(check))

    def fail(
        self,
        message: Text | str,
        *,
        check: str = "",
        diagnosis: Diagnosis | None = None,
        expected: object = None,
        actual: str | None = None,
        unread: Iterable[str] = (),
    ) -> None:
        """Notes a fault; one of the play's own check also ends it. `actual` is the printed line at fault.

        `unread` are lines that may say the right thing in other words: they send the submission to review.
        """
        failure = Failure(message, self.run, diagnosis=diagnosis, expected=expected, actual=actual)
        if diagnosis and diagnosis.name == "message-missing" and actual is None:
            after = self._taken[-1].text if self._taken else ""
            failure._evidence = (
                evidence_of_omission(self.run, failure._evidence[0].expected, self.screen._indexes, after),
            )
        self._keep(PlayFault(self._named(check), self.run, failure, tuple(unread)))
        if self._named(check) == self._check:
            self.stop(self._check)

    def stop(self, check: str = "") -> NoReturn:
        """Leaves the `with` block for a fault of `check`, to which a crash or a hang is charged too."""
        self.findings.stopped_by = self._named(check)
        if self.broke and all(fault.failure for fault in self.findings.faults):
            self._keep(PlayFault(self._named(check), self.run))
        raise _Stop

    def _look(self) -> None:
        dialogue, first = self.dialogue, self._count_keys()
        screen = self._new_screen(dialogue.screen, dialogue.waiting, dialogue.calls)
        for _ in range(_MOST_ASIDES):
            key = screen.aside() if screen.waiting else None
            if key is None or self._phrases.is_spelled_out(screen.lines[screen.prompt_line or 0]):
                break
            self._usual.add(screen.prompt)
            dialogue.type(key)
            text = f"{screen.text}\n{dialogue.screen}"
            screen = self._new_screen(text, dialogue.waiting, screen.calls + dialogue.calls)
        screen._indexes = range(first, self._count_keys() + 1)
        self.screens.append(screen)

    def _count_keys(self) -> int:
        """Returns how many were typed so far. A wrapper may have supplied others."""
        events = self.dialogue._events
        self._keys += sum(event.kind == "typed" for event in events[self._events_seen :])
        self._events_seen = len(events)
        return self._keys

    def _named(self, check: str) -> str:
        if check and not self._check:
            raise AssignmentError(
                f'to keep findings for {check!r}, start with game.play(student, check="...")'
            )
        return check or self._check

    def _validate(self, names: Iterable[str], slots: Iterable[str] = ()) -> None:
        if not self._reads_any_name:
            self._phrases.validate(names, slots)

    def _questions(self, screen: Screen) -> set[str]:
        return {said.name for said in screen.said(*self._phrases.prompts) if said.line == screen.prompt_line}

    def _asks_again(self) -> bool:
        screen = self.screen
        return bool(self._questions(screen) or (screen.prompt and screen.prompt in self._answered))

    def _ends_the_game(self, names: Sequence[str]) -> bool | None:
        """Returns None if the reference plays on after one of these, or else whether a check demands the end."""
        reference = self._student.reference
        return None if reference is self._student else habits_of(reference).ends_the_game(names)

    def _go_on(self, check: str, unread: list[str]) -> None:
        line = self.screen.lines[self.screen.prompt_line or 0]
        key = "goes-on" if self.screen.prompt in self._answered else "goes-on.other"
        self._fault("goes-on", say(key, line=quoted(line)), check, unread=unread)

    def _label_prompt(self, name: str, check: str) -> None:
        """A question is known by its place, unless its words are another's."""
        screen, last = self.screen, self.screen.prompt_line
        if own := screen.said(name):
            screen.label(name, [own[-1].line])
        elif self._questions(screen):
            line = screen.lines[last or 0]
            message = say("other-question", line=quoted(line))
            self._stop("other-question", message, check, expected=self._phrases.model(name, {}), actual=line)
        else:
            screen.label(name, [last] if last is not None and last in screen.unread else [])

    def _take(self, said: Said) -> None:
        if said in self._unchecked:
            self._unchecked.remove(said)
            return
        self._taken.append(said)
        self.screen.label(said.name, [said.line])

    def _settle(self) -> None:
        """Besides the expected messages, a screen may only repeat them."""
        expected, taken = self._expected, self._taken
        self._expected, self._taken, self._unchecked = {}, [], []
        if self._student is self._student.reference:
            habits_so_far(self._student).add(self.screen, [said.name for said in taken], self._is_at_the_end)
        for said in self.screen.said(*expected) if expected else ():
            if not _is_among(said, taken):
                is_ambiguous = any(said.line == other.line for other in taken)
                self._contradict(said, expected[said.name], unread=[said.text] if is_ambiguous else [])

    def _read_loosely(self, names: Sequence[str], slots: dict[str, Any]) -> None:
        """With other numbers the line stays unknown, and goes to review, unless it has been right before."""
        for index in self._unknown():
            said, form = self._phrases.nearest(self.screen, index, names), shape(self.screen.lines[index])
            if said and (slots.items() <= said.slots.items() or form in self._read_before):
                self._read_before.add(form)
                self.screen._add(said)

    def _unknown(self) -> list[int]:
        """Returns the lines that fit no message or, as in `Wrong! 7 guesses left`, do so in part."""
        taken, found = {said.line for said in self._taken}, list(self.screen.unread)
        for index, line in enumerate(self.screen.lines):
            found += [index] if index not in taken and self._phrases.has_more_words(line) else []
        return sorted(found)

    def _stand_ins(self) -> list[str]:
        """Returns the unknown lines that may be a message in other words. Those that the reference prints are not."""
        lines, reference = [self.screen.lines[index] for index in self._unknown()], self._student.reference
        lines = [line for line in lines if shape(line) not in self._usual]
        if not lines or reference is self._student:
            return lines
        habits = habits_of(reference)
        return [line for line in lines if not habits.has_line(line)]

    def _contradict(
        self, said: Said, check: str, model: str | None = None, unread: Sequence[str] = ()
    ) -> None:
        message = say("contradicts", line=quoted(said.text))
        self._fault("message-contradicts", message, check, expected=model, actual=said.text, unread=unread)

    def _miss(self, models: list[str], check: str, unread: list[str]) -> None:
        due = (
            Text(" ou ".join(map(quoted, models)), " or ".join(map(quoted, models)))
            if models
            else say("unworded")
        )
        message = say("unrecognised" if unread else "missing", due=due)
        expected = models[0] if len(models) == 1 else None
        actual = max(unread, key=lambda line: _likeness(line, " ".join(models)), default=None)
        self._fault("message-missing", message, check, expected=expected, actual=actual, unread=unread)

    def _fault(self, name: str, message: Text, check: str, **evidence: Any) -> None:
        typed = self.run.typed
        when = say("after", key=quoted(typed[-1])) if typed else say("at-the-start")
        may_be_reworded = name == "message-missing" and evidence.get("unread")
        diagnosis = Diagnosis(name, say("why.message-unrecognised" if may_be_reworded else f"why.{name}"))
        self.fail(join([when, message]), check=check, diagnosis=diagnosis, **evidence)

    def _stop(self, name: str, message: Text, check: str, **evidence: Any) -> NoReturn:
        if not self.broke:
            self.fail(message, check=check, diagnosis=Diagnosis(name, say(f"why.{name}")), **evidence)
        self.stop(check)

    def _require_order(self, check: str) -> None:
        if self.broke:
            self.stop(check)

    def _keep(self, fault: PlayFault) -> None:
        if not self._check:
            raise fault.charged(self._student)
        self.findings.faults.append(fault)
        self._is_sound = False


def _likeness(line: str, model: str) -> int:
    """Returns how many words they share, a number being one word."""
    return len(set(words(shape(line))).intersection(words(shape(model))))


def _listed(names: Sequence[str] | str) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _is_among(said: Said, others: Iterable[Said]) -> bool:
    """It says nothing that one of the others does not."""
    for other in others:
        if said.name == other.name and all(other.slots.get(s, v) == v for s, v in said.slots.items()):
            return True
    return False
