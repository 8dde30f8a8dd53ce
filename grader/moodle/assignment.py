"""Reading one assignment: its settings, its people and their work."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from grader.core.digests import digest
from grader.core.texts import Text
from grader.lms import Status
from grader.moodle.address import page_id, plain_address, say, site_of
from grader.moodle.site import Refused, SiteError
from grader.moodle.tokens import signed_in

Json = Mapping[str, Any]
DEFAULT_GROUP = "Default group"
_PAGE = 200  # participants in one answer
_NO_ACCESS = ("1", "2")  # a warning with one of these codes comes in place of the data


@dataclass(frozen=True)
class Participant:
    user: int
    name: str  # empty under blind marking
    keys: tuple[str, str, str]  # e-mail, login and number, where the site shows them
    group: int
    group_name: str
    number: int  # the one that blind marking shows, or 0


@dataclass(frozen=True)
class Submission:
    owner: int  # a user or, where work is by groups, a group
    attempt: int
    status: Status
    time: int
    files: tuple[Json, ...]
    text: str  # typed online, in HTML

    @property
    def version(self) -> str:
        """A name for these very files. It is empty if there are none."""
        files = [
            [file[key] for key in ("filepath", "filename", "filesize", "timemodified")] for file in self.files
        ]
        return digest(self.attempt, self.time, sorted(files), self.text)[:16] if files or self.text else ""


def submission_in(row: Json) -> Submission:
    plugins = {plugin["type"]: plugin for plugin in row.get("plugins", ())}
    text = "".join(field["text"] for field in plugins.get("onlinetext", {}).get("editorfields", ()))
    status: Status = "none" if row["status"] == "new" else row["status"]
    files = tuple(files_of(plugins.get("file", {})))
    return Submission(
        row["userid"] or row["groupid"], row["attemptnumber"], status, row["timemodified"], files, text
    )


def files_of(plugin: Json) -> list[Json]:
    return [file for area in plugin.get("fileareas", ()) for file in area.get("files", ())]


def mark_in(grade: Json) -> Decimal | None:
    """Moodle writes -1, or nothing, for no mark."""
    mark = Decimal(grade.get("grade") or -1)
    return mark if mark >= 0 else None


class MoodleAssignment:
    def __init__(self, address: str) -> None:
        self.address, self.site = plain_address(address), signed_in(site_of(address))
        module = self.site.call("core_course_get_course_module", cmid=page_id(address))["cm"]
        self.course = module["course"]
        # A save through the service empties a rubric's mark. Only a teacher who may edit is told of one.
        methods = module.get("advancedgrading")
        self.has_rubric = None if methods is None else any(area["method"] for area in methods)
        answer = self.site.call(
            "mod_assign_get_assignments", courseids=[self.course], includenotenrolledcourses=True
        )
        found = [
            one
            for course in answer["courses"]
            for one in course["assignments"]
            if one["cmid"] == module["id"]
        ]
        if not found:
            raise SiteError(say("no-access"))
        self.settings: Json = found[0]
        self.id: int = self.settings["id"]
        self.is_by_groups = bool(self.settings["teamsubmission"])
        self.is_blind = bool(self.settings["blindmarking"] and not self.settings["revealidentities"])

    @property
    def maximum(self) -> Decimal | None:
        """None if it is marked on a scale, or not at all."""
        return Decimal(str(self.settings["grade"])) if self.settings["grade"] > 0 else None

    def takes(self, feedback: str) -> bool:
        on = {"subtype": "assignfeedback", "plugin": feedback, "name": "enabled", "value": "1"}
        return any(on.items() <= config.items() for config in self.settings["configs"])

    def reopens(self, attempt: int = 0) -> bool:
        """Returns whether a save on that attempt may open another."""
        most = self.settings["maxattempts"]
        return (
            self.settings["attemptreopenmethod"] in ("automatic", "untilpass")
            and not 0 <= most <= attempt + 1
        )

    def against_early_feedback(self) -> list[Text]:
        """Returns each setting that must change, for feedback to be sent while students may still hand in."""
        faults = {
            "reopens": self.reopens(),
            "workflow": self.settings["markingworkflow"],
            "rubric": self.has_rubric,
            "submit-button": self.settings["submissiondrafts"],
            "no-feedback": not self.takes("comments") and not self.takes("file"),
        }
        return [say(f"harmful.{key}") for key, holds in faults.items() if holds]

    def participants(self) -> list[Participant]:
        rows = self._listed(0)
        if not rows:  # in separate groups, an assistant may ask only for their own
            me = self.site.call("core_webservice_get_site_info")["userid"]
            groups = self.site.call("core_group_get_course_user_groups", courseid=self.course, userid=me)[
                "groups"
            ]
            rows = [row for group in groups for row in self._listed(group["id"])]
        return [self._participant(row) for row in {row["id"]: row for row in rows}.values()]

    def _listed(self, group: int) -> list[Json]:
        rows: list[Json] = []
        asked = {"assignid": self.id, "groupid": group, "filter": "", "onlyids": 0, "includeenrolments": 0}
        while True:
            page = self.site.call("mod_assign_list_participants", skip=len(rows), limit=_PAGE, **asked)
            rows += page
            if len(page) != _PAGE:
                return rows

    def _participant(self, row: Json) -> Participant:
        shown = {} if self.is_blind else row
        email, login, number = (str(shown.get(key) or "") for key in ("email", "username", "idnumber"))
        group_name = (row.get("groupname") or DEFAULT_GROUP) if self.is_by_groups else ""
        return Participant(
            row["id"],
            shown.get("fullname", ""),
            (email, login, number),
            row.get("groupid") or 0,
            group_name,
            max(row.get("recordid") or 0, self._blind_number(row), 0),
        )

    def _blind_number(self, row: Json) -> int:
        """Moodle makes it only as it writes the name, so the first time it is nowhere else."""
        found = re.search(r"[0-9]+", row.get("fullname", "")) if self.is_blind else None
        return int(found[0]) if found else 0

    def submissions(self, since: int = 0) -> dict[int, Submission]:
        """Returns the latest attempt of each owner. A group's members have rows too, which hold nothing."""
        rows = self._rows("mod_assign_get_submissions", "submissions", since=since)
        return {
            one.owner: one
            for one in (submission_in(row) for row in rows if self.is_by_groups != bool(row["userid"]))
        }

    def status(self, user: int) -> Json:
        answer: Json = self.site.call("mod_assign_get_submission_status", assignid=self.id, userid=user)
        return answer

    def earlier_submissions(self, user: int) -> list[Submission]:
        """Returns their attempts before the latest, oldest first."""
        attempts = [
            one["submission"] for one in self.status(user).get("previousattempts", ()) if "submission" in one
        ]
        return sorted(map(submission_in, attempts), key=lambda one: one.attempt)

    def grades(self, since: int = 0) -> dict[int, Json]:
        """Returns those of the latest attempts, by user."""
        return {row["userid"]: row for row in self._rows("mod_assign_get_grades", "grades", since=since)}

    def extensions(self) -> dict[int, int]:
        rows = self._rows("mod_assign_get_user_flags", "userflags")
        return {row["userid"]: row["extensionduedate"] for row in rows if row["extensionduedate"]}

    def own_due_date(self, user: int) -> int | None:
        """Returns it after any override, or None if a filter that the teacher left on in Moodle hides it."""
        try:
            answer = self.site.call(
                "mod_assign_get_participant", assignid=self.id, userid=user, embeduser=False
            )
        except Refused as refused:
            if refused.code == "userisfilteredout":
                return None
            raise
        return int(answer["duedate"])

    def worksheet_numbers(self) -> dict[int, int]:
        """Returns each user's number in Moodle's own downloads. Only a teacher who may edit the course gets them."""
        return {row["userid"]: row["id"] for row in self._rows("mod_assign_get_user_mappings", "mappings")}

    def _rows(self, function: str, key: str, **parameters: object) -> list[Json]:
        answer = self.site.call(function, assignmentids=[self.id], **parameters)
        if any(str(warning["warningcode"]) in _NO_ACCESS for warning in answer.get("warnings", ())):
            raise SiteError(say("no-access"))
        return [row for assignment in answer["assignments"] for row in assignment[key]]
