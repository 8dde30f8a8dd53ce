"""Finds and imports an assignment, and addresses its mistakes to its author."""

from __future__ import annotations

import io
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from grader.checks.assignment.added_cases import ADDED, SettledCase, case_in, file_for, read_settled_cases
from grader.checks.assignment.assignment import Assignment, Check
from grader.core.errors import AssignmentError, InputError, explain, suggestion
from grader.core.limits import Limits
from grader.core.results import COMPILES, SourceFile, Submission
from grader.intake import Wanted, open_handin, single_handin
from grader.runner.request import Case
from grader.runner.values import canonical

if TYPE_CHECKING:
    from grader.runner.packages import Offer

ASSIGNMENT_FILE = "assignment.py"
LIST_FILE = "list.toml"
HIDDEN_FILE = "hidden_checks.py"
_PACKAGE = Path(__file__).resolve().parents[2]
_LARGEST_SOLUTION = 10_000_000


@dataclass(frozen=True)
class LoadedAssignment:
    """An assignment as it was loaded from its folder."""

    assignment: Assignment
    folder: Path
    code_files: tuple[Path, ...]  # assignment.py, hidden_checks.py and the author's modules that they import
    open_files: tuple[Path, ...]  # those of them that were loaded before hidden_checks.py
    solution: Submission
    data: tuple[tuple[str, bytes], ...]
    offer: Offer | None = None  # the packages that it names
    settled: tuple[SettledCase, ...] = ()  # the cases that were added to its checks, or dismissed
    main: SourceFile | None = None  # the teacher's, which calls the students' functions

    @property
    def cases_file(self) -> Path:
        return file_for(self.folder, _bundled_home())

    @property
    def has_solution(self) -> bool:
        """Otherwise `solution` is a stand-in, on which the tests are tried for their author's own mistakes."""
        return self.solution.sources[0].text != self.assignment._language.stand_in

    @property
    def checks(self) -> dict[str, Check]:
        return self.assignment._checks

    def limits(self, chosen: dict[str, Any]) -> Limits:
        """The course's win over the assignment's, and those over the defaults."""
        return Limits(**{**self.assignment._limits, **chosen})

    def hidden_data(self, seed: int) -> set[str]:
        """The `data` files that only hidden checks' cases name."""
        hidden, shown = [], []
        for check in self.checks.values() if self.data else ():
            if check.criterion.hidden:
                hidden.append(check.cases(seed))
            else:
                shown.append(check.cases(seed))
        return self._data_named(hidden) - self._data_named(shown)

    def _data_named(self, cases: object) -> set[str]:
        """The `data` files that these cases name, less those that the solution opens by itself."""
        named = {os.path.normpath(value) for value in _values_in(cases)}
        code = "".join(source.text for source in self.solution.sources)
        return {name for name, _ in self.data if os.path.normpath(name) in named and name not in code}

    def blame(self, error: BaseException, declared_at: tuple[str, int]) -> str:
        """The error, after the file and line of the author's code that is nearest to it."""
        return _describe(error, self.code_files, declared_at, self.folder)


def _values_in(case: object) -> Iterator[str]:
    """Each number and text in it, however deep, as it would be typed."""
    if isinstance(case, Case):
        case = [case.args, case.keys, case.argv]
    if isinstance(case, dict):
        case = list(case.items())
    if isinstance(case, (list, tuple, set, frozenset)):
        for part in case:
            yield from _values_in(part)
    elif case is not None:
        yield case if isinstance(case, str) else canonical(case)


def _bundled_home() -> Path:
    installed = _PACKAGE / "bundled"
    return installed if installed.is_dir() else _PACKAGE.parent / "reference"


def bundled_assignments() -> dict[str, Path]:
    """Lists too."""
    found = {}
    for folder in sorted(_bundled_home().glob("*")):
        if os.path.isfile(folder / ASSIGNMENT_FILE) or sub_assignments(folder):
            found[folder.name] = folder
    return found


def bundled_examples() -> Path:
    installed = _PACKAGE / "bundled_examples"
    return installed if installed.is_dir() else _PACKAGE.parent / "submissions_example"


def sub_assignments(folder: Path) -> list[Path]:
    try:
        inside = [inner for inner in folder.iterdir() if not inner.name.startswith(".")]
    except (OSError, ValueError):
        return []
    return [inner for inner in inside if os.path.isfile(inner / ASSIGNMENT_FILE)]


def find_assignment(name: str) -> Path:
    """The folder of an assignment or of a list. One with our own file in it wins over a bundled name."""
    path = Path(name)
    folder = path.parent if path.name in (ASSIGNMENT_FILE, LIST_FILE) else path
    # Unlike Path's, this never raises.
    if os.path.isfile(folder / ASSIGNMENT_FILE) or os.path.isfile(folder / LIST_FILE):
        return folder.resolve()
    bundled = bundled_assignments()
    if (
        name in bundled
    ):  # a folder of that name is likelier to hold students' work, which must not be imported
        return bundled[name]
    if sub_assignments(folder):
        return folder.resolve()
    outer, _, inner = name.partition("/")
    if outer in bundled and os.path.isfile(bundled[outer] / inner / ASSIGNMENT_FILE):
        return bundled[outer] / inner
    hint = "".join(f" (did you mean {near}?)" for near in get_close_matches(name, bundled, 1))
    raise InputError(
        explain("no-assignment", name=name),
        in_terminal=f"There is no assignment '{name}'{hint}: "
        f"give -a one of {', '.join(bundled)}, or a folder with an {ASSIGNMENT_FILE}, or a folder of those.",
    )


