"""`grader check`, which a student's kit also runs."""

from __future__ import annotations

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from grader.ci import github
from grader.cli.console import BELOW_THE_BAR, exit_code, show, tell, terminal
from grader.cli.options import PATH, exercise_options, min_score_option, stacked
from grader.core.errors import InputError, RunnerError
from grader.core.plugins import plugin_names
from grader.core.results import Results
from grader.core.texts import OwnCatalogue
from grader.grading.problem_set import ProblemSet
from grader.grading.single import check_handin
from grader.intake import Handin, Reader, has_wanted_name, single_handin
from grader.reports.terminal import say
from grader.reports.visible import visible

say_ci = OwnCatalogue("ci")

FORMATS = plugin_names("grader.reports.formats", "grader.ci.hosted")

# The options of `run_check`, which a student's kit shares.
check_options = stacked(
    click.option(
        "--format",
        "form",
        type=click.Choice(["text", *FORMATS]),
        default="text",
        help="What to print. [default: text]",
    ),
    min_score_option,
    click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML."),
    click.option("--page", type=PATH, metavar="FILE", help="Also write the feedback as an HTML page."),
    click.option("--open", "open_page", is_flag=True, help="Open that page in the browser."),
    click.option("--watch", is_flag=True, help="Check again on every save, until Ctrl-C."),
)


_POLL_SECONDS = 0.25


@click.command()
@click.argument("path", metavar="FILE_OR_FOLDER", type=PATH)
@exercise_options
@check_options
def check(problem_set: ProblemSet, path: Path, **options: Any) -> None:
    """Check one student's program, or list of exercises, and say what to fix first.

    It exits with 0 for full marks, or for at least --min-score.

    \b
    Examples:
      grader check program.py
      grader check program.py --watch
    """
    sys.exit(run_check(problem_set.automatic(), path, **options))


def run_check(
    problem_set: ProblemSet,
    path: Path,
    *,
    form: str,
    min_score: Decimal | None,
    junit: Path | None,
    page: Path | None,
    open_page: bool,
    watch: bool,
    remarks: Sequence[str] = (),
    find: Callable[[], Handin] | None = None,
) -> int:
    """`remarks` follow the feedback, when that is text. `find` gives the work, if it is not all of `path`."""
    find = find or partial(single_handin, path, problem_set.wanted)
    run_info = problem_set.run_info()
    language = run_info.language

    def once() -> int:
        nonlocal page, open_page
        _must_exist(path, language)
        mark, answers = check_handin(problem_set, find())
        results = Results(run_info, (mark,))
        if form == "text":
            with github.commands_stopped():
                show(terminal(run_info).feedback(mark))
                for remark in remarks:
                    tell("\n" + visible(remark))
            github.annotate(mark, language)
        else:
            github.print_document(_render(form, results))
        github.append_summary(partial(github.student_summary, mark, run_info), language)
        if junit:
            _write_in_place(junit, _render("junit", results), language)
        if open_page and not page:  # left in place, since the browser reads it after this process ends
            page = Path(tempfile.mkdtemp(prefix="grader-page-"), "feedback.html")
        if page:
            from grader.reports.html.student import student_page  # Jinja and Pygments are slow to import

            _write_in_place(page, student_page(mark, answers.sources, run_info, is_local=True), language)
            if open_page:
                _open(page, language)
                open_page = False  # later saves rewrite the page without opening more tabs
        if mark.state == "absent":
            return BELOW_THE_BAR
        return exit_code([mark], mark.max_score if min_score is None else min_score)

    with github.errors_defused():
        for report in filter(None, (junit, page)):
            if (
                report.suffix.lower() in (".py", ".pyw", ".pyz", ".c", ".cpp", ".h")
                or report.resolve() == path.resolve()
            ):
                raise InputError(say_ci("would-replace", path=report).get(language))
        if not watch:
            return once()
        _must_exist(path, language)
        return _watch(problem_set, find, once)


def _render(form: str, results: Results) -> str:
    return "".join(import_module(FORMATS[form]).render(results))


def _must_exist(path: Path, language: str) -> None:
    with suppress(OSError):  # reading it will name the cause
        if not (path.exists() or any(archive.is_file() for archive in path.parents)):
            raise InputError(say("not-found", path=path).get(language))


def _write_in_place(file: Path, text: str, language: str) -> None:
    """Unlike `write_whole`, it never replaces the file, which may be a link or a pipe such as /dev/stdout."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise InputError(say_ci("cannot-write", path=file, reason=error.strerror).get(language)) from error


def _open(page: Path, language: str) -> None:
    import webbrowser

    opened = webbrowser.open(page.resolve().as_uri())
    show(say_ci("opened" if opened else "no-browser", path=page.resolve()).get(language), err=True)


def _watch(problem_set: ProblemSet, find: Callable[[], Handin], check: Callable[[], object]) -> int:
    """Calls `check` now and after every save, until Ctrl-C.

    It polls, which works alike on every system and with editors that save by renaming.
    """
    try:
        seen = _snapshot(problem_set, find)
        while True:
            click.clear()  # does nothing unless the output is a terminal
            sys.stdout.flush()  # click 8.1 leaves that in the buffer, behind any error
            try:
                check()
            except (InputError, RunnerError) as error:  # the next save may mend it
                with github.commands_stopped():
                    tell(visible(str(error)), err=True)
            show("\n" + say_ci("watching").get(problem_set.run_info().language), err=True)
            seen = _next_save(problem_set, find, seen)
    except KeyboardInterrupt:
        return 0


def _next_save(problem_set: ProblemSet, find: Callable[[], Handin], seen: object) -> object:
    """The next snapshot that differs. Two looks must agree, so that a save is not caught halfway."""
    before = seen
    while True:
        time.sleep(_POLL_SECONDS)
        now = _snapshot(problem_set, find)
        if now != seen and now == before:
            return now
        before = now


def _snapshot(problem_set: ProblemSet, find: Callable[[], Handin]) -> object:
    """Just what a check may read, so that reports and editors' swap files set nothing off."""
    wanted = problem_set.wanted
    try:
        reader = Reader(find(), wanted)
        submissions = [reader.submission(wanted)]
        if problem_set.is_list or not has_wanted_name(Path(submissions[0].path), wanted):
            submissions += [reader.best_of([name], wanted) for name in reader.programs]
    except (InputError, OSError):
        return None
    files = []
    for submission in submissions:
        entry = Path(submission.path)
        if submission.entry:
            files += [entry, *(entry.parent / module.name for module in submission.modules)]
    return submissions, [_saved_at(file) for file in files]


def _saved_at(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:  # inside an archive, or between two steps of a save
        return None
