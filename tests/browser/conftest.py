import shutil

import pytest

from tests.browser.self_check import PYODIDE, build_page, opened
from tests.programs import ROOT

AXE = ROOT / "build" / "axe" / "node_modules" / "axe-core" / "axe.min.js"


@pytest.fixture(scope="session")
def axe():
    if not AXE.exists():
        pytest.skip("axe-core is missing: `make test-browser` fetches it")
    return AXE.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright  # here, so that the other tests run without it

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """For the desk. It fails its test on a script error, a policy violation or a request that leaves the desk."""
    context = chromium.new_context(locale="pt-BR", viewport={"width": 1400, "height": 900})
    problems = []
    context.on(
        "request", lambda request: request.url.startswith("http://127.0.0.1:") or problems.append(request.url)
    )
    context.on("console", lambda message: "status of 4" in message.text or problems.append(message.text))
    context.on("weberror", lambda error: problems.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert problems == []


@pytest.fixture
def tab(chromium):
    """A page that fails its test on a script error, a policy violation or a request for anything."""
    page = chromium.new_page(offline=True)
    problems = []

    def watch(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            problems.append(request.url)

    page.on("request", watch)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    page.close()
    assert problems == []


@pytest.fixture(scope="session")
def list_page(chromium, tmp_path_factory):
    if not PYODIDE.is_dir():
        pytest.skip("Pyodide is missing: `make test-browser` fetches it")
    file = tmp_path_factory.mktemp("self-check") / "lista.html"
    build_page(file, "-a", "lista-exemplo", "--runtime", PYODIDE)
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    yield from opened(chromium, file.as_uri(), **phone)


@pytest.fixture
def lista(list_page):
    """The kit's page for the example list, on a phone and with no files. Tests share it: Python is slow to start."""
    list_page.clear()
    return list_page
