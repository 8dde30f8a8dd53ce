"""The kit's page, from disk and with the network off, against `grader check --seed 0`."""

import base64
import gzip
import re
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from grader.intake.program.notebook import code_cells
from grader.kit.browser import runtime
from tests.browser.audit import violations
from tests.browser.self_check import PYODIDE, SelfCheck, build_page, native_verdicts, opened
from tests.intake.handing import notebook
from tests.kit.kits import ASSIGNMENTS
from tests.programs import EXAMPLES, REFERENCE, changed

pytestmark = pytest.mark.browser

ASSIGNMENT = """from grader import Assignment
task = Assignment("dobro", file="dobro.py", limits={"cpu_seconds": 0.3})
task.compare_function("f", "f", [1, 2], points=5)
task.compare_answers("fala", [[4]], points=3, needs=["f"])
task.forbid("sem-eval", ["eval"], points=2)
"""


def program(*body):
    lines = "".join(f"    {line}\n" for line in body)
    return f"def f(n):\n{lines}    return 2 * n\n\n\nprint(f(int(input('Número: '))))\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not PYODIDE.is_dir():
        pytest.skip("Pyodide is missing: `make test-browser` fetches it")
    folder = tmp_path_factory.mktemp("self-check")
    (folder / "dobro").mkdir()
    (folder / "dobro/assignment.py").write_text(ASSIGNMENT)
    (folder / "dobro/statement.md").write_text("O dobro.</script></div>\n\n<textarea>")
    (folder / "dobro/dobro.py").write_text(program(), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def small(chromium, folder):
    file = build_page(folder / "dobro.html", "-a", folder / "dobro", "--runtime", PYODIDE)
    yield from opened(chromium, file.as_uri())


@pytest.fixture
def bundled(chromium, folder, name, request):
    if name == "lista-exemplo":
        yield request.getfixturevalue("lista")
        return
    yield from opened(
        chromium, build_page(folder / f"{name}.html", "-a", name, "--runtime", PYODIDE).as_uri()
    )


@pytest.fixture
def phone(chromium, folder):
    file = build_page(folder / "phone.html", "--runtime", PYODIDE)
    yield from opened(
        chromium, file.as_uri(), viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True
    )


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_example_gets_the_verdicts_of_check(bundled, name):
    for example in sorted(set((EXAMPLES / name).iterdir()) - {EXAMPLES / name / "expected.json"}):
        bundled.open(example)
        if "está vazio" in bundled.news:
            assert not any(file.read_bytes().strip() for file in example.iterdir()), example
        else:
            assert bundled.check() == native_verdicts(example, "-a", name), example


def test_from_a_broken_program_to_full_marks_on_a_phone(phone, axe):
    page = phone.page
    broken = changed(REFERENCE, "def partida() -> bool:", "def partida() -> bool", "inválida", "invalida")
    assert phone.check(broken)["file.compiles"] == "failed"
    page.tap("#feedback .place a")
    page.keyboard.type(":")
    assert page.is_visible("#outdated")

    phone = SelfCheck(page, page.url)  # the draft survives
    assert [id for id, status in phone.check().items() if status == "failed"] == ["text.invalid"]
    phone.click("#run")
    for key in "131":
        page.fill("#key", key)
        page.keyboard.press("Enter")
        phone.wait()
    assert "Computador começa!" in page.inner_text("#screen")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert violations(page, axe) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    phone.click("#language")
    assert "Check" in page.inner_text("#check") and "Mark" in page.text_content("#feedback .score")
    page.fill("#code", page.input_value("#code").replace("invalida", "inválida"))
    page.keyboard.press("Control+Enter")
    phone.wait()
    assert page.inner_text("#feedback .score strong") == "10"
    with page.expect_download() as download:
        page.tap("#save")
    assert download.value.suggested_filename == "jogo_nim.py"
    assert download.value.path().read_text(encoding="utf-8") == REFERENCE


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (["while n: pass"], "nunca"),
        (["while n: n += 1"], "tempo|demor"),
        (["9 ** 9 ** 9"], "tempo|demor"),
        (["while True: n += 1; print('x' * 99, n)"], "imprim"),
        (["todos = []", "while True: todos.append(str(n) * 10**6)"], "memória"),
        (
            ["file = open('a', 'w')", "for _ in range(20): file.write('x' * 10**6)", "file.truncate(0)"],
            "arquivos",
        ),
        (["open('/tmp/a', 'w')"], "PermissionError"),
        (["open('../a', 'w')"], "PermissionError"),
        (["return f(n)"], "RecursionError"),
        (["import os; os._exit(0)"], "encerr"),
        (["import nunpy"], "nunpy"),
    ],
)
def test_a_bad_program_is_stopped_and_explained_and_leaves_no_trace(small, body, says):
    assert small.check(program(*body))["f"] == "failed"
    assert re.search(says, small.page.inner_text("#first"))
    assert set(small.check(program()).values()) == {"passed"}


