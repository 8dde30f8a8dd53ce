"""A program that was pasted into a platform's text box, which the download holds as a web page."""

from __future__ import annotations

import re
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
_CODE = re.compile(r"\b(print|input)\(|^\s*def \w+ ?\(", re.MULTILINE)


def code_of(page: str) -> str | None:
    """None if it holds only prose, or nothing."""
    reader = _Reader()
    reader.feed(page)
    reader.close()
    text = "".join(reader.pieces).replace("\xa0", " ").strip("\n")
    return text + "\n" if _CODE.search(text) else None


class _Reader(HTMLParser):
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
