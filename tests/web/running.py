"""A real `grader review`, on a small class of its own."""

import html
import http.cookiejar
import io
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.programs import ROOT

ASSIGNMENT = """from grader import Assignment
task = Assignment("conta", file="conta.py", language="en", functions=["dobro"])
task.compare_function("dobro", "dobro", [1, 2, 3], points=5)
task.compare_answers("fala", [[4], [7]], points=3)
"""
RIGHT = "def dobro(n):\n    return 2 * n\n\n\nprint(dobro(int(input('Número: '))))\n"
PRINTS = "def dobro(n):\n    print(2 * n)\n\n\ndobro(int(input('<b>Número</b>: ')))\n"
FILES = {
    "conta/assignment.py": ASSIGNMENT,
    "conta/conta.py": RIGHT,
    "grader.toml": 'assignment = "conta"\n\n[by_hand.style]\ntitle = "Clarity"\npoints = 2\n',
    "class/ana/conta.py": RIGHT,
    "class/bia/conta.py": PRINTS,
    "class/caio/conta.py": PRINTS + "# </textarea><script>alert(1)</script>\n",
    "class/duda/conta.py": "def dobro(n:\n",
    "class/duda/outra.py": RIGHT.replace("dobro", "triplo"),
}


def write_course(folder, files=FILES):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


class Desk:
    def __init__(self, folder, *arguments, command=(sys.executable, "-m", "grader")):
        self.folder = folder
        self.process = subprocess.Popen(
            [*command, "review", "--no-browser", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "PYTHONPATH": str(ROOT)} if "-m" in command else None,
        )
        self.address = next(line.strip() for line in self.process.stdout if line.startswith("http"))
        self.origin = self.address.partition("/?")[0]
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
        self.request(self.address.removeprefix(self.origin))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    def kill(self):
        with self.process:
            self.process.kill()

    def close(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait()

    def request(self, path, form=None, headers=None):
        body = form and urllib.parse.urlencode(form, doseq=True).encode()
        try:
            with self._opener.open(
                urllib.request.Request(self.origin + path, body, headers or {})
            ) as response:
                return response.status, response.read().decode(errors="replace")
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def get(self, path):
        """Once no run is under way."""
        while 'id="grading"' in (text := self.request(path)[1]):
            time.sleep(0.05)
        return text

    def seen(self, student):
        return re.search(r'name="seen" value="(\w+)"', self.get(f"/student/{student}"))[1]

    def decide(self, student, **form):
        return self.request(f"/student/{student}/decide", {"seen": self.seen(student), **form})

    def mark(self, student):
        shown = re.search(r'(?s)id="mark".*?>(.*?)</p>', self.get(f"/student/{student}"))[1]
        return " ".join(re.sub("<.*?>", " ", shown).split())

    def undo(self):
        return self.request("/undo", {"action": self.last_action()})

    def last_action(self):
        return html.unescape(re.search(r'name="action" value="([^"]+)"', self.get("/"))[1])

    def revise(self, student, number, action):
        return self.request(f"/student/{student}/decision/{number}/{action}", {"seen": self.seen(student)})

    def regrade(self, **changes):
        """Sends "Files and criteria" as it stands, but for these fields."""
        fields = re.findall(r'<input[^>]* name="(\w+)"[^>]* value="([^"]*)"', self.get("/start"))
        return self.request("/start", {name: html.unescape(value) for name, value in fields} | changes)

    def drop(self, changes=None, **files):
        """Sends "Files and criteria" with these files of its folder, and waits for the run."""
        fields = re.findall(r'<input[^>]* name="(\w+)"[^>]* value="([^"]*)"', self.get("/start"))
        form = {name: html.unescape(value) for name, value in fields} | (changes or {})
        form |= {
            name: FileStorage(io.BytesIO((self.folder / file).read_bytes()), file)
            for name, file in files.items()
        }
        boundary, body = encode_multipart(form)
        headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"'}
        try:
            self._opener.open(urllib.request.Request(self.origin + "/start", body, headers)).close()
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.read().decode()
        return self.get("/")