def test_a_loop_inside_c_code_ends_the_worker_and_the_page_goes_on(small):
    assert small.check(program("sum(iter(int, 1))")) is None
    assert "única operação" in small.news
    assert set(small.check(program()).values()) == {"passed"}


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("import threading; threading.Thread(target=int).start()", "threads"),
        ("import curses", "curses"),
        ("import asyncio; asyncio.run(asyncio.sleep(0))", "asyncio"),
        ("len(range(10**10))", "2 bilhões"),
        ("import itertools, sys; itertools.islice('a', sys.maxsize)", "2 bilhões"),
    ],
)
def test_what_a_browser_lacks_is_neither_passed_nor_failed(small, line, says):
    verdicts = small.check(program("try:", f"    {line}", "except Exception:", "    return 0"))
    assert [verdicts[id] for id in ("f", "fala", "sem-eval")] == ["unchecked", "unchecked", "passed"]
    assert says in small.page.inner_text("#unchecked")
    assert "Nota incompleta" in small.page.text_content("#feedback .score")


def test_a_key_that_is_typed_again_and_again_and_then_another_is_answered_rightly(small):
    small.page.fill(
        "#code", "total = 0\nwhile total < 20:\n    total += int(input(f'{total}? '))\nprint('fim', total)\n"
    )
    small.click("#run")
    for key in "1" * 12 + "35":
        small.type(key)
    assert small.page.inner_text("#screen").splitlines()[-4:] == ["11? 1", "12? 3", "15? 5", "fim 20"]


def test_each_run_is_fresh_and_has_the_usual_surroundings(small):
    body = [
        "import builtins, locale, os, subprocess, sys, time",
        "assert min(sys.maxsize, 10**10) == 10**10",
        "assert not os.path.exists('a') and not hasattr(builtins, 'visto')",
        "builtins.visto = open('a', 'w')",
        "time.sleep(99); subprocess.call('clear'); locale.setlocale(locale.LC_ALL, 'pt_BR')",
        "assert locale.currency(1) == 'R$ 1,00'",
    ]
    assert set(small.check(program(*body)).values()) == {"passed"}


def test_a_notebook_or_an_old_encoding_is_opened_and_markup_stays_text(small, folder):
    text = program("print('<img src=x onerror=alert(1)>'); n = 0")
    (folder / "dobro.ipynb").write_text(notebook("!pip install x", text))
    (folder / "windows.py").write_bytes(text.replace("\n", "\r\n").encode("cp1252"))
    for name in ("dobro.ipynb", "windows.py"):
        small.open(folder / name)
        assert text in small.page.input_value("#code")
        assert small.check()["f"] == "failed"
        assert small.page.locator("#feedback .stepper").is_visible()
        assert small.page.locator("#feedback img").count() == 0


