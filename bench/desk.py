"""Times a decision at the desk, from the request that saves it to the page that shows the new mark."""

from __future__ import annotations

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from bench.classes import write_class
from bench.measuring import measure
from tests.web.running import Desk

_SETTINGS = '[by_hand.style]\ntitle = "Style"\npoints = 2\n'
_MARKED = '[[override]]\nstudent = "{0}"\ncheck = "style"\nscore = 1\nreason = "Fair names."\n\n'
_COMMENTED = '[[override]]\nstudent = "{0}"\ncomment = "Give this a name."\nline = 1\n\n'


@click.command()
@click.argument("size", default=500)
def main(size: int) -> None:
    """A class of SIZE, each of whom already has a mark and a comment in the overrides file."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        ids = [student.name for student in write_class(folder / "class", size)]
        (folder / "grader.toml").write_text(_SETTINGS)
        (folder / "overrides.toml").write_text("".join((_MARKED + _COMMENTED).format(id) for id in ids))
        measure(([sys.executable, "-m", "grader", "grade", "class"], folder))
        started, times = time.perf_counter(), []
        with Desk(folder, "--lang", "en") as desk:
            desk.get("/")
            opening = time.perf_counter() - started
            for id in ids[:40]:
                form = {"kind": "check", "check": "style", "score": "1.75", "seen": desk.seen(id)}
                started = time.perf_counter()
                status, page = desk.request(f"/student/{id}/decide", form)
                times.append(1000 * (time.perf_counter() - started))
                assert status == 200 and "Style: 1.75" in page
    print(
        f"The desk with {size}: open in {opening:.1f} s; a decision in {median(times):.0f} ms, at most {max(times):.0f}"
    )


if __name__ == "__main__":
    main()
