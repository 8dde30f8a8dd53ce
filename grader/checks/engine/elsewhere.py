"""A program that loses points here, and would not on a computer of another kind."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from grader.core.results import Judgement, Note
from grader.core.texts import OwnCatalogue

say = OwnCatalogue("elsewhere")


def doubted(here: Judgement, there: Judgement, difference: str) -> Judgement:
    """Returns this judgement, with that difference as the cause of whatever earns more `there`, and for review."""
    earned = {verdict.id: verdict.earned(Decimal(100)) for verdict in there.verdicts}
    verdicts = []
    for verdict in here.verdicts:
        if verdict.status == "failed" and earned.get(verdict.id, 0) > verdict.earned(Decimal(100)):
            verdict = replace(verdict, diagnosis=difference, explanation=say(difference), is_doubtful=True)
        verdicts.append(verdict)
    if tuple(verdicts) == here.verdicts:
        return here
    review = Note(difference, say(f"{difference}.review"))
    return replace(here, verdicts=tuple(verdicts), review=(*here.review, review))
