"""Times the search for similar programs, with its pages. See docs/performance.md."""

from __future__ import annotations

import random
import resource
import time

import click

from grader.core.settings import Settings
from grader.grading.problem_set import ProblemSet
from grader.reports.html.pair import pair_page
from grader.similarity.groups import find_copies
from grader.similarity.traits import Given
from tests.similarity import invented


@click.command()
@click.argument("size", type=int)
def main(size: int) -> None:
    """A class of SIZE invented programs, a quarter of them disguised from one of 20 sources."""
    chance = random.Random(1)
    texts = invented.class_of(size)
    for name in list(texts)[::4]:
        texts[name] = invented.reworded(
            invented.renamed(invented.program(chance.randrange(20)), chance), chance
        )
    with ProblemSet(Settings()) as problem_set:
        run_info = problem_set.run_info()
    started = time.perf_counter()
    found = find_copies("", [invented.compared(name, text) for name, text in texts.items()], Given())
    pages = sum(bool(pair_page(group, pair, run_info)) for group in found.groups for pair in group.pairs)
    each = 1000 * (time.perf_counter() - started) / size
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(
        f"Similar programs among {size}: {each:.1f} ms each, {peak} MB, {len(found.groups)} groups, {pages} pages"
    )


if __name__ == "__main__":
    main()
