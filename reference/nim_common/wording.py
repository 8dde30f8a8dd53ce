"""The `text.*` checks: the messages that the other checks' dialogues showed, at their places."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from grader import Assignment, Failure, Run, Student

from . import championships, matches, menus, user
from .fair_play import play_on
from .program import through_the_menu
from .referee import Plan
from .rules import CHAMPIONSHIP, COMPUTER, MATCH, USER, Variant, cause, say
from .scoreboard import label_what_is_missing
from .screens import NIM, NimScreen
from .sessions import Session

# Each kind of message: the check whose failure can keep it from ever appearing, and its forms.
KINDS = {
    "menu": ("program.menu", *menus.LINES, "chose-championship", "strict:chose-match"),
    "prompts": ("match.play", "ask-n", "ask-m", "ask-move"),
    "start": ("match.play", "user-starts", "computer-starts"),
    "moves": ("match.play", "user-took-one", "user-took-many", "computer-took-one", "computer-took-many"),
    "remaining": ("match.play", "remain-one", "remain-many"),
    "invalid": ("user.valid", "invalid"),
    "winner": ("match.play", "user-wins", "computer-wins"),
    "championship": (
        *("championship.rounds", "round", "final", "score"),
        *(f"strict:champion-{USER}", f"strict:champion-{COMPUTER}"),
    ),
}


class DirectCall(NamedTuple):
    run: Run
    screens: list[NimScreen]


def spellings(line: str) -> Iterator[str]:
    """Where the statement and its sample run differ, either is exact."""
    for version in {line, line.removeprefix("Fim do jogo! "), line.replace("Você começa!", "Você começa")}:
        yield version
        yield re.sub(r"^Você", "Voce", version)


def _direct_calls(student: Student) -> Iterator[DirectCall]:
    trials = [trials[0] for trials in user.REFUSALS.values()]
    for trial, run in user.runs_of(student, trials if student.once(user.way_of_answering) else []):
        if not run.typed:
            continue
        asked, answered = (NimScreen(text, reader=NIM.read) for text in run.screens[:2])
        asked.label_prompt("ask-move")
        if len(run.typed) > 1 and not answered.said("move") and user.refuses(student, trial, run):
            answered.label_refusal(asked.prompt)
        elif student.wording != "strict":
            answered.label_any("invalid", answered.said("invalid"))
        yield DirectCall(run, [asked, answered])


def _plays(variant: Variant, student: Student) -> list[Session | DirectCall]:
    played = [session for kind in matches.PLANS for session in matches.sessions(student, variant, kind)]
    if not student.once(user.way_of_answering):  # its refusals can be seen only in a match
        played.append(student.once(play_on, variant, MATCH, (Plan(6, 2, bad_keys=(0,)),)))
    ordinary = championships.ordinary(student, variant)
    by_menu = [student.once(through_the_menu, variant, goal) for goal in (MATCH, CHAMPIONSHIP)]
    for session in (by_menu[1], ordinary):  # the whole run comes first: a caller may print a heading
        if session.played_out and len(session.matches) == variant.rounds and not session.broke:
            label_what_is_missing(session.matches, session.screens[-1])
            break
    # A report may be left out only where the user wins, which the checks of reports never see.
    for session in matches.sessions(student, variant, "weakened"):
        for found in session.about("report") if session.played_out and not session.about("play") else ():
            if found.omits and student.passed("match.reports"):
                (found.screen or session.screens[-1]).label(found.omits, [])
    return [*played, ordinary, championships.weakened(student, variant), *by_menu, *_direct_calls(student)]


@cache
def _plays_of(variant: Variant) -> partial[list[Session | DirectCall]]:
    """The same function for every check, so that they share one reading."""
    return partial(_plays, variant)


def text(variant: Variant, kind: str, student: Student) -> Run | None:
    needs, *forms = KINDS[kind]
    scored = [form for form in forms if student.wording == "strict" or not form.startswith("strict:")]
    try:
        return NIM.wording(student, _plays_of(variant), *scored, spellings=spellings, needs=needs)
    except Failure as failure:
        # It may be printed in one place and left out in another, so say where to look.
        if (
            kind in ("prompts", "invalid")
            and failure.diagnosis
            and failure.diagnosis.name == "message-missing"
        ):
            failure.diagnosis = cause(f"message-missing.{kind}")
        raise


def add_checks(assignment: Assignment, variant: Variant, points: dict[str, float]) -> None:
    for kind in KINDS:
        check = f"text.{kind}"
        assignment.check(check, points=points[check], title=say(f"title.{check}"))(
            partial(text, variant, kind)
        )
