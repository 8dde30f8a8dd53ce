"""Builds a kit's page and works it as a student does."""

import json

from tests.programs import ROOT, grader

PYODIDE = ROOT / "build/pyodide/node_modules/pyodide"
PATIENCE = 90_000  # ms


def build_page(file, *options, **run):
    done = grader("kit", "-o", file, *options, **run)
    assert done.returncode == 0, done.stderr
    return file


def native_verdicts(path, *options):
    done = grader("check", path, "--seed", "0", "--format", "json", *options)
    return {check["id"]: check["status"] for check in json.loads(done.stdout)["submissions"][0]["checks"]}


class SelfCheck:
    def __init__(self, page, address):
        self.page = page
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        page.wait_for_selector("#progress", state="hidden")

    @property
    def news(self):
        return self.page.inner_text("#news")

    def wait(self):
        self.page.wait_for_selector("body:not([data-busy])")

    def click(self, button):
        self.page.click(button)
        self.wait()

    def open(self, path):
        """In place of whatever was there."""
        for _ in range(self.page.locator("#file option").count()):
            self.page.click("#remove")
        self.page.set_input_files(
            "#picker", sorted(filter(lambda one: one.is_file(), path.iterdir())) if path.is_dir() else path
        )
        self.wait()

    def check(self, text=None):
        if text is not None:
            self.page.fill("#code", text)
        self.click("#check")
        if self.page.is_visible("#result"):
            return json.loads(self.page.get_attribute("#feedback", "data-verdicts"))
        return None
