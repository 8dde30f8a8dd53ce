"""Brings a Moodle assignment into the store: its people and marks as a worksheet, and the work that is new."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from grader.core.errors import InputError
from grader.core.results import Attempt, Origin, Rubric, SavedFile, Work
from grader.core.texts import Text
from grader.core.texts.names import first_few
from grader.grading.inputs import digest_of, now
from grader.grading.pulled import MOODLE, REMOVED, STATUSES, Pulled, Version
from grader.intake import Handin, Wanted
from grader.intake.names import is_typed_in
from grader.intake.saving import SavedHandin, save_handin
from grader.intake.sources.archives import MOST_ARCHIVE_BYTES
from grader.intake.sources.files import Part
from grader.moodle.address import plain_address, say
from grader.moodle.assignment import MoodleAssignment, Participant, Submission, mark_in
from grader.moodle.site import Refused, SiteError
from grader.store import Store

_HEADER = (
    "Identifier", "Full name", "Email address", "Username", "ID number", "Status", "Group", "Grade", "Maximum grade",
    "Last modified (submission)", "Last modified (grade)", "Due date",
)  # fmt: skip
_UNMAPPED = 10**9  # added to a user's id, so that it is nobody's number in a worksheet


def pull(store: Store, address: str, wanted: Wanted, rubric: Rubric, with_files: bool) -> list[Text]:
    """Returns what to tell the teacher. Work that was not fetched shows on the sheet, so it is left out of uploads."""
    state: Pulled = store.option(MOODLE) or Pulled(
        address=plain_address(address), by_worksheet=False, users={}, owners={}, fetched={}, attempts={}
    )
    if state["address"] != plain_address(address):
        raise InputError(say("other-address", folder=store.folder, address=state["address"]))
    assignment = MoodleAssignment(address)
    people = assignment.participants()
    if not people:
        raise InputError(say("nobody"))
    numbers, submissions = _numbers(store, state, assignment, people), assignment.submissions()
    by_owner = defaultdict(list)
    for person in people:
        by_owner[person.group if assignment.is_by_groups else person.user].append(person)
    fetcher, remarks = _Fetcher(store, assignment, wanted, state["fetched"]), []
    for owner, members in by_owner.items():
        work = _work_of(members[0], numbers[members[0].user])
        try:
            fetcher.fetch(work, members[0].user, submissions.get(owner) if with_files else None)
        except Refused as refused:
            if refused.code == "accessexception":
                raise
            remarks.append(say("not-fetched", name=work.name, reason=refused.text))
    ungrouped = [person.name or "?" for person in people if person.group_name and not person.group]
    if ungrouped[1:] and state["fetched"].get("0"):
        remarks.append(say("default-group", names=first_few(ungrouped, 10)))
    _forget_marks_of_earlier_attempts(store, state, numbers, by_owner, submissions)
    owners = {person.user: owner for owner, members in by_owner.items() for person in members}
    rows = _rows(
        assignment,
        people,
        numbers,
        {user: submissions.get(owner) for user, owner in owners.items()},
        state["fetched"],
        rubric,
    )
    store.set_option("worksheet", {"file": "Moodle", "rows": rows, "address": assignment.address})
    state["owners"] = {numbers[user]: str(owner) for user, owner in owners.items()}
    store.set_option(MOODLE, state)
    return remarks


def _numbers(
    store: Store, state: Pulled, assignment: MoodleAssignment, people: Sequence[Participant]
) -> dict[int, str]:
    """Returns each user's, which never changes. It is their id, unless that would unmask them or lose their work."""
    numbers = {user: number for number, user in state["users"].items()}
    if not numbers:
        state["by_worksheet"] = any(one.person and one.person.number for one in store.enrolments())
    new, mapped = [person for person in people if person.user not in numbers], {}
    if state["by_worksheet"] and any(not person.number for person in new):
        with suppress(SiteError):
            mapped = assignment.worksheet_numbers()
        if not mapped and not numbers:
            raise InputError(say("has-downloads", folder=store.folder))
    for person in new:
        usual = person.user + _UNMAPPED * (state["by_worksheet"] or assignment.settings["blindmarking"])
        numbers[person.user] = str(person.number or mapped.get(person.user) or usual)
    state["users"] = {number: user for user, number in numbers.items()}
    return numbers


def _work_of(person: Participant, number: str) -> Work:
    """Returns it under the name that Moodle's own download would give it."""
    name = person.group_name or person.name or "Participant"
    number = str(person.group or "") if person.group_name else number
    return Work(f"{name.replace('_', ' ')}_{number}".rstrip("_"), name, Origin("moodle", number))


