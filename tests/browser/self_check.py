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


def opened(browser, address, **options):
    """It fails its test on a script error, a policy violation or a request that the page should not make."""
    page = browser.new_page(**{"offline": True, **options})
    problems = []
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:", "data:")) or problems.append(request.url),
    )
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield SelfCheck(page, address)
    page.close()
    assert problems == []


class SelfCheck:
    def __init__(self, page, address):
        self.page = page
        page.set_default_timeout(PATIENCE)
        self.questions, self.agrees = [], True
        page.on("dialog", self._answer)
        page.goto(address)
        page.wait_for_selector("#progress", state="hidden")

    @property
    def news(self):
        return self.page.inner_text("#news")

    @property
    def files(self):
        return self.page.locator("#file option").all_inner_texts()

    def _answer(self, dialog):
        self.questions.append(dialog.message)
        dialog.accept() if self.agrees else dialog.dismiss()

    def wait(self):
        self.page.wait_for_selector("body:not([data-busy])")

    def click(self, button):
        self.page.click(button)
        self.wait()

    def clear(self):
        self.agrees = True
        for index, label in reversed(list(enumerate(self.files))):
            if not label.endswith(("(vazio)", "(empty)")):
                self.page.select_option("#file", index=index)
                self.page.click("#remove")
        self.page.select_option("#file", index=0)
        self.questions.clear()

    def write(self, name, text):
        self.page.select_option("#file", name)
        self.page.fill("#code", text)

    def pick(self, texts):
        """Opens files with those names and texts."""
        files = [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in texts.items()]
        self.page.set_input_files("#picker", files)
        self.wait()

    def download(self):
        """Returns the name and the text of the file."""
        with self.page.expect_download() as download:
            self.page.click("#save")
        return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")

    def type(self, line):
        self.page.fill("#key", line)
        self.click("#typing button")

    def open(self, path):
        """In place of whatever was there."""
        self.clear()
        self.page.set_input_files(
            "#picker", sorted(filter(lambda one: one.is_file(), path.iterdir())) if path.is_dir() else path
        )
        self.wait()

    def check(self, text=None):
        if text is not None:
            self.page.fill("#code", text)
        self.click("#check")
        return self.verdicts

    @property
    def verdicts(self):
        if self.page.is_visible("#result"):
            return json.loads(self.page.get_attribute("#feedback", "data-verdicts"))
        return None
