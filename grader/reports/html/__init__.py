"""The HTML pages: single files that open from disk and fetch nothing.

Jinja and Pygments are imported with the first page, so a command that writes none does not wait for them.
"""

from __future__ import annotations

from collections.abc import Sequence

from grader.results import Conditions, Grade, Results, SourceFile

__all__ = ["class_page", "student_page"]


def student_page(grade: Grade, sources: Sequence[SourceFile], conditions: Conditions) -> str:
    """One student's mark with its evidence and their code. It says nothing of anyone else."""
    from grader.reports.html import student

    return student.page(grade, sources, conditions)


def class_page(results: Results) -> str:
    """The instructor's overview, to be saved beside a `students/` folder. It reads no evidence."""
    from grader.reports.html import overview

    return overview.page(results)
