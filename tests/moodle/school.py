"""A course on a Moodle, real or not: what its students and its teacher do there, and the teacher's folder."""

import json
import os
import subprocess
import sys

import requests

from tests.intake.handing import write
from tests.programs import ROOT, results_in
from tests.term.course import PROGRAMS

ASSIGNMENT = """
from grader import Assignment
a = Assignment("dobro", file="dobro.py", language="en")
a.compare_function("small", "dobro", [1, 2], points=6)
a.compare_function("large", "dobro", [4321], points=4, hidden=True)
"""
PEOPLE = {"ana": "Ana Lima", "bia": "Bia Souza", "caio": "Caio Conceição", "davi": "Davi Melo"}
GROUPS = {"ana": "Grupo A & B", "bia": "Grupo A & B", "caio": "Grupo 2", "davi": "Grupo 2", "rui": "Grupo 2"}
SETTINGS = {
    "name": "Dobro",
    "grade": 10,
    "submissiondrafts": 0,
    "attemptreopenmethod": "manual",
    "maxattempts": 3,
    "duedate": 0,
    "assignfeedback_comments_enabled": 1,
    "assignfeedback_file_enabled": 1,
    "assignfeedback_offline_enabled": 1,
}


class School:
    def __init__(self, front, folder, people=PEOPLE, toml="", **settings):
        self.front, self.folder, self._count = front, folder, 0
        listed = [(login, name, "student") for login, name in people.items()]
        listed += [("prof", "Vera Prado", "editingteacher"), ("rui", "Rui Gil", "teacher")]
        rows = []
        for login, name, role in listed:
            first, last = name.split(" ", 1)
            rows.append(
                {"login": login, "first": first, "last": last, "role": role, "group": GROUPS.get(login)}
            )
        made = front.moodle.do("create", people=rows, settings=SETTINGS | settings)
        self.cmid, self.id, self.people = made["cmid"], made["id"], made["people"]
        self.address = f"{front.url}/mod/assign/view.php?id={self.cmid}"
        self.token = self.people["prof"]["token"]
        files = {"dobro/assignment.py": ASSIGNMENT, "dobro/dobro.py": PROGRAMS[10]}
        write(folder, files | {"grader.toml": f'assignment = "dobro"\n{toml}'})

    def do(self, action, who="ana", **values):
        return self.front.moodle.do(action, cmid=self.cmid, user=self.people[who]["id"], **values)

    def post(self, path, **request):
        with requests.Session() as session:
            session.trust_env, session.verify = False, os.environ.get("REQUESTS_CA_BUNDLE", True)
            return session.post(self.front.url + path, timeout=300, **request)

    def call(self, who, function, **fields):
        form = {"wstoken": self.people[who]["token"], "wsfunction": function, "moodlewsrestformat": "json"}
        answer = self.post("/webservice/rest/server.php", data=form | fields).json()
        assert not isinstance(answer, dict) or "exception" not in answer, answer
        return answer

    def draft_area(self, who, files):
        area = self.call(who, "core_files_get_unused_draft_itemid")["itemid"]
        for name, content in files.items():
            form = {"token": self.people[who]["token"], "itemid": area}
            assert self.post("/webservice/upload.php", data=form, files={"file": (name, content)}).json()[0][
                "itemid"
            ]
        return area

    def hand_in(self, who, mark=None, files=None, text=""):
        """Hands in a program that deserves that mark. Each has another size, since they come within a second."""
        self._count += 1
        files = {"dobro.py": PROGRAMS[mark] + "#" * self._count} if mark is not None else files or {}
        fields = {"plugindata[files_filemanager]": self.draft_area(who, files)}
        for key, value in {"text": text, "format": 1, "itemid": 0}.items():
            fields[f"plugindata[onlinetext_editor][{key}]"] = value
        assert self.call(who, "mod_assign_save_submission", assignmentid=self.id, **fields) == []

    def type(self, who, mark=-1, comment="", files=None, workflowstate=""):
        """The teacher grades them in Moodle."""
        fields = {
            f"plugindata[assignfeedbackcomments_editor][{k}]": v
            for k, v in (("text", comment), ("format", 1))
        }
        fields |= {"plugindata[files_filemanager]": self.draft_area("prof", files)} if files else {}
        fields |= {"attemptnumber": -1, "addattempt": 0, "workflowstate": workflowstate, "applytoall": 0}
        self.call(
            "prof",
            "mod_assign_save_grade",
            assignmentid=self.id,
            userid=self.people[who]["id"],
            grade=mark,
            **fields,
        )

    def status(self, who):
        return self.call(who, "mod_assign_get_submission_status", assignid=self.id)

    def attempt(self, who):
        last = self.status(who)["lastattempt"]
        return (last.get("teamsubmission") or last["submission"])["attemptnumber"]

    def comment(self, who):
        """Returns the one that the student sees."""
        return "".join(field["text"] for field in self._feedback(who, "comments").get("editorfields", ()))

    def files(self, who):
        """Returns the feedback files that the student can download, by name."""
        found = {}
        for file in [
            file for area in self._feedback(who, "file").get("fileareas", ()) for file in area["files"]
        ]:
            path = file["fileurl"].removeprefix(self.front.url)
            found[file["filename"]] = self.post(
                path, data={"token": self.people[who]["token"]}
            ).content.decode()
        return found

    def _feedback(self, who, kind):
        plugins = self.status(who).get("feedback", {}).get("plugins", ())
        return next((plugin for plugin in plugins if plugin["type"] == kind), {})

    def gradebook(self, *people):
        return [self.do("gradebook", who) for who in people]

    def start(self, *arguments, **environment):
        known = {"PYTHONPATH": str(ROOT), "GRADER_MOODLE_TOKEN": self.token, "PYTHONUNBUFFERED": "1"}
        return subprocess.Popen(
            [sys.executable, "-m", "grader", *arguments],
            cwd=self.folder,
            env=os.environ | known | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,  # so that a password is read from the pipe, and not from a terminal
        )

    def run(self, *arguments, typed="", exit_code=0, **environment):
        """Returns what the command printed, on one line."""
        with self.start(*arguments, **environment) as process:
            printed = process.communicate(typed, timeout=600)[0]
        assert process.returncode == exit_code, printed
        assert self.token not in printed
        return " ".join(printed.split())

    def grade(self, *arguments, **more):
        return self.run("grade", self.address, "--no-missing-cases", "-j", "1", *arguments, **more)

    def upload(self, *arguments, **more):
        return self.run("upload", "--yes", *arguments, **more)

    def saves(self):
        return self.front.requests.count("mod_assign_save_grade")

    def results(self):
        return {row["name"].split()[0]: row for row in results_in(self.folder / "report").values()}

    def marks(self):
        return {name: row["score"] for name, row in self.results().items()}

    def doubts(self):
        return {
            name: [note["code"] for note in row["review"]]
            for name, row in self.results().items()
            if row["review"]
        }


def error(code, message="Something failed."):
    """Returns what Moodle answers with, under HTTP 200."""
    return 200, json.dumps({"exception": "moodle_exception", "errorcode": code, "message": message}).encode()
