"""Gets at a program's functions even though it starts playing when imported.

Each top-level statement runs on its own. One that asks for input, exits or fails is abandoned, and
loading goes on with the next.
"""

import marshal
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

from .surroundings import quieten_subprocess

MODULE_NAME = "submission"
_CONTAINERS = (list, dict, set, tuple)


class Stop(BaseException):
    """Abandons the student's code. The compiler puts a handler for it ahead of every `except`."""


class Loader:
    """Also the importer of the student's own modules, which need the same care."""

    def __init__(
        self, code: bytes, skipped: list[tuple[str, int]], announce: Callable[[str, int], None]
    ) -> None:
        self.files: dict[str, Any] = marshal.loads(code)
        self.loading = False
        self.failed_imports: list[ImportError] = []
        self._entry = next(iter(self.files))
        self._skipped = skipped
        self._announce = announce
        self._own_modules: list[str] = []
        self.restore: Callable[[], dict[str, Any]] | None = None
        sys.meta_path.insert(0, self)

    def run_as_script(self) -> None:
        sys.argv = [self._entry]
        self._execute(self._entry, self._new_module("__main__"))

    def load(self) -> dict[str, Any]:
        """Returns the module's names. Afterwards `restore`, if set, gives them afresh at less cost."""
        while self._own_modules:
            sys.modules.pop(self._own_modules.pop(), None)
        sys.argv = [self._entry]
        names = self._new_module(MODULE_NAME)
        self.loading = True
        self._execute(self._entry, names)
        self.loading = False
        if not self._own_modules:
            self.restore = _snapshot(names)
        return names

    def _new_module(self, name: str) -> dict[str, Any]:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self._entry
        return vars(module)

    def _execute(self, file: str, names: dict[str, Any]) -> None:
        if isinstance(self.files[file], str):
            compile(self.files[file], file, "exec")  # raises the syntax error that it was kept as text for
        for line, role, code in self.files[file]:
            if not self.loading:
                if role != "guarded":
                    exec(code, names)
            elif (file, line) not in self._skipped:
                if role != "definition":
                    self._announce(file, line)
                self._try(code, names, role)

    def _try(self, code: Any, names: dict[str, Any], role: str) -> None:
        before = dict(names)
        try:
            exec(code, names)
        except BaseException as error:
            if isinstance(error, ImportError):
                self.failed_imports.append(error)
            # Half a game must not leave its counters behind; what it set up for the first time stays.
            names.update((name, value) for name, value in before.items() if value is not None)
        if role != "definition":  # `total = total()` must not lose the function
            names.update((k, v) for k, v in before.items() if callable(v) and not callable(names.get(k)))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        loader: Any = self
        if stem + ".py" in self.files:
            return ModuleSpec(name, loader, origin=stem + ".py")
        if any(file.startswith(stem + "/") for file in self.files):
            return ModuleSpec(name, loader, origin=stem + "/__init__.py", is_package=True)
        return self._subprocess_spec() if name == "subprocess" else None

    def _subprocess_spec(self) -> ModuleSpec | None:
        spec: Any = next(filter(None, (finder.find_spec("subprocess", None) for finder in sys.meta_path[1:])))
        execute = spec.loader.exec_module

        def execute_quietened(module: ModuleType) -> None:
            execute(module)
            quieten_subprocess(module)

        spec.loader.exec_module = execute_quietened
        found: ModuleSpec = spec
        return found

    def create_module(self, spec: ModuleSpec) -> None:
        self._own_modules.append(spec.name)

    def exec_module(self, module: Any) -> None:
        if module.__spec__.origin in self.files:
            module.__file__ = module.__spec__.origin
            self._execute(module.__file__, vars(module))


def _snapshot(names: dict[str, Any]) -> Callable[[], dict[str, Any]] | None:
    """A quick way back to this state, if it is made of plain data. Otherwise the module is loaded again."""
    saved = dict(names)
    own = {name: value for name, value in saved.items() if not name.startswith("__")}
    for value in own.values():
        if isinstance(value, FunctionType):
            if any(isinstance(default, _CONTAINERS) for default in value.__defaults__ or ()):
                return None
        elif MODULE_NAME in (type(value).__module__, getattr(value, "__module__", None)):
            return None
    try:
        containers = marshal.dumps(
            {name: value for name, value in own.items() if isinstance(value, _CONTAINERS)}
        )
    except ValueError:
        return None

    def restore() -> dict[str, Any]:
        names.clear()
        names.update(saved)
        names.update(marshal.loads(containers))
        return names

    return restore
