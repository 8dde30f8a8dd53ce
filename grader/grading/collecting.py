"""Brings the store up to date with a run's files: the sheet, the roster, the attempts and who is in the class."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader import lms
from grader.core.deadline import Deadline
from grader.core.digests import digest, state_of
from grader.core.results import Attempt, Person, Sheet
from grader.core.tables import read_rows
from grader.core.texts import Text
from grader.grading.inputs import Input, attempts_by_work, now
from grader.grading.options import CLASS_LISTS, Options
from grader.grading.problem_set import ProblemSet
from grader.marking.attempts import BEFORE_THE_SHEETS, clear_time, is_same_time, time_on_sheet
from grader.marking.directory import ClassList
from grader.marking.enrolment import enrol
from grader.marking.lateness import with_own_dues
from grader.marking.roster import roster_in
from grader.store import Store


def collect(store: Store, problem_set: ProblemSet, options: Options) -> list[Text]:
    """Returns what to tell the teacher. It commits nothing, so that a refused input leaves no trace."""
    for name in CLASS_LISTS:
        if path := getattr(options, name):
            shown = path.name if options.is_dropped(path) else str(path)
            store.set_option(name, {"file": shown, "rows": read_rows(path)})
        elif name in options.forget:
            store.set_option(name, None)
    remarks = []
    if options.address:
        from grader.grading.pulling import pull  # slow to import

        remarks = pull(
            store, options.address, problem_set.wanted, problem_set.run_info().rubric, options.fetches_work
        )
    sheet, deadline = stored_sheet(store, options.column), problem_set.settings.deadline
    if sheet and deadline:
        sheet, _ = with_own_dues(sheet, deadline)

    repeated = []
    if path := options.submissions:
        repeated = Input(store, path, options.is_dropped(path), problem_set.wanted).add()
    attempts = attempts_by_work(store)
    enrolments = enrol(
        [own[-1].work for own in attempts.values()], _stored_roster(store), sheet, store.enrolments()
    )
    store.set_enrolments(enrolments)

    class_list, repeated_by_work = ClassList(enrolments), {attempt.work.id: attempt for attempt in repeated}
    for id, enrolment in {one.work.id: one for one in enrolments if one.work}.items():
        if time := time_on_sheet(class_list.with_partners([enrolment])):
            _add_time(store, attempts[id], time, repeated_by_work.get(id), deadline)
    store.set_option("collected_from", _class_lists_digest(problem_set, options))
    return remarks


def is_collected(store: Store, problem_set: ProblemSet, options: Options) -> bool:
    """Returns whether the stored class was worked out from the sheet, the roster and the due date as they are now."""
    return bool(store.option("collected_from") == _class_lists_digest(problem_set, options))


def _class_lists_digest(problem_set: ProblemSet, options: Options) -> str:
    files = [path for path in (options.worksheet, options.roster) if path and not options.is_dropped(path)]
    return digest([state_of(str(path)) for path in files], problem_set.settings.deadline)


def stored_sheet(store: Store, column: str | None) -> Sheet | None:
    table = store.option("worksheet")
    if not table:
        return None
    return replace(lms.sheet_in(table["rows"], Path(table["file"]), column), address=table.get("address", ""))


def _stored_roster(store: Store) -> Sequence[Person]:
    table = store.option("roster")
    return roster_in(table["rows"], Path(table["file"])) if table else ()


def _add_time(
    store: Store, attempts: list[Attempt], time: str, repeated: Attempt | None, deadline: Deadline | None
) -> None:
    """Gives the time on the sheet to the attempt that it is of. `repeated` is one that a new download had again."""
    last, when = attempts[-1], clear_time(time)
    if last.work.origin.submitted or last.earlier_mark is not None:
        return
    if any(is_same_time(attempt.submitted, time) for attempt in attempts):
        if when and not clear_time(last.submitted) and is_same_time(last.submitted, time):
            store.update_attempt(replace(last, submitted=time))  # a spreadsheet had made it ambiguous
        return
    known = clear_time(last.submitted)
    if repeated and when and (last.submitted == BEFORE_THE_SHEETS or (known and known < when)):
        store.add_attempt(replace(repeated, submitted=time, collected=now()), store.files_of(repeated))
    elif not known and last.submitted != BEFORE_THE_SHEETS:
        is_newer = when and deadline and not repeated and _is_after_collection(deadline.moment(when), last)
        store.update_attempt(replace(last, submitted=BEFORE_THE_SHEETS if is_newer else time))


def _is_after_collection(time: datetime, attempt: Attempt) -> bool:
    """Returns whether something came in after the grader already had these files, so that it cannot be them."""
    return datetime.fromisoformat(attempt.collected) < time <= datetime.now().astimezone()