def test_it_promises_no_review_and_run_is_of_the_whole_program(small):
    assert small.check("def f(n:")["file.compiles"] == "failed"
    assert "revisada" not in small.page.inner_text("#feedback")
    small.page.fill("#code", program())
    small.click("#run")
    small.page.fill("#call", "f(4)")
    small.click("#calling button")
    assert "8" in small.page.inner_text("#ending")
    small.click("#run")
    assert "Número:" in small.page.inner_text("#screen")


def test_a_program_keeps_the_files_that_it_uses_and_another_takes_its_place(small):
    text = program("import apoio", "open('dados.txt')")
    small.clear()
    small.page.fill("#code", text)
    small.pick({"apoio.py": "x = 1"})
    small.pick({"dados.txt": "1 2"})
    small.pick({"dobro (1).py": text})
    assert small.files == ["dobro.py", "dados.txt", "apoio.py"]
    assert set(small.check().values()) == {"passed"}
    small.pick({"outro.py": program()})
    assert small.files == ["dobro.py", "dados.txt (fora da correção)", "apoio.py (fora da correção)"]


def test_a_module_that_is_opened_before_its_program_gets_its_name_back(small):
    small.clear()
    small.pick({"apoio.py": "x = 1"})
    small.pick({"main.py": program("import apoio")})
    assert small.files == ["dobro.py", "apoio.py"]
    assert set(small.check().values()) == {"passed"}


@pytest.mark.parametrize("name", ["main.py", "dobro (1).py", "Untitled0.ipynb"])
def test_a_program_downloads_under_the_name_that_the_statement_asks_for(small, name):
    small.clear()
    small.pick({name: notebook(program()) if name.endswith(".ipynb") else program()})
    assert small.download() == ("dobro.py", program())


def test_a_zip_is_unpacked_with_the_package_that_its_program_uses(small, folder):
    text = program("from pacote import apoio")
    with zipfile.ZipFile(folder / "dobro.zip", "w") as archive:
        archive.writestr("ep/dobro.py", text)
        archive.writestr("ep/pacote/__init__.py", "")
        archive.writestr("ep/pacote/apoio.py", "x = 1")
    small.open(folder / "dobro.zip")
    assert small.page.input_value("#code") == text
    assert set(small.check().values()) == {"passed"}


def test_stop_leaves_the_page_free_and_a_file_picked_meanwhile_is_opened(small):
    page = small.page
    small.clear()
    page.fill("#code", "while input() == 'a':\n    sum(iter(int, 1))\n")
    small.click("#run")
    page.fill("#key", "a")
    page.keyboard.press("Enter")
    page.set_input_files("#picker", {"name": "novo.py", "mimeType": "", "buffer": b"pass"})
    small.click("#stop")
    assert page.input_value("#code") == "pass"
    assert page.evaluate("document.activeElement.id") == "check"
    assert page.inner_text("#ending") == "Interrompido."


def test_two_tabs_share_one_draft_and_stop_works_while_python_loads(chromium, small):
    with chromium.new_context(offline=True) as context:
        context.add_init_script("Response.prototype.arrayBuffer = () => new Promise(() => {})")
        first, second = context.new_page(), context.new_page()
        for page in (first, second):
            page.goto(small.page.url)
        first.fill("#code", "print(1)")
        second.wait_for_selector("#file option:text-is('dobro.py')", state="attached")
        assert second.input_value("#code") == "print(1)"
        second.click("#check")
        second.click("#stop")
        assert second.inner_text("#news") == "Interrompido."
        assert "O dobro." in second.text_content("#statement")


def test_a_package_that_is_on_offer_is_not_checked_here(chromium, folder):
    shutil.copytree(folder / "dobro", folder / "numeric")
    (folder / "numeric/assignment.py").write_text(
        ASSIGNMENT.replace("limits=", 'packages=["numpy"], limits=')
    )
    file = build_page(folder / "numeric.html", "-a", folder / "numeric", "--runtime", PYODIDE)
    for check in opened(chromium, file.as_uri()):
        assert check.check("import numpy\n" + program())["f"] == "unchecked"
        assert check.check(program())["f"] == "passed"


