"""The behaviour checks: each one weighs what the referee found in the games that they all share."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from drawings import diagrams, stick_symbol
from plans import PROBE, plans
from reading import Screen, gist, says_more_than_a_result
from referee import ORDERLY, Finding, Game, Habits, listen, play

from grader import Blocked, Catalogue, Diagnosis, Failure, Run, Student

say = Catalogue(Path(__file__).with_name("messages"))

# Faults that leave room for a dialogue that is right but that the referee cannot read.
_UNREADABLE = {"no-diagram", "no-move-asked", "count-first", "row-refused", "no-winner", "player-not-named"}


def _habits(student: Student) -> Habits:
    with student.talk() as dialogue:
        listen(dialogue, dialogue.screen)
        lines = listen(dialogue, dialogue.type(PROBE.rows)).lines
        if not stick_symbol(lines):  # it may draw only after a move
            listen(dialogue, dialogue.type(PROBE.rows))
            lines = listen(dialogue, dialogue.type(1)).lines
    stick = stick_symbol(lines)
    opening = max(diagrams(lines, stick), key=len, default=[])
    plain = Habits(stick, 0 if opening and (opening[0].label, opening[0].sticks) == (0, 1) else 1)
    for habits in (plain, replace(plain, own_board=True), replace(plain, first_key=0)):
        game = student.once(play, PROBE, habits)
        found = {(finding.check, finding.fault) for finding in game.findings}
        if game.last and not game.stopped_by and ("diagram.update", "wrong-diagram") not in found:
            return habits
    return plain


def _play_all(student: Student) -> list[Game]:
    habits = _habits(student)
    played: list[Game] = []
    for plan in plans(student):
        played.append(student.once(play, plan, habits))
        if played[-1].run.ending not in ORDERLY and not played[-1].run.typed:
            break  # it fails before the first key, so every game would be the same
    return played


def games(student: Student) -> list[Game]:
    return student.once(_play_all)


def _findings(student: Student) -> list[Finding]:
    """Ordinary play is judged on games with no mistakes. What goes wrong only after one is the refusal's."""
    found = [f for game in games(student) if not game.plan.mistakes for f in game.findings]
    if any((f.check, f.fault) == ("diagram.start", "broken") for f in found):
        found = [f for f in found if (f.check, f.fault) != ("end.one_row", "broken")]
    faulty = {f.check for f in found if f.fault}
    tried = [f for game in games(student) if game.plan.mistakes for f in game.findings]
    for finding in tried:
        if finding.check.startswith("refuse."):
            found.append(finding)
        elif finding.fault and finding.after and finding.check not in faulty:
            if finding.check not in ("turns", "end.winner"):
                if not faulty & {"move.accepted", "diagram.start", "diagram.update", "end.last_stick"}:
                    fault = "broken" if finding.fault == "broken" else "refusal-changes-game"
                    found.append(replace(finding, check=finding.after, fault=fault))
            elif "turns" not in faulty:
                found.append(replace(finding, check="refuse.same_player", fault="turns-after-refusal"))
    return found


def cause(student: Student, check: str) -> str:
    """The failed check that kept `check` from being seen."""
    faulty = [f.check for f in student.once(_findings) if f.fault and f.check != check]
    suspects = [game.stopped_by for game in games(student) if not game.plan.mistakes]
    if check.startswith(("blunder.", "text.blunder")):
        suspects = [game.stopped_by for game in games(student) if game.plan.blunder]
    elif check.startswith("diagram.") or check in ("refuse.redraw", "text.diagram"):
        suspects = ["diagram.start", "diagram.update", *suspects]
    elif check.startswith("refuse.") or check == "text.invalid":
        suspects = [game.stopped_by for game in games(student) if game.plan.mistakes]
    if check == "refuse.same_player":
        suspects.append("turns")
    return next((suspect for suspect in suspects if suspect in faulty), faulty[0] if faulty else "")


def _failure(student: Student, fault: str, run: Run, **slots: object) -> Failure:
    if fault == "broken":
        return student.failure(run)
    if fault in _UNREADABLE:
        student.review("unreadable-dialogue", say("review.unreadable"))
    return Failure(
        say(f"fault.{fault}", **slots), run, diagnosis=Diagnosis(fault, say(f"why.{fault}", **slots))
    )


def _unseen(student: Student, check: str) -> Exception:
    if by := cause(student, check):
        return Blocked(by)
    student.review("unreadable-dialogue", say("review.unreadable"))
    return _failure(student, "unreadable", games(student)[0].run)


def holds(check: str, student: Student) -> Run:
    found = [finding for finding in student.once(_findings) if finding.check == check]
    for finding in found:
        if finding.fault:
            raise _failure(student, finding.fault, finding.run, **finding.slots)
    if not found:
        raise _unseen(student, check)
    return found[0].run


def warning_lines(student: Student, screen: Screen) -> list[int]:
    """What is said after a blunder and in no ordinary game."""
    usual = {line for game in games(student) if not game.plan.mistakes for line in game.usual}
    known = {word for line in usual for word in line}
    announcement = max((result.line for result in screen.results if result.won), default=None)
    if announcement is None and screen.results:
        announcement = screen.results[-1].line
    return [
        index
        for index in screen.sentences
        if gist(screen.lines[index]) not in usual
        and (index != announcement or says_more_than_a_result(screen.lines[index], known))
    ]


def warns_of_the_blunder(student: Student) -> Run:
    blunders = [(game.run, game.last) for game in games(student) if game.plan.blunder and game.last]
    for run, screen in blunders:
        if not warning_lines(student, screen):
            raise _failure(student, "no-warning", run)
    if not blunders:
        raise _unseen(student, "blunder.warning")
    return blunders[0][0]


def survives_typing_mistakes(student: Student) -> Run:
    with student.talk() as dialogue:
        listen(dialogue, dialogue.screen)
        for key in ("abc", 0, 3, "abc", 3, "abc"):
            screen = listen(dialogue, dialogue.type(key))
            if not screen.waiting or screen.results or (key == 0 and screen.question in ("row", "count")):
                raise _failure(student, "typing-mistake", dialogue.run)
        return dialogue.run
