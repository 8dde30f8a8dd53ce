"""A model of Moodle 4.5's web service, for one assignment. `test_stand_in.py` holds its replies to a real one's."""

import io
import itertools
import json
import secrets
import threading
import time
from urllib.parse import quote, unquote

from werkzeug.wrappers import Request

from tests.moodle.model import Assignment

PASSWORD = "Senha-1"


class Failure(Exception):
    pass


class StandIn:
    def __init__(self, url):
        self._url, self._lock, self._ids = url, threading.Lock(), itertools.count(100)
        self._drafts, self._stored, self._expired = {}, {}, set()
        self._users, self._tokens, self._model = {}, {}, None

    def do(self, action, **values):
        """See `actions.php`."""
        with self._lock:
            if action == "create":
                return self._create(**values)
            if action == "expire":
                return self._expired.add(values["token"])
            del values["cmid"]
            return getattr(self._model, action)(**values)

    def _create(self, people, settings):
        groups = {}
        for person in people:
            id = next(self._ids)
            group = person["group"] and groups.setdefault(person["group"], next(self._ids))
            self._users[id] = person | {"id": id, "groupid": group or 0}
            self._tokens[secrets.token_hex(16)] = id
        self._model = Assignment(settings, {id: user["groupid"] for id, user in self._users.items()})
        made = {self._users[id]["login"]: {"id": id, "token": token} for token, id in self._tokens.items()}
        return {"cmid": 12, "id": 7, "people": made}

    def answer(self, method, path, headers, body):
        request = Request.from_values(
            method=method,
            input_stream=io.BytesIO(body),
            content_length=len(body),
            content_type=headers.get("Content-Type"),
        )
        with self._lock, request:
            try:
                answer = self._route(path, request)
            except Failure as failure:
                key = "exception" if "server.php" in path else "error"
                answer = {key: "moodle_exception", "errorcode": str(failure), "message": "It failed."}
        return 200, [], answer if isinstance(answer, bytes) else json.dumps(answer).encode()

    def _route(self, path, request):
        form = request.form
        if path == "/lib/ajax/service-nologin.php":
            return [{"error": False, "data": {"typeoflogin": 1}}]
        if path == "/login/token.php":
            tokens = [
                token for token, id in self._tokens.items() if self._users[id]["login"] == form["username"]
            ]
            if not tokens or form["password"] != PASSWORD:
                raise Failure("invalidlogin")
            return {"token": tokens[0]}
        token = form.get("wstoken") or form.get("token")
        if token not in self._tokens:
            raise Failure("invalidtoken")
        if token in self._expired:
            del self._tokens[token]
            raise Failure("accessexception")
        if path.startswith("/webservice/pluginfile.php"):
            return self._stored[unquote(path)]
        if path == "/webservice/upload.php":
            area = int(form.get("itemid", 0)) or next(self._ids)
            for file in request.files.values():
                self._drafts.setdefault(area, {})[file.filename] = (file.read(), int(time.time()))
            return [{"itemid": area}]
        return getattr(self, form["wsfunction"])(self._users[self._tokens[token]], form)

    def core_webservice_get_site_info(self, me, form):
        return {"userid": me["id"], "fullname": f"{me['first']} {me['last']}", "release": "4.5"}

    def core_course_get_course_module(self, me, form):
        if form["cmid"] != "12":
            raise Failure("invalidrecord")
        methods = (
            {"advancedgrading": [{"method": self._model.method}]} if me["role"] == "editingteacher" else {}
        )
        return {"cm": {"id": 12, "course": 3} | methods}

    def core_files_get_unused_draft_itemid(self, me, form):
        return {"itemid": next(self._ids)}

    def core_group_get_course_user_groups(self, me, form):
        return {"groups": [{"id": me["groupid"]}]}

    def gradereport_user_get_grade_items(self, me, form):
        is_locked = int(form["userid"]) in self._model.locked
        return {
            "usergrades": [
                {
                    "gradeitems": [
                        {
                            "cmid": 12,
                            "gradeislocked": is_locked,
                            "gradeisoverridden": False,
                            "gradeishidden": self._model.is_hidden,
                        }
                    ]
                }
            ]
        }

    def mod_assign_get_assignments(self, me, form):
        settings = self._model.settings
        configs = [
            {"plugin": plugin, "subtype": "assignfeedback", "name": "enabled", "value": "1"}
            for plugin in ("comments", "file")
            if settings[f"assignfeedback_{plugin}_enabled"]
        ]
        shown = {
            key: value
            for key, value in settings.items()
            if "_" not in key and key not in ("gradepass", "groupmode")
        }
        return {"courses": [{"assignments": [shown | {"id": 7, "cmid": 12, "configs": configs}]}]}

    def _students_of(self, me):
        if me["role"] == "student":
            raise Failure("nopermissions")
        is_apart = self._model.settings.get("groupmode") and me["role"] == "teacher"
        students = [user for user in self._users.values() if user["role"] == "student"]
        return [user for user in students if not is_apart or user["groupid"] == me["groupid"]], is_apart

    def mod_assign_list_participants(self, me, form):
        (students, is_apart), settings, rows = self._students_of(me), self._model.settings, []
        for user in (
            [] if is_apart and form["groupid"] == "0" else sorted(students, key=lambda user: user["last"])
        ):
            row = {"id": user["id"], "recordid": self._model.numbers.get(user["id"], -1)}
            if self._model.is_blind:
                row["fullname"] = f"Participant {self._model.blind_number(user['id'])}"
            else:
                row |= {
                    "fullname": f"{user['first']} {user['last']}",
                    "email": f"{user['login']}@example.edu",
                }
            if settings["teamsubmission"] and user["group"]:
                row |= {"groupid": user["groupid"], "groupname": user["group"]}
            rows.append(row)
        return rows[int(form["skip"]) :][: int(form["limit"])]

    def mod_assign_get_participant(self, me, form):
        return {"duedate": self._model.due_dates.get(int(form["userid"]), self._model.settings["duedate"])}

    def mod_assign_get_submissions(self, me, form):
        visible = {self._model.owner_of(user["id"]) for user in self._students_of(me)[0]}
        latest = [attempts[-1] for owner, attempts in self._model.submissions.items() if owner in visible]
        return _of_the_assignment(
            submissions=[self._submission(one) for one in latest if one.time >= int(form["since"])]
        )

    def mod_assign_get_grades(self, me, form):
        grades = [self._model.latest_grade(user) for user in self._users]
        return _of_the_assignment(
            grades=[_grade(one) for one in grades if one and one.time >= int(form["since"])]
        )

    def mod_assign_get_user_flags(self, me, form):
        extensions = self._model.extensions.items()
        return _of_the_assignment(
            userflags=[{"userid": id, "extensionduedate": time} for id, time in extensions]
        )

    def mod_assign_get_submission_status(self, me, form):
        model, user = self._model, int(form.get("userid", me["id"]))
        *earlier, last = model.attempts_of(user)
        key, state = (
            "teamsubmission" if model.settings["teamsubmission"] else "submission",
            model.workflow.get(user),
        )
        answer = {"lastattempt": {key: self._submission(last)}}
        if model.settings["markingworkflow"]:
            answer["lastattempt"]["gradingstatus"] = state or "notmarked"
        grade, is_hidden = model.latest_grade(user), model.settings["markingworkflow"] and state != "released"
        if grade and (
            model.gradebook(user) is not None or ((grade.comment or grade.files) and not is_hidden)
        ):
            answer["feedback"] = {"grade": _grade(grade), "plugins": self._feedback(grade)}
        elif model.gradebook(user) is not None:  # an earlier attempt's
            answer["feedback"] = {}
        for one in reversed(earlier):
            attempt = {"attemptnumber": one.attempt, "submission": self._submission(one)}
            if grade := model.grades.get((user, one.attempt)):
                attempt |= {"grade": _grade(grade), "feedbackplugins": self._feedback(grade)}
            answer.setdefault("previousattempts", []).append(attempt)
        return answer

    def mod_assign_save_submission(self, me, form):
        files = self._drafts.get(int(form["plugindata[files_filemanager]"]), {})
        self._model.hand_in(me["id"], files, form["plugindata[onlinetext_editor][text]"])
        return []

    def mod_assign_submit_for_grading(self, me, form):
        last = self._model.attempts_of(me["id"])[-1]
        last.status, last.time = "submitted", int(time.time())
        return []

    def mod_assign_save_grade(self, me, form):
        area = form.get("plugindata[files_filemanager]")
        self._model.save(
            me["id"],
            int(form["userid"]),
            int(form["attemptnumber"]),
            float(form["grade"]),
            form["workflowstate"],
            form.get("plugindata[assignfeedbackcomments_editor][text]", ""),
            None if area is None else self._drafts.get(int(area), {}),
        )

    def _submission(self, one):
        is_by_groups = self._model.settings["teamsubmission"]
        return {
            "userid": 0 if is_by_groups else one.owner,
            "groupid": one.owner if is_by_groups else 0,
            "attemptnumber": one.attempt,
            "status": one.status,
            "timemodified": one.time,
            "plugins": [
                {"type": "onlinetext", "editorfields": [{"text": one.text}]},
                self._files(f"work/{one.owner}/{one.attempt}", one.files),
            ],
        }

    def _feedback(self, grade):
        comment = {"type": "comments", "editorfields": [{"text": grade.comment}]}
        return [comment, self._files(f"feedback/{grade.user}/{grade.attempt}", grade.files)]

    def _files(self, place, files):
        listed = []
        for name, (content, changed) in sorted(files.items()):
            path = f"/webservice/pluginfile.php/{place}/{name}"
            self._stored[path] = content
            file = {"filename": name, "filepath": "/", "filesize": len(content), "timemodified": changed}
            listed.append(file | {"fileurl": self._url + quote(path)})
        return {"type": "file", "fileareas": [{"files": listed}]}


def _grade(grade):
    times = {"timecreated": grade.created, "timemodified": grade.time}
    return times | {
        "userid": grade.user,
        "attemptnumber": grade.attempt,
        "grader": grade.grader,
        "grade": f"{grade.mark:.5f}",
    }


def _of_the_assignment(**rows):
    return {"assignments": [rows], "warnings": []}
