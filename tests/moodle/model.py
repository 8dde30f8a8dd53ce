"""What Moodle does with an assignment's work and grades, for the stand-in."""

import time
from collections import Counter
from dataclasses import dataclass, field

_DEFAULTS = {"teamsubmission": 0, "blindmarking": 0, "revealidentities": 0, "markingworkflow": 0}


def _now():
    return int(time.time())


@dataclass
class Submission:
    owner: int
    attempt: int = 0
    status: str = "new"
    time: int = field(default_factory=_now)
    files: dict = field(default_factory=dict)
    text: str = ""


@dataclass
class Grade:
    user: int
    attempt: int
    mark: float = -1
    grader: int = -1
    created: int = field(default_factory=_now)
    time: int = 0
    comment: str = ""
    files: dict = field(default_factory=dict)


class Assignment:
    def __init__(self, settings, groups):
        self.settings, self._groups = _DEFAULTS | settings, groups
        self.submissions, self.grades, self.numbers, self.is_hidden, self.method = {}, {}, {}, False, None
        self.extensions, self.due_dates, self.workflow, self.locked = {}, {}, {}, set()
        self._gradebook, self._to_notify, self._notified = {}, set(), Counter()

    @property
    def is_blind(self):
        return self.settings["blindmarking"] and not self.settings["revealidentities"]

    def owner_of(self, user):
        return self._groups[user] if self.settings["teamsubmission"] else user

    def attempts_of(self, user):
        return self.submissions.setdefault(self.owner_of(user), [Submission(self.owner_of(user))])

    def latest_grade(self, user):
        return self.grades.get((user, len(self.submissions.get(self.owner_of(user), [None])) - 1))

    def hand_in(self, user, files, text):
        last = self.attempts_of(user)[-1]
        last.files, last.text, last.time = files, text, _now()
        last.status = "draft" if self.settings["submissiondrafts"] else "submitted"

    def save(self, teacher, user, attempt, mark, state, comment, files):
        attempt = attempt if attempt >= 0 else self.attempts_of(user)[-1].attempt
        grade = self.grades.setdefault((user, attempt), Grade(user, attempt))
        if user not in self.locked and mark <= self.settings["grade"]:
            grade.mark, self.workflow[user] = mark, state
        grade.grader, grade.time, grade.comment = teacher, _now(), comment
        grade.files = grade.files if files is None else files
        self._to_notify.add(user)
        if attempt != self.attempts_of(user)[-1].attempt:
            return
        self._publish(user)
        method, final = self.settings["attemptreopenmethod"], self._gradebook.get(user)
        has_failed = final is not None and final < self.settings.get("gradepass", 0)
        if (method == "automatic" or (method == "untilpass" and has_failed)) and attempt + 1 != self.settings[
            "maxattempts"
        ]:
            self.reopen(user)

    def _publish(self, user):
        grade = self.latest_grade(user)
        is_held = self.is_blind or (
            self.settings["markingworkflow"] and self.workflow.get(user) != "released"
        )
        if grade and not is_held and user not in self.locked:
            self._gradebook[user] = grade.mark if grade.mark >= 0 else None

    # The rest are the actions of `actions.php`.

    def backdate(self, user, time):
        self.attempts_of(user)[-1].time = time

    def extend(self, user, time):
        self.extensions[user] = time

    def override_due_date(self, user, time):
        self.due_dates[user] = time

    def lock_grade(self, user, locked):
        (self.locked.add if locked else self.locked.discard)(user)

    def hide_grade(self, user):
        self.is_hidden = True

    def use_rubric(self, user):
        self.method = "rubric"

    def revert(self, user):
        self.attempts_of(user)[-1].status = "draft"

    def remove(self, user):
        last = self.attempts_of(user)[-1]
        last.status, last.files, last.text = "new", {}, ""

    def blind_number(self, user):
        return self.numbers.setdefault(user, 5000 + len(self.numbers))

    def reopen(self, user):
        attempts = self.attempts_of(user)
        attempts.append(Submission(self.owner_of(user), len(attempts), "reopened"))

    def release(self, user):
        self.workflow[user] = "released"
        self._publish(user)

    def reveal(self, user):
        self.settings["revealidentities"] = 1
        for other in self._groups:
            self._publish(other)

    def notifications(self, user):
        self._notified.update(self._to_notify)
        self._to_notify.clear()
        return self._notified[user]

    def gradebook(self, user):
        return self._gradebook.get(user)
