from dataclasses import replace

import click
import pytest

from grader.core.texts import as_text
from grader.reports.terminal import Terminal
from tests.sample_results import CRASH, RUN_INFO, graded, sample_class, unmarked


@pytest.mark.parametrize("width", [45, 60, 80])
def test_the_summary_breaks_lines_between_names(width):
    names = [f"Maria da Conceição Lima {number}" for number in range(9)]
    results = replace(sample_class(), marks=tuple(unmarked(name, "absent", id=name) for name in names))
    summary = Terminal(RUN_INFO, width).summary(results)
    assert [name for name in names if name in summary] == names[:8]
    assert "…" in summary
    assert max(map(len, summary.splitlines())) <= width


def test_the_first_thing_to_fix_is_shown_as_a_failure():
    feedback = click.unstyle(Terminal(RUN_INFO).feedback(graded("Ana", CRASH)))
    assert "Corrija primeiro:\n✗ Uma lista vazia é tratada\n" in feedback


def test_the_summary_calls_people_by_name_and_namesakes_by_id():
    people = {"ana_1": "Ana", "ana_2": "Ana", "rui_3": "Rui"}
    grades = tuple(unmarked(name, "absent", id=id) for id, name in people.items())
    results = replace(sample_class(), marks=grades, changes=(("rui_3", as_text("mudou")),))
    summary = Terminal(RUN_INFO).summary(results)
    assert "(3): ana_1, ana_2, Rui\n" in summary and summary.endswith("  Rui: mudou")
