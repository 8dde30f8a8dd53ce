"""Work from an earlier download, so that a download of a few students costs the others nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from grader.core.results import (
    Answer,
    Answers,
    Enrolment,
    Judgement,
    Mark,
    Note,
    Origin,
    Person,
    Sheet,
    Submission,
    Work,
)
from grader.grading.cache import Trials
from grader.grading.fingerprints import digest
from grader.grading.output import WORK, OutputFolder
from grader.grading.problem_set import ProblemSet
from grader.grading.state import State
from grader.grading.store import dump_record, load_record
from grader.marking.dates import readings
from grader.marking.enrolment import enrol, has_handed_in, say

Known = dict[str, dict[str, Any]]  # what the state holds of each piece of work, by its id
EARLIER_MARK = Note("earlier-mark", say("earlier-mark"))
SHEET_OLDER = Note("sheet-older", say("sheet-older"))


def enrol_with_earlier(
    works: Sequence[Work], roster: Sequence[Person], sheet: Sheet | None, state: State
) -> tuple[Enrolment, ...]:
    """Those who handed in and are not in this download get the work that the folder has of theirs."""
    enrolments = enrol(works, roster, sheet)
    if sheet is None:
        return enrolments
    known, missing = state.works if state.assignment else _guessed(state, sheet), set()
    for enrolment in enrolments:
        if (
            enrolment.person
            and not enrolment.work
            and (sheet.platform == "canvas" or has_handed_in(enrolment.person))
        ):
            missing.add(enrolment.person.number)
    present, earlier = {work.id for work in works}, {}
    for id, work in known.items():
        if id not in present and work["sheet"] == sheet.key and missing & work["submitted"].keys():
            earlier[id] = Work(id, work["name"], Origin(work["platform"], work["number"], work["late"]))
    if not earlier:
        return enrolments
    return tuple(
        _as_it_was(enrolment, known[enrolment.work.id])
        if enrolment.work and enrolment.work.id in earlier
        else enrolment
        for enrolment in enrol([*works, *earlier.values()], roster, sheet)
    )


def _guessed(state: State, sheet: Sheet) -> Known:
    """Format 1 kept only the ids, and Moodle's end with a number that no other assignment has."""
    known: Known = {}
    for id in state.marks if sheet.platform == "moodle" else ():
        if match := re.fullmatch(r"(.+)_([0-9]+)", id):
            origin = vars(Origin("moodle", match[2]))
            known[id] = {"name": match[1], **origin, "sheet": sheet.key, "submitted": {match[2]: ""}}
    return known


def _as_it_was(enrolment: Enrolment, work: dict[str, Any]) -> Enrolment:
    """Old files must not be given a new submission's time."""
    if enrolment.person is None:
        return enrolment
    now = enrolment.person.submitted
    then = work["submitted"].get(enrolment.person.number) or now
    if then == now or set(readings(then)) & set(readings(now)):
        return enrolment
    review = (*enrolment.review, Note("resubmitted", say("resubmitted")))
    return replace(enrolment, person=replace(enrolment.person, submitted=then), review=review)


def works_of(enrolments: Sequence[Enrolment], sheet: Sheet) -> Known:
    known: Known = {}
    for enrolment in enrolments:
        if enrolment.work and enrolment.work.origin.platform and enrolment.person and enrolment.person.number:
            work = {
                "name": enrolment.work.name,
                **vars(enrolment.work.origin),
                "sheet": sheet.key,
                "submitted": {},
            }
            known.setdefault(enrolment.work.id, work)["submitted"][enrolment.person.number] = (
                enrolment.person.submitted
            )
    return known


def has_old_time(mark: Mark, work: Work | None, state: State) -> bool:
    """New files with the time of the old ones: the sheet is older than the download."""
    before = state.marks.get(mark.id, {}).get("files")
    if not (before and work and mark.person and mark.person.submitted):
        return False
    then = state.works.get(work.id, {}).get("submitted", {}).get(mark.person.number)
    return then == mark.person.submitted and not {digest for _, digest in mark.hashes} <= set(before)


def keep(output: OutputFolder, id: str, answers: Answers, decisions: object) -> None:
    """Only the files: their verdicts have records of their own. `decisions` are those that chose the files."""
    submissions = []
    for exercise_id, answer in answers.by_exercise.items():
        data = [(name, content.decode("latin-1")) for name, content in answer.submission.data]
        submissions.append((exercise_id, replace(answer.submission, data=()), data))
    stored = dump_record((replace(answers, by_exercise={}), submissions), digest(decisions))
    if stored != output.read(_file(id)):
        output.write(_file(id), stored)


def kept(
    output: OutputFolder, id: str, problem_set: ProblemSet, trials: Trials, decisions: object
) -> Answers | None:
    """Judged by today's assignment. None if the files were not kept, or were chosen in another way."""
    stored = cast(Any, load_record(output.read(_file(id)), digest(decisions)))
    if not stored or {exercise_id for exercise_id, _, _ in stored[1]} != problem_set.exercises.keys():
        return None
    by_exercise = {}
    for exercise_id, files, data in stored[1]:
        submission: Submission = replace(files, data=tuple((n, text.encode("latin-1")) for n, text in data))
        exercise = problem_set.exercises[exercise_id]
        judgement = Judgement() if submission.absent else trials.judgement(exercise, submission)
        by_exercise[exercise_id] = Answer(submission, judgement)
    return replace(cast(Answers, stored[0]), by_exercise=by_exercise)


def _file(id: str) -> str:
    return f"{WORK}/{digest(id)}.json"
