import csv
from html.parser import HTMLParser

from tests.nim.beginner import computer
from tests.programs import grader, results_in

MARKUP = '<img src=x onerror=alert(1)></script><plaintext>"'
NAMES = [
    "=1+1",
    "a;@SUM(1)",
    "-2",
    "<img src=x onerror=alert(1)>",
    "\x1b]0;x\x07\x1b[2J",
    "a\nb",
    "x\\..\\..\\up",
    "CON",
    "Ana",
    "ana",
    "x" * 200,
]
NOISE = MARKUP + "\x1b[2J\x1b]8;;x\x9b\r\u202e"


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen += [tag, *(name for name, _ in attributes)]


def test_names_source_and_output_stay_text_in_every_report(tmp_path):
    source = computer(f"print({NOISE!r} * 50)\nraise ValueError({NOISE!r})  # {MARKUP}")
    for name in NAMES:
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "<b>\x1b.py").write_text(
            source if name == "ana" else "(", encoding="utf-8"
        )
    out = tmp_path / "deep/out"
    done = grader("grade", tmp_path / "class", "-o", out)
    assert done.returncode == 0
    assert [path.name for path in out.parent.iterdir()] == ["out"]
    assert len({row["page"].lower() for row in results_in(out).values()}) == len(NAMES)
    for page in out.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert not {"img", "onerror", "plaintext"} & set(Tags(text).seen)
        assert "default-src 'none'" in text.replace("&#39;", "'")
        assert len(text.encode()) < 2_000_000
    for separator in ",;":
        rows = csv.reader((out / "grades.csv").open(encoding="utf-8-sig"), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    for printed in (done.stdout, grader("check", tmp_path / "class/ana").stdout):
        assert not set("\x1b\x07\x9b\r\u202e") & set(printed)
