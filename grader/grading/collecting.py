"""Adds an input to the class. No attempt is ever taken out of the store or changed in it."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader import lms
from grader.core.files import from_here
from grader.core.results import Attempt, Enrolment, Person, Sheet, Work
from grader.core.tables import read_rows
from grader.grading.fingerprints import checksum, digest, state_of
from grader.grading.options import TABLES, Options
from grader.grading.problem_set import ProblemSet
from grader.intake import Wanted, find_handins
from grader.intake.saving import SavedHandin, save_handin
from grader.marking.attempts import clear_time, in_order, is_same_time, time_on_sheet
from grader.marking.directory import ClassList
from grader.marking.enrolment import enrol
from grader.marking.lateness import with_own_dues
from grader.marking.roster import roster_in
from grader.store import Store


def collect(store: Store, problem_set: ProblemSet, options: Options) -> None:
    """Stores the sheet, the roster and each new attempt, and works out who is in the class. It commits nothing."""
    for name in TABLES:
        if path := getattr(options, name):
            shown = path.name if options.is_dropped(path) else str(path)
            store.set_option(name, {"file": shown, "rows": read_rows(path)})
        elif name in options.forget:
            store.set_option(name, None)
    sheet = stored_sheet(store, options.column)
    if sheet and problem_set.settings.deadline:
        sheet, _ = with_own_dues(sheet, problem_set.settings.deadline)
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in store.attempts():
        attempts[attempt.work.id].append(attempt)
    seen_again = _add_input(store, attempts, options, problem_set.wanted) if options.submissions else []
    works = [max(own, key=lambda attempt: attempt.id).work for own in attempts.values()]
    enrolments = enrol(works, _stored_roster(store), sheet, store.enrolments())
    store.set_enrolments(enrolments)
    _add_times(store, attempts, enrolments, seen_again)
    store.set_option("collected_from", _grounds(problem_set, options))


def is_collected(store: Store, problem_set: ProblemSet, options: Options) -> bool:
    """Returns whether the stored class was worked out from the sheet, the roster and the due date as they are now."""
    return bool(store.option("collected_from") == _grounds(problem_set, options))


def _grounds(problem_set: ProblemSet, options: Options) -> str:
    files = [path for path in (options.worksheet, options.roster) if path and not options.is_dropped(path)]
    return digest([state_of(str(path)) for path in files], problem_set.settings.deadline)


def stored_sheet(store: Store, column: str | None) -> Sheet | None:
    table = store.option("worksheet")
    return lms.sheet_in(table["rows"], Path(table["file"]), column) if table else None


def _stored_roster(store: Store) -> Sequence[Person]:
    table = store.option("roster")
    return roster_in(table["rows"], Path(table["file"])) if table else ()


def _add_input(
    store: Store, attempts: dict[str, list[Attempt]], options: Options, wanted: Wanted
) -> list[Attempt]:
    """Adds to the store and to `attempts`. Returns the known attempts that a new input holds again."""
    path = options.submissions
    assert path is not None
    intake, inputs = find_handins(path, wanted, skip=store.folder), store.inputs()
    number, source = max(inputs, default=0) + 1, "" if options.is_dropped(path) else from_here(path)
    by_number = {_number(own[0].work): id for id, own in attempts.items() if own[0].work.origin.number}
    digests, seen_again = [], []
    for handin in intake.handins:
        work = Work(handin.id, handin.name, handin.origin, handin.members, number)
        work = replace(
            work, id=by_number.get(_number(work), work.id)
        )  # a name changes when blind marking ends
        files, own = save_handin(handin, wanted), attempts[work.id]
        new = Attempt(0, work, _digest_of(files), work.origin.submitted, now(), number)
        digests.append((work.id, new.digest))
        is_rewritten = bool(own and source and inputs.get(in_order(own)[-1].last_input, [""])[0] == source)
        if same := _same_attempt(new, own, is_rewritten or _has_no_files(store, own)):
            known = replace(same, last_input=number, work=replace(work, input=same.work.input))
            own[own.index(same)] = known
            store.update_attempt(known)
            seen_again.append(known)
        elif files.files or files.error or files.instead or not own:  # an emptied folder takes nothing away
            own.append(store.add_attempt(new, files))
    whole = _digest_of_file(path) if path.is_file() else digest(digests)
    store.add_input(number, source, whole)
    store.set_option("ignored", intake.ignored)
    return [] if whole in [known for _, known in inputs.values()] else seen_again


def _same_attempt(new: Attempt, own: list[Attempt], is_newest: bool) -> Attempt | None:
    """Returns the attempt that `new` repeats, as when an old download is given again.

    Where it `is_newest` whatever it holds, going back to earlier files is an attempt too.
    """
    if new.submitted:
        return next((one for one in own if (one.digest, one.submitted) == (new.digest, new.submitted)), None)
    candidates = in_order(own)[-1:] if is_newest else in_order(own)
    return next((one for one in reversed(candidates) if one.digest == new.digest), None)


def _has_no_files(store: Store, own: list[Attempt]) -> bool:
    """Returns whether the attempt that counts could not be read, so that any other should take its place."""
    if len(own) < 2:
        return False
    files = store.files_of(in_order(own)[-1])
    return bool(files.error or any(file.error for file in files.files))


def _add_times(
    store: Store,
    attempts: dict[str, list[Attempt]],
    enrolments: Sequence[Enrolment],
    seen_again: list[Attempt],
) -> None:
    """Gives each work's last attempt the time on the sheet, unless that time is another attempt's."""
    class_list, again = ClassList(enrolments), {attempt.work.id: attempt for attempt in seen_again}
    for enrolment in {one.work.id: one for one in enrolments if one.work}.values():
        assert enrolment.work is not None
        own, time = attempts[enrolment.work.id], time_on_sheet(class_list.with_partners([enrolment]))
        last, repeated = own[-1], again.get(enrolment.work.id)
        if not time or last.work.origin.submitted:
            continue
        if any(is_same_time(one.submitted, time) and not _is_part_of(store, one, last) for one in own[:-1]):
            continue
        if is_same_time(last.submitted, time) or not clear_time(last.submitted):
            if last.submitted != time and (clear_time(time) or not clear_time(last.submitted)):
                store.update_attempt(replace(last, submitted=time))
        elif (
            repeated
            and (later := clear_time(time))
            and all(later > (clear_time(one.submitted) or later.min) for one in own)
        ):
            # The same files were handed in once more.
            store.add_attempt(replace(repeated, submitted=time, collected=now()), store.files_of(repeated))


def _is_part_of(store: Store, earlier: Attempt, attempt: Attempt) -> bool:
    """Returns whether `earlier`, of which the folder had only some files, is this very attempt."""
    if earlier.digest:
        return False
    whole = {file.content for file in store.files_of(attempt).files}
    return {file.content for file in store.files_of(earlier).files} <= whole


def _number(work: Work) -> tuple[str, str]:
    return work.origin.platform, work.origin.number


def _digest_of(handin: SavedHandin) -> str:
    files = [(file.name, checksum(file.content), file.error) for file in handin.files if file.kind == "file"]
    return digest(sorted(files), handin.instead, handin.error)


def _digest_of_file(path: Path) -> str:
    running = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            running.update(block)
    return running.hexdigest()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
