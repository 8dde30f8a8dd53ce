"""Times submissions in C on one core. See docs/performance.md."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import click

from bench.measuring import measure

ROOT = Path(__file__).resolve().parent.parent
GRADER = Path(sys.executable).with_name("grader")
EXAMPLES = ROOT / "submissions_example/lista-c"


def write_class(folder: Path, size: int, pattern: str) -> None:
    """Copies the examples in turn, each with a variable of its own so that nothing is compiled only once."""
    students = [path for path in sorted(EXAMPLES.iterdir()) if path.is_dir()]
    for number in range(size):
        (own := folder / f"s{number}").mkdir(parents=True)
        for file in students[number % len(students)].glob(pattern):
            (own / file.name).write_bytes(file.read_bytes() + b"int student_%d;\n" % number)


@click.command()
@click.option("--size", default=60)
@click.option("--repeats", default=3)
def main(size: int, repeats: int) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for assignment, pattern in (("lista-c/fatorial", "fatorial.*"), ("lista-c", "*")):
        with tempfile.TemporaryDirectory() as temporary:
            write_class(Path(temporary, "class"), size, pattern)
            check = ([GRADER, "check", "class/s0", "-a", assignment], Path(temporary))
            measure(check)  # builds the compiler's library, if need be
            single, each = median(measure(check).wall for _ in range(repeats)), []
            for _ in range(repeats):
                shutil.rmtree(Path(temporary, "report"), ignore_errors=True)
                command = [GRADER, "grade", "class", "-a", assignment, "--jobs", 1]
                each.append(measure((command, Path(temporary))).each(size).wall)
            print(f"{assignment}: grade, {median(each):.2f} s a submission; check, {single:.2f} s")


if __name__ == "__main__":
    main()
