"""Two similar programs side by side, each matching passage linked to its counterpart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from grader.core.results import Compared, Group, Pair, RunInfo
from grader.reports.html.environment import render, shortened
from grader.reports.html.listing import LONGEST_LINE

FOLDER = "similar"
MOST_LINES = 5000
_TONES = 4  # as in pair.css
_LINK = Markup('<a id="{}{}" href="#{}{}">{}</a>')


@dataclass(frozen=True)
class Side:
    name: str
    is_elsewhere: bool
    files: list[tuple[str, Markup]]
    left_out: int  # lines


def pair_page(group: Group, pair: Pair, run_info: RunInfo) -> str:
    """To be saved in `FOLDER`, beside the class page."""
    return render("pair", run_info, group=group, pair=pair, sides=sides_of(pair))


def sides_of(pair: Pair) -> list[Side]:
    return [
        _side(pair.one, [match.one for match in pair.matches], "a", "b"),
        _side(pair.other, [match.other for match in pair.matches], "b", "a"),
    ]


def _side(program: Compared, passages: Sequence[tuple[int, int]], own: str, other: str) -> Side:
    tones: dict[int, str] = {}
    links: dict[int, Markup] = {}
    for number, (first, last) in enumerate(passages, 1):
        links[first] = links.get(first, Markup()) + _LINK.format(own, number, other, number, number)
        tones |= dict.fromkeys(range(first, last + 1), f"match tone{number % _TONES}")
    files, place = [], 0
    for file in program.files:
        rows = []
        for number, line in enumerate(file.text.removesuffix("\n").split("\n"), 1):
            place += 1
            if place <= MOST_LINES:
                code = shortened(line.rstrip().expandtabs(4), LONGEST_LINE)
                tone, link = tones.get(place, ""), links.get(place, "")
                rows.append(f'<span class="{tone}" data-line="{number}">{link}{escape(code)}\n</span>')
        files.append((file.name, Markup("".join(rows))))
    return Side(program.name, not program.ids, files, max(place - MOST_LINES, 0))
