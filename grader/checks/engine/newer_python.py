"""What is said of a program that may need a newer Python than this one."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from grader.checks.engine.novelties import newest_version
from grader.core.results import Judgement, Location, Note, SourceFile, Verdict
from grader.core.texts import OwnCatalogue, Text
from grader.core.texts.newer_syntax import Novelty
from grader.core.texts.parsing import parse
from grader.feedback.failure import line_in
from grader.languages.python.syntax import defined

say = OwnCatalogue("newer")

JUDGED_ON_NEWEST = "judged-on-newest"  # the code of a note
NEWER_PYTHON = "newer-python"  # of a diagnosis, a note and a reason for review
SANDBOX_FAILED = "newer-python-not-tried"  # of a reason for review, which another try may mend

_HERE = "{}.{}".format(*sys.version_info)


def was_judged_on_newest(judgement: Judgement) -> bool:
    return any(note.code == JUDGED_ON_NEWEST for note in judgement.notes)


def noted(judgement: Judgement, novelty: Novelty, sources: Sequence[SourceFile]) -> Judgement:
    """Returns the sandbox's judgement, with a note of the Python that gave it."""
    text = say("judged", python="{}.{}".format(*newest_version()), uses=_uses(novelty, sources), here=_HERE)
    return replace(judgement, notes=(*judgement.notes, Note(JUDGED_ON_NEWEST, text)))


def doubted(
    judgement: Judgement, novelties: Sequence[Novelty], sources: Sequence[SourceFile], obstacle: Note
) -> Judgement:
    """Returns this Python's judgement, for review. No error that comes of a novelty is blamed on the student."""
    verdicts, causes = [], []
    for verdict in judgement.verdicts:
        if cause := next((one for one in novelties if _stopped_at(verdict, one, sources)), None):
            why = say("needs", uses=_uses(cause, sources), here=_HERE)
            verdict = replace(
                verdict, diagnosis=NEWER_PYTHON, explanation=why, cause_title=None, is_doubtful=True
            )
            causes.append(cause)
        verdicts.append(verdict)
    uses = _uses((causes or novelties)[0], sources)
    # That note would say that the name is no part of the standard library.
    imports = [note for note in judgement.notes if note.code == "import-failed"]
    untrue = [note for note in imports if any(_mentions(note.text.en, one) for one in novelties)]
    notes = [note for note in judgement.notes if note not in untrue]
    if not causes and any(verdict.status != "passed" for verdict in verdicts):
        notes.append(Note(NEWER_PYTHON, say("may-need", uses=uses, here=_HERE)))
    review = [Note(obstacle.code, say("review", uses=uses, here=_HERE, obstacle=obstacle.text))]
    review += [note for note in judgement.review if note not in untrue]
    return replace(judgement, verdicts=tuple(verdicts), notes=tuple(notes), review=tuple(review))


def _stopped_at(verdict: Verdict, novelty: Novelty, sources: Sequence[SourceFile]) -> bool:
    """Returns whether the verdict quotes the error that this Python gives for it."""
    finding = verdict.finding.en if verdict.status == "failed" and verdict.finding else ""
    text = next(source.text for source in sources if source.name == novelty.file)
    if novelty.is_syntax:
        place = verdict.location or Location(novelty.file, novelty.line, "")
        is_another_error = novelty.line != place.line == getattr(parse(text), "lineno", 0)
        return "SyntaxError" in finding and place.file == novelty.file and not is_another_error
    error = re.search(r"(?:Attribute|Name|Import|NotFound|Type)Error: (.*)", finding)
    if novelty.kind == "annotation":  # the function or class that has it was never made
        lacked = error[1] if error and error[0].startswith("Name") else ""
        lacked = finding if verdict.diagnosis in ("function-out-of-reach", "missing-name") else lacked
        if not defined(text).isdisjoint(re.findall(r"\w+", lacked)):
            return True
    return bool(error and _mentions(error[1], novelty))


def _mentions(error: str, novelty: Novelty) -> bool:
    words = re.findall(r"\w+", novelty.name.rpartition(".")[2])
    return not set(words).isdisjoint(re.findall(r"\w+", error))


def _uses(novelty: Novelty, sources: Sequence[SourceFile]) -> Text:
    what = say(novelty.kind, name=novelty.name)
    line = line_in(sources, novelty.file, novelty.line)
    key = "uses" if novelty.file == sources[0].name else "uses.in-file"
    return say(key, line=line, file=novelty.file, what=what, version="{}.{}".format(*novelty.version))