class _Fetcher:
    def __init__(
        self,
        store: Store,
        assignment: MoodleAssignment,
        wanted: Wanted,
        fetched: dict[str, dict[str, Version]],
    ) -> None:
        self._store, self._assignment, self._wanted, self._fetched = store, assignment, wanted, fetched
        self._input = max(store.inputs(), default=0) + 1
        self._attempts: dict[Origin, dict[int, Attempt]] = defaultdict(dict)
        for attempt in store.attempts():
            self._attempts[attempt.work.origin][attempt.id] = attempt

    def fetch(self, work: Work, user: int, latest: Submission | None) -> None:
        """Adds each version of the work that the store lacks."""
        attempts = self._attempts[work.origin]
        for attempt in list(attempts.values()):
            work = replace(work, id=attempt.work.id)
            if attempt.work.name != work.name:  # as when blind marking ends
                self._update(replace(attempt, work=replace(attempt.work, name=work.name)))
        if latest is None:
            return
        known = self._fetched.setdefault(str(latest.owner), {})
        for version in [version for version, one in known.items() if one["id"] not in attempts]:
            del known[version]  # it was taken back, or was a draft
        is_reopened = latest.attempt > max((one["history_to"] for one in known.values()), default=0)
        for one in (*(self._assignment.earlier_submissions(user) if is_reopened else ()), latest):
            if one.version and one.version not in known:
                id = self._add(work, one, [seen["id"] for seen in known.values() if seen["is_draft"]])
                known[one.version] = Version(id=id, is_draft=True, history_to=0)
            if one.version and one.status != "draft":  # it stays handed in, even if it is reverted to a draft
                known[one.version]["is_draft"] = False
        for seen in known.values():
            seen["history_to"] = latest.attempt

    def _add(self, work: Work, submission: Submission, drafts: Sequence[int]) -> int:
        """Returns the attempt's id. A draft was never handed in, so whatever comes next takes its place."""
        files = {}
        for file in submission.files:
            name = (file["filepath"] + file["filename"]).lstrip("/")
            files[name] = self._assignment.site.download(file, MOST_ARCHIVE_BYTES + 1)
        if submission.text:
            files["onlinetext/onlinetext.html"] = submission.text.encode(errors="replace")
        parts = tuple(
            Part(SavedFile(name, Path(work.id, name), content), name) for name, content in files.items()
        )
        instead = "online-text" if submission.text else ""
        saved = save_handin(
            Handin(work.id, work.name, parts, origin=work.origin, instead=instead), self._wanted
        )
        attempts, time = self._attempts[work.origin], _stated(submission.time)
        new = Attempt(0, replace(work, input=self._input), digest_of(saved), time, now(), self._input)
        for id in [id for id in drafts if id in attempts]:
            self._update(replace(attempts.pop(id), is_withdrawn=True))
        last = next(reversed(attempts.values()), None)
        if last and not self._fetched[str(submission.owner)] and _is_same(self._store.files_of(last), saved):
            self._update(replace(last, submitted=time))  # a download had brought it
            return last.id
        self._store.add_input(self._input, "", "")
        new = self._store.add_attempt(new, saved)
        attempts[new.id] = new
        return new.id

    def _update(self, attempt: Attempt) -> None:
        self._store.update_attempt(attempt)
        if not attempt.is_withdrawn:
            self._attempts[attempt.work.origin][attempt.id] = attempt


def _is_same(downloaded: SavedHandin, fetched: SavedHandin) -> bool:
    """Some versions of Moodle put a page of online text in the download even if nothing was typed."""
    files = [file for file in downloaded.files if fetched.instead or not is_typed_in(file.name)]
    return digest_of(replace(downloaded, files=tuple(files), instead=fetched.instead)) == digest_of(fetched)


def _forget_marks_of_earlier_attempts(
    store: Store,
    state: Pulled,
    numbers: Mapping[int, str],
    by_owner: Mapping[int, Sequence[Participant]],
    submissions: Mapping[int, Submission],
) -> None:
    """Or the same number, typed by the teacher on a new attempt, would pass for ours."""
    uploads = store.uploads()
    for owner, members in by_owner.items():
        attempt = submissions[owner].attempt if owner in submissions else 0
        if state["attempts"].get(str(owner), attempt) != attempt:
            for person in members:
                uploads.pop(f"moodle:{numbers[person.user]}", None)
        state["attempts"][str(owner)] = attempt
    store.set_uploads(uploads)


def _rows(
    assignment: MoodleAssignment,
    people: Sequence[Participant],
    numbers: Mapping[int, str],
    submissions: Mapping[int, Submission | None],
    fetched: Mapping[str, object],
    rubric: Rubric,
) -> list[Sequence[str]]:
    """Returns what Moodle's own worksheet would hold, so that both routes have one reader and one set of rules."""
    grades, extensions, due = assignment.grades(), assignment.extensions(), assignment.settings["duedate"]
    rows: list[Sequence[str]] = [_HEADER]
    for person in people:
        work, extension, own_due = submissions[person.user], extensions.get(person.user, 0), due
        time = work.time if work and work.version else 0
        # It takes a request for each student, so it is asked only where it could spare a penalty.
        if rubric.deadline and time > rubric.deadline.due.timestamp():
            own_due = assignment.own_due_date(person.user)
        status = [STATUSES[work.status if work else "none"]]
        if work and not time and work.status != "reopened" and fetched.get(str(work.owner)):
            status = [REMOVED]
        status += [f"Extension granted until {_stated(extension)}"] if extension else []
        status += ["late"] if 0 < (extension or own_due or 0) < time else []
        mark = mark_in(grades.get(person.user, {})) if assignment.maximum else None
        who = [
            f"Participant {numbers[person.user]}",
            person.name,
            *person.keys,
            " - ".join(status),
            person.group_name,
        ]
        marks = [_number(mark), _number(assignment.maximum or rubric.max_score)]
        rows.append(
            [*who, *marks, _stated(time), "", "hidden by a filter" if own_due is None else _stated(own_due)]
        )
    return rows


def _stated(time: int) -> str:
    return datetime.fromtimestamp(time).astimezone().isoformat() if time else ""


def _number(mark: Decimal | None) -> str:
    return "" if mark is None else f"{mark:.5f}"