def load_assignment(name: str) -> LoadedAssignment:
    folder = find_assignment(name)
    names, code_files, open_files = _import(folder)
    found = {id(value): value for value in names.values() if isinstance(value, Assignment)}
    if len(found) != 1:
        raise AssignmentError(f"{folder / ASSIGNMENT_FILE}:1: it must keep one Assignment(...) in a variable")
    (assignment,) = found.values()
    place = "{}:{}".format(*assignment._declared_at)
    stands_in = not (folder / assignment.file).exists() and _needs_no_solution(assignment)
    given = (*assignment.data, *assignment.starter, *filter(None, [assignment.main]))
    for needed in given if stands_in else (assignment.file, *given):
        if not (folder / needed).is_file():
            raise AssignmentError(f"{place}: it names {needed}, which is not in its folder")
    if folder / assignment.file in code_files:
        raise AssignmentError(
            f"{place}: it must not import {assignment.file}, which students' kits do not hold; "
            "ask student.reference instead"
        )
    if not any(check.criterion.points for check in assignment._checks.values()):
        raise AssignmentError(f"{place}: it has no check that is worth points")
    data = tuple((name, (folder / name).read_bytes()) for name in assignment.data)
    stand_in = Submission(assignment._source(assignment._language.stand_in))
    solution = stand_in if stands_in else _solution(folder / assignment.file)
    settled = _add_cases(assignment, file_for(folder, _bundled_home()))
    main = _solution(folder / assignment.main).entry if assignment.main else None
    return LoadedAssignment(
        assignment, folder, code_files, open_files, solution, data, _offer(assignment, place), settled, main
    )


def _add_cases(assignment: Assignment, file: Path) -> tuple[SettledCase, ...]:
    """Gives the checks the cases that the file adds. Returns those, and the ones that it dismisses."""
    settled = read_settled_cases(file)
    declarations = {id: check.comparing for id, check in assignment._checks.items() if check.comparing}
    for case in [case for case in settled if case.section == ADDED]:
        if case.check not in declarations:
            hint = suggestion(case.check, declarations)
            raise InputError(explain("cases.no-check", file=file, check=case.check, hint=hint))
        declarations[case.check].added.append(case_in(case.text))
    return settled


def _needs_no_solution(assignment: Assignment) -> bool:
    """Tests carry their own answers, and rules about the code have none. Any other check may ask the reference."""
    checks = [check for id, check in assignment._checks.items() if id != COMPILES]
    has_tests = any(check.test_files for check in checks)
    return has_tests and all(check.is_ours and not check.comparing for check in checks)


def _offer(assignment: Assignment, place: str) -> Offer | None:
    if not assignment.packages:
        return None
    from grader.runner.packages import find_packages  # slow to import, and seldom needed

    return find_packages(assignment.packages, place)


def _import(folder: Path) -> tuple[dict[str, object], tuple[Path, ...], tuple[Path, ...]]:
    """The names in assignment.py, the author's files that were loaded, and those before hidden_checks.py.

    An assignment may import modules from its folder, and share those in the folder above with others.
    """
    file = folder / ASSIGNMENT_FILE
    module = sys.modules["_assignment"] = ModuleType("_assignment")
    module.__file__ = str(file)
    known, path = set(sys.modules), list(sys.path)
    sys.modules["assignment"] = module  # as hidden_checks.py imports it
    sys.path[:] = [str(folder), *path, str(folder.parent)]
    keyboard, sys.stdin = sys.stdin, io.StringIO()  # a solution imported by mistake must not wait for keys
    try:
        exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
        open_files = _code_files(folder, known)
        if (folder / HIDDEN_FILE).is_file():
            for value in vars(module).values():
                if isinstance(value, Assignment):
                    value._hides_all = True
            import_module(Path(HIDDEN_FILE).stem)
        return vars(module), _code_files(folder, known), open_files
    except (Exception, SystemExit) as error:
        raise AssignmentError(_describe(error, _code_files(folder, known), (str(file), 1), folder)) from None
    finally:
        sys.path[:], sys.stdin = path, keyboard
        for name in _own_modules(folder, known):  # another assignment may have modules of the same names
            del sys.modules[name]


def _code_files(folder: Path, known: set[str]) -> tuple[Path, ...]:
    """assignment.py, and then the author's modules that have been imported so far."""
    first = folder / ASSIGNMENT_FILE
    return first, *sorted(set(_own_modules(folder, known).values()) - {first})


def _own_modules(folder: Path, known: set[str]) -> dict[str, Path]:
    own = {}
    for name in sys.modules.keys() - known:
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        top = name.partition(".")[0]
        if any(file == root / f"{top}.py" or root / top in file.parents for root in (folder, folder.parent)):
            own[name] = file
    return {name: file for name, file in own.items() if name.partition(".")[0] != "grader"}


def _describe(error: BaseException, files: Iterable[Path], place: tuple[str, int], folder: Path) -> str:
    own = {str(file) for file in files}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in own or Path(frame.f_code.co_filename).parent == folder:
            place = frame.f_code.co_filename, line
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{place[0]}:{place[1]}: {kind}{error}"


def _solution(path: Path) -> Submission:
    """Read as a student's would be, with the modules that it imports. Other files come only through `data`."""
    wanted = Wanted((path.name,), (), _LARGEST_SOLUTION)
    try:
        solution = open_handin(single_handin(path, wanted), wanted)
    except OSError as error:
        raise AssignmentError(
            f"{path}: it cannot be read ({error.strerror}); check its permissions"
        ) from None
    if solution.refusal:
        raise AssignmentError(f"{path}: {solution.refusal.text.en}")
    return Submission(solution.entry, str(path), solution.modules)