def test_where_a_notebook_is_asked_for_pasted_code_is_graded_and_downloaded_as_one(chromium, folder):
    (folder / "cells").mkdir()
    (folder / "cells/assignment.py").write_text(ASSIGNMENT.replace("dobro.py", "dobro.ipynb"))
    (folder / "cells/dobro.ipynb").write_text(notebook(program()))
    file = build_page(folder / "cells.html", "-a", folder / "cells", "--runtime", PYODIDE)
    for check in opened(chromium, file.as_uri()):
        assert set(check.check(program()).values()) == {"passed"}
        name, text = check.download()
        assert name == "dobro.ipynb"
        assert code_cells(text) == [program().rstrip()]


class _Host(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *line):
        self.server.asked.append(self.requestline)


def test_by_default_it_downloads_pyodide_and_refuses_one_that_was_altered(chromium, folder):
    site = shutil.copytree(PYODIDE, folder / "site/pyodide").parent
    text = build_page(site / "kit.html", "-a", folder / "dobro").read_text(encoding="utf-8")
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=site)) as server,
        chromium.new_context() as context,
    ):
        server.asked, address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stand_in = text.replace(runtime.ADDRESS, f"{address}/pyodide/")
        assert runtime.ORIGIN not in stand_in
        (site / "kit.html").write_text(stand_in, encoding="utf-8")
        original = (site / "pyodide/pyodide.mjs").read_bytes()
        (site / "pyodide/pyodide.mjs").write_bytes(original + b"\n")
        check = SelfCheck(context.new_page(), f"{address}/kit.html")
        assert "alterado" in check.news
        (site / "pyodide/pyodide.mjs").write_bytes(original)
        assert set(check.check(program()).values()) == {"passed"}
        assert set(SelfCheck(context.new_page(), (site / "kit.html").as_uri()).check(program()).values()) == {
            "passed"
        }
        server.shutdown()
    assert set(server.asked) == {
        "GET /kit.html HTTP/1.1",
        *(f"GET /pyodide/{name} HTTP/1.1" for name in runtime.HASHES),
    }


def test_it_holds_the_pyz_and_the_notices_and_tells_a_browser_that_cannot_run_it(chromium, small, folder):
    text = (folder / "dobro.html").read_text(encoding="utf-8")
    held = dict(re.findall(r'data-file="(.*?)">(.*?)<', text))
    assert held.keys() == {"kit", *runtime.HASHES}
    kit = build_page(folder / "kit.pyz", "-a", folder / "dobro").read_bytes()
    assert gzip.decompress(base64.b64decode(held["kit"])) == kit
    assert "Mozilla Public License" in text and "PYTHON SOFTWARE FOUNDATION" in text
    assert not small.page.is_visible("#unsupported")
    with chromium.new_page(offline=True) as page:
        page.add_init_script("delete window.WebAssembly")
        page.goto((folder / "dobro.html").as_uri())
        assert page.is_visible("#unsupported") and not page.is_visible("#check")


def test_the_clock_and_file_names_are_the_teachers_in_any_time_zone(chromium, folder):
    stamp = "import time\nfrom datetime import date, datetime\ndef f():\n    return {}, open({!r}).read()\n"
    moments = "time.ctime(), str(date.today()), datetime.now().hour, int(time.mktime(time.localtime()))"
    case = "Case(files={'data/a.txt': '1'})"
    (folder / "clock").mkdir()
    (folder / "clock/assignment.py").write_text(
        f"from grader import *\na = Assignment('a', file='s.py')\na.compare_function('f', 'f', [{case}])"
    )
    (folder / "clock/s.py").write_text(stamp.format(moments, "data/a.txt"))
    file = build_page(folder / "clock.html", "-a", folder / "clock", "--runtime", PYODIDE)
    for page in opened(chromium, file.as_uri(), timezone_id="Pacific/Auckland"):
        assert page.check("from turtle import st\n" + stamp.format(moments, "Data\\A.txt"))["f"] == "passed"
