"""Runs a program as a script, or gets at its functions even though it starts playing when imported.

For that, each top-level statement runs on its own. One that asks for input, exits or fails is abandoned, and
loading goes on with the next.
"""

import marshal
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import CodeType, ModuleType
from typing import Any

from .cells import run_cells
from .places import describe
from .stand_ins import NOTEBOOK_NAMES, NoWindowError, is_of_a_notebook, stand_in_for
from .surroundings import quieten_subprocess

# Python has these before it looks in a program's folder, so no file there takes their place.
_AHEAD_OF_THE_FOLDER = {*sys.builtin_module_names, "os", "io", "abc", "stat", "site", "codecs", "encodings"}


class Stop(BaseException):
    """Abandons a top-level statement. The compiler puts a handler for it ahead of every `except`."""


class Loader:
    """Also the importer of the student's own modules, which need the same care."""

    def __init__(
        self,
        files: dict[str, Any],
        declared_global: list[str],
        skipped: list[tuple[str, int]],
        announce: Callable[[str, int], None],
        tell: Callable[[str, str, str], None],
        notebooks: list[str],
    ) -> None:
        """`notebooks` are the files that were written in one, and `tell` sends a `Noted` frame."""
        self.files = files
        self.loading = False
        self.failed_imports: list[ImportError] = []
        self.first_error: BaseException | None = None  # of the statements that were abandoned
        # A teacher's tests import the program themselves, and set these.
        self.importing: Callable[[Callable[[], None]], None] = lambda execute: execute()
        self.withheld: set[str] = set()  # modules that are never the student's
        self._aliases: set[str] = set()
        self._entry = next(iter(files))
        self._declared_global = declared_global
        self._skipped = skipped
        self._announce = announce
        self._tell = tell
        self._notebooks = notebooks
        sys.argv = [self._entry]
        sys.meta_path.insert(0, self)
        for name in {file.partition("/")[0].removesuffix(".py") for file in files}:
            if name in sys.modules and self._own_file(name):  # the grader's `random` is not the student's
                del sys.modules[name]

    def run_as_script(self, activity: Callable[[], tuple[int, int]]) -> None:
        """`activity` is for `run_cells`."""
        names = self._new_module("__main__")
        if cells := self.files[self._entry][2]:
            self._furnish(self._entry, names)
            run_cells(marshal.loads(cells), names, activity, self._passed_over)
        else:
            self._execute(self._entry, names)

    def _passed_over(self, error: Exception) -> None:
        self._tell_of("import-failed" if isinstance(error, ModuleNotFoundError) else "cell-crashed", error)

    def _tell_of(self, code: str, error: BaseException) -> None:
        crash = describe(error, self.files)
        place = f"{crash.get('file', self._entry)}:{crash.get('line', 1)}"
        self._tell(
            code,
            place,
            crash["message"] if code == "import-failed" else f"{crash['kind']}: {crash['message']}",
        )

    def load(self) -> dict[str, Any]:
        """Returns the module's names. The caller says when loading is over."""
        self.loading = True
        names = self._new_module("submission")
        self._execute(self._entry, names)
        return names

    def tell_of_a_crash(self) -> None:
        """Only the first error of loading is the program's own: later ones may come of what was abandoned."""
        error = self.first_error
        is_a_crash = isinstance(error, Exception) and not isinstance(error, (ImportError, NoWindowError))
        if error and is_a_crash and self._entry not in self._notebooks:
            self._tell_of("load-crashed", error)

    def unload(self) -> None:
        """Makes way for another loader, which forgets the program's modules."""
        sys.meta_path.remove(self)

    def answer_to(self, name: str) -> None:
        """The entry is that module, under whichever name it was saved."""
        self._aliases.add(name)
        sys.modules.pop(name, None)

    def skip_nothing(self) -> None:
        self._skipped, self._announce = [], lambda file, line: None

    def describe_failed_imports(self) -> list[dict[str, Any]]:
        return [describe(error, self.files) for error in self.failed_imports[:10]]

    def _new_module(self, name: str) -> dict[str, Any]:
        sys.modules[name] = ModuleType(name)
        return vars(sys.modules[name])

    def _furnish(self, file: str, names: dict[str, Any]) -> None:
        names["__file__"] = f"./{file}"  # it has a folder, as in plain Python, but the same one in every run
        if file in self._notebooks:
            names.update(NOTEBOOK_NAMES)

    def _execute(self, file: str, names: dict[str, Any]) -> None:
        self._furnish(file, names)
        if isinstance(self.files[file], str):
            compile(self.files[file], file, "exec")  # raises the syntax error that it was kept as text for
        whole, statements, _ = self.files[file]
        if not self.loading:
            exec(marshal.loads(whole), names)
            return
        for line, may_hang, code in marshal.loads(statements):
            if (file, line) not in self._skipped:
                if may_hang:
                    self._announce(file, line)
                self._try(code, names, may_hang)

    def _try(self, code: CodeType, names: dict[str, Any], is_action: bool) -> None:
        before = {name: names.get(name) for name in (*code.co_names, *self._declared_global)}
        abandoned = False
        try:
            exec(code, names)
        except BaseException as error:
            abandoned = True
            self.first_error = self.first_error or error
            if isinstance(error, ImportError):
                self.failed_imports.append(error)
            elif isinstance(error, NoWindowError):
                self._tell("window", str(error), "")
        for name, value in before.items():
            # Half a game must not leave its counters behind; what it set up for the first time stays.
            if abandoned and value is not None:
                names[name] = value
            if is_action and callable(value) and not callable(names.get(name)):
                names[name] = value  # `total = total()` must not lose the function

    def _own_file(self, name: str) -> str | None:
        if name in self._aliases:
            return self._entry
        if name in self.withheld:
            return None
        stem, is_standard = name.replace(".", "/"), name in sys.stdlib_module_names
        # A download may have renamed the entry, so its name never hides a standard module.
        if name in _AHEAD_OF_THE_FOLDER or (is_standard and f"{stem}.py" == self._entry):
            return None
        if f"{stem}.py" in self.files:
            return f"{stem}.py"
        is_folder = not is_standard and any(file.startswith(f"{stem}/") for file in self.files)
        return f"{stem}/__init__.py" if is_folder or f"{stem}/__init__.py" in self.files else None

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        if file := self._own_file(name):
            return ModuleSpec(name, loader, origin=file, is_package=file.endswith("/__init__.py"))
        if is_of_a_notebook(name):
            self._tell("notebook-module", "IPython" if name.startswith("IPython") else "google.colab", "")
        return _quiet_subprocess() if name == "subprocess" else stand_in_for(name, loader)

    def create_module(self, spec: ModuleSpec) -> Any:
        """Returns a stand-in, or None for Python's own kind of module."""
        return spec.loader_state

    def exec_module(self, module: Any) -> None:
        if module.__spec__.origin in self.files:
            self.importing(lambda: self._execute(module.__spec__.origin, vars(module)))

    def get_code(self, name: str) -> Any:
        """For `runpy.run_module`."""
        return marshal.loads(self.files[self._own_file(name) or name][0])


def _quiet_subprocess() -> Any:
    spec: Any = PathFinder.find_spec("subprocess")
    execute = spec.loader.exec_module

    def execute_quietened(module: ModuleType) -> None:
        execute(module)
        quieten_subprocess(module)

    spec.loader.exec_module = execute_quietened
    return spec
