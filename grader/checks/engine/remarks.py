"""What is said of a submission beside its verdicts: notes for the student, and reasons for review."""

from __future__ import annotations

from grader.checks.assignment.loader import LoadedAssignment
from grader.checks.engine.check_session import NOT_RUN, CheckSession
from grader.checks.engine.fit import SCRIPT_METHODS, is_rule
from grader.core.results import COMPILES, Note
from grader.core.settings import Settings
from grader.core.texts import OwnCatalogue

say = OwnCatalogue("judging")


def remarks_on(
    session: CheckSession, loaded: LoadedAssignment, settings: Settings
) -> tuple[tuple[Note, ...], tuple[Note, ...]]:
    """Returns the notes, and the reasons for review."""
    made_up_for = _made_up_for(session, loaded)
    return _notes(session, loaded, made_up_for), _reasons_for_review(session, loaded, settings, made_up_for)


def _notes(session: CheckSession, loaded: LoadedAssignment, made_up_for: list[Note]) -> tuple[Note, ...]:
    """Returns those for the student, who hears nothing from hidden checks."""
    shown = [result for id, result in session.results.items() if not loaded.checks[id].criterion.hidden]
    explained = [result.verdict.explanation for result in shown]
    notes = [note for result in shown for note in result.remarks.notes]
    notes += [note for note in made_up_for if note.text not in explained]
    return tuple(dict.fromkeys(notes))


def _reasons_for_review(
    session: CheckSession, loaded: LoadedAssignment, settings: Settings, made_up_for: list[Note]
) -> tuple[Note, ...]:
    """Returns those for the instructor, once for each code."""
    review: dict[str, Note] = {}
    for result in session.results.values():
        for note in result.remarks.review:
            review.setdefault(note.code, note)
    lost = [id for id, result in session.results.items() if result.verdict.status != "passed"]
    if any(settings.weights.get(id, loaded.checks[id].criterion.points) for id in lost):
        for note in made_up_for:  # the part that did not run may be what the mark was lost for
            if note.code in ("cell-left-out", "import-failed"):
                review.setdefault(note.code, note)
    else:  # full marks, for a file that crashes as soon as it is run
        review |= {note.code: note for note in made_up_for if note.code == "load-crashed"}
    if not_run := sum(result.verdict.diagnosis == NOT_RUN for result in session.results.values()):
        review["run-skipped"] = Note("run-skipped", say("review.skipped", count=not_run))
    return tuple(review.values())


def _made_up_for(session: CheckSession, loaded: LoadedAssignment) -> list[Note]:
    """Returns what was done so that the program would run. A check of the whole script explains a crash itself."""
    if not session.results:
        return []
    checks = [check for id, check in loaded.checks.items() if id != COMPILES and not is_rule(check)]
    methods = {check.comparing.method if check.comparing else "" for check in checks}
    notes = session.student()._made_up_for(is_script=not methods <= {"compare_function"})
    if methods.isdisjoint(SCRIPT_METHODS):
        return notes
    return [note for note in notes if note.code != "load-crashed"]
