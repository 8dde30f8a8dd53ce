"""Reading and replacing what one student sees of an assignment: the mark, the comment and the files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from grader.lms import FeedbackFile, Standing
from grader.moodle.assignment import Json, MoodleAssignment, Submission, files_of, mark_in, submission_in
from grader.moodle.site import Refused

_HTML = 1  # a comment's format. Moodle does not say which the stored one has.
_NOTHING = Submission(0, 0, "none", 0, (), "")


class MoodleFeedback:
    """It is an `Lms`."""

    def __init__(self, assignment: MoodleAssignment, users: Mapping[str, int]) -> None:
        """`users` has each student's id on the site, by their number."""
        self._assignment, self._site, self._users = assignment, assignment.site, users
        self.takes_comments, self.takes_files = assignment.takes("comments"), assignment.takes("file")
        self._grades: dict[int, Json] = {}  # as last read
        self._has_report, self.may_empty_marks = True, assignment.has_rubric is None

    def look(self, number: str, attempt: int | None = None) -> Standing:
        user = self._users[number]
        status = self._assignment.status(user)
        standing, marks = self._standing_in(status, user, attempt), {}
        for earlier in status.get("previousattempts", ()):
            if earlier["attemptnumber"] < standing.attempt and mark_in(earlier.get("grade", {})) is not None:
                marks[earlier["attemptnumber"]] = mark_in(earlier["grade"])
        return replace(standing, earlier_mark=marks[max(marks)] if marks else None)

    def _standing_in(self, status: Json, user: int, attempt: int | None) -> Standing:
        last = status.get("lastattempt", {})
        workflow = last.get("gradingstatus", "") if self._assignment.settings["markingworkflow"] else ""
        for earlier in status.get("previousattempts", ()):
            if earlier["attemptnumber"] == attempt:
                work = submission_in(earlier["submission"])
                return _standing(work, earlier.get("grade", {}), earlier.get("feedbackplugins", ()), workflow)
        row = last.get("teamsubmission" if self._assignment.is_by_groups else "submission")
        work, feedback = submission_in(row) if row else _NOTHING, status.get("feedback", {})
        if feedback.get("grade", {}).get("attemptnumber") == work.attempt:
            return _standing(work, feedback["grade"], feedback.get("plugins", ()), workflow)
        # Until it is released, not even a teacher is shown the feedback.
        return _standing(
            work, self._grade(user, work.attempt), None if workflow not in ("", "released") else (), workflow
        )

    def _grade(self, user: int, attempt: int) -> Json:
        since = max((grade["timemodified"] for grade in self._grades.values()), default=0)
        self._grades |= self._assignment.grades(since)
        grade = self._grades.get(user, {})
        return grade if grade.get("attemptnumber") == attempt else {}

    def in_gradebook(self, number: str) -> Literal["open", "locked", "hidden", "unknown"]:
        asked, reports = {"courseid": self._assignment.course, "userid": self._users[number]}, []
        try:
            if self._has_report:
                reports = self._site.call("gradereport_user_get_grade_items", **asked)["usergrades"]
        except Refused:  # a mark that is then dropped is noticed, and its comment taken back
            self._has_report = False
        for item in (item for report in reports for item in report["gradeitems"]):
            if item.get("cmid") != self._assignment.settings["cmid"]:
                continue
            if item.get("gradeislocked") or item.get("gradeisoverridden"):
                return "locked"
            if item.get("gradeishidden"):
                return "hidden"
            return "unknown" if item.get("gradeislocked") is None else "open"
        return "unknown"

    def would_harm_an_attempt(self, standing: Standing) -> bool:
        # The first member's save would reopen the group's work, and the others' marks then miss the gradebook.
        is_unsafe = standing.status != "submitted" or self._assignment.is_by_groups
        return is_unsafe and self._assignment.reopens(standing.attempt)

    def content_of(self, file: FeedbackFile) -> bytes:
        return self._site.download(
            {"fileurl": file.address, "filename": file.name, "filesize": file.size}, file.size + 1
        )

    def prepare(self, files: Sequence[tuple[str, str, bytes]]) -> int:
        area = 0 if files else int(self._site.call("core_files_get_unused_draft_itemid")["itemid"])
        for folder, name, content in files:
            area = self._site.upload(name, folder, content, area)
        return area

    def save(self, number: str, at: Standing, mark: Decimal | None, comment: str, files: int | None) -> None:
        feedback: dict[str, object] = {"assignfeedbackcomments_editor": {"text": comment, "format": _HTML}}
        self._site.call(
            "mod_assign_save_grade",
            assignmentid=self._assignment.id,
            userid=self._users[number],
            grade=-1 if mark is None else f"{mark:f}",
            attemptnumber=at.attempt,  # never "the latest", which an earlier save may just have opened
            addattempt=False,
            workflowstate=at.workflow,
            applytoall=False,
            plugindata=feedback if files is None else feedback | {"files_filemanager": files},
        )


def _standing(work: Submission, grade: Json, plugins: Sequence[Json] | None, workflow: str) -> Standing:
    """`plugins` is None where Moodle hides them. A grade that nobody has saved has no comment, all the same."""
    has_grader = (grade.get("grader") or 0) > 0 or mark_in(grade) is not None
    # Opening the grading form makes a row that is older than its creation. Files may be added with no grader.
    is_touched = has_grader or bool(grade and grade["timemodified"] >= grade["timecreated"])
    by_type = {plugin["type"]: plugin for plugin in plugins or ()}
    comment = "".join(field["text"] or "" for field in by_type.get("comments", {}).get("editorfields", ()))
    files = [
        FeedbackFile(
            file["filepath"], file["filename"], file["filesize"], file["timemodified"], file["fileurl"]
        )
        for file in files_of(by_type.get("file", {}))
    ]
    return Standing(
        work.attempt,
        work.status,
        work.version,
        mark_in(grade),
        grade["timemodified"] if is_touched else 0,
        None if plugins is None and has_grader else comment,
        None if plugins is None and is_touched else tuple(files),
        workflow,
    )
