"""Things that are handed in instead of a program: the refusal that names each, or the program inside it."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from grader.intake.names import suffix
from grader.languages.python.syntax import parses

_SUFFIXES = {
    "notebook": ".ipynb",
    "word-file": ".doc .docx",
    "odt-file": ".odt",
    "rtf-file": ".rtf",
    "pdf-file": ".pdf",
    "picture": ".png .jpg .jpeg .gif .bmp .webp .heic .tif .tiff",
    "compiled-python": ".pyc",
    "archive": ".zip .tar .gz .tgz .bz2 .xz",
    "closed-archive": ".rar .7z",
    "link": ".url .webloc",
    "web-page": ".html .htm",
    "binary-file": ".exe .lnk .pages",
    "other-language": ".py .c .cpp .cs .java .js .por .alg",
}
_BY_SUFFIX = {ending: code for code, endings in _SUFFIXES.items() for ending in endings.split()}
_SIGNATURES = (
    ("pdf-file", rb"%PDF-"),
    ("rtf-file", rb"\{\\rtf"),
    ("word-file", rb"\xd0\xcf\x11\xe0|PK\x03\x04.*word/(document|_rels)"),
    ("odt-file", rb"PK\x03\x04.*opendocument\.text"),
    ("closed-archive", rb"Rar!\x1a|7z\xbc\xaf"),
    ("archive", rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|\xfd7zXZ|.{257}ustar(\x00|  \x00)"),
    ("picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\x00{4}|RIFF.{4}WEBP|\x00.{3}ftyp(hei|mif1|avif)"),
    ("compiled-python", rb".[\x0c-\x0f]\r\n[\x00-\x03]\x00{3}|\x03\xf3\r\n"),
)
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)
_SHELL_BANNER = re.compile(r"\s*Python \d\.\d+\.\d+.*(\n.*)?\nType \"")
_SHELL_LINE = re.compile(r"^(>>>( |$)|=+ RESTART)", re.MULTILINE)
_QUOTED_BLOCK = re.compile(r"""("{3}|'{3}).*?\1""", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f\ufffd]")

_BLOCKS = {"p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}


def by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(suffix(name))


def by_signature(raw: bytes) -> str | None:
    return next((code for code, pattern in _SIGNATURES if re.match(pattern, raw, re.DOTALL)), None)


def is_notebook(raw: bytes) -> bool:
    """Whatever its name, and even if an editor saved it again as UTF-16."""
    return bool(_NOTEBOOK.match(raw[:400].decode("ascii", "ignore").replace("\0", "")))


def by_text(text: str) -> str | None:
    if _WEB_PAGE.match(text):
        return "web-page"
    if "\x00" in text or (len(_CONTROL.findall(text)) > len(text) / 20 and not parses(text)):
        return "binary-file"
    # Prompts within a docstring are examples, even in a program that has a syntax error.
    shell = _SHELL_BANNER.match(text) or _SHELL_LINE.search(_QUOTED_BLOCK.sub("", text))
    return "shell-session" if shell and not parses(text) else None


def text_of_page(page: str) -> str:
    """Returns what was typed in a platform's text box, which a download holds as a web page."""
    if title := re.search(r"<title>([^<]*)</title>", page):  # Canvas repeats it as a heading, above a box
        page = page[title.end() :].split(f"<h1>{title[1]}</h1>", 1)[-1]
        page = re.sub(r"\A\s*<div[^>]*>\s*", "", page)
    reader = _PageText()
    reader.feed(page)
    reader.close()
    return "".join(reader.pieces).replace("\xa0", " ").strip("\n") + "\n"


class _PageText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self.pieces.append("\n")
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        # An editor also breaks the line of its HTML after a tag that breaks the text's.
        if data := data.removeprefix("\n") if self.pieces[-1] == "\n" else data:
            self.pieces.append(data)
