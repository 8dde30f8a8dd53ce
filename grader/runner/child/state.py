"""All that some code can read or change, when that is plain data and nothing else.

It answers two questions. A call that leaves it as it was has left a fresh program, so the next call needs no
new process. A loop that comes back to it as it was will never end. Whatever is not understood here (an object,
a file, a closure, most of the standard library) gives no answer, which costs time and never a mark.
"""

import builtins
import marshal
import math
import os
import random
import sys
import time
from collections.abc import Container, Iterable
from opcode import opmap
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .compiler import WATCH

Scope = dict[str, Any]

# Through these, code gets at things that it does not name.
_OPEN_ENDED = {"open", "eval", "exec", "compile", "breakpoint"}
_OPEN_ENDED |= {"getattr", "setattr", "delattr", "vars", "globals", "locals"}
_INSIDES = ("__", "gi_", "cr_", "ag_", "tb_")
_SETS_AN_ATTRIBUTE = {opmap["STORE_ATTR"], opmap["DELETE_ATTR"]}
_harmless: dict[int, object] = {}


def learn_harmless() -> None:
    """Called before any student's code, which could put its own in their place. Chance is seeded for each run."""
    values = [*vars(math).values(), time.sleep, time.time, os.system, sys.exit]
    values += [getattr(random, name) for name in random.__all__]
    values += [value for name, value in vars(builtins).items() if name not in _OPEN_ENDED and name[0] != "_"]
    _harmless.update((id(value), value) for value in values)


class ReachableState:
    def __init__(self, names: Iterable[str], scopes: list[Scope], files: Container[str]) -> None:
        self._files = files
        self._names = dict.fromkeys(names)
        self._scopes = {id(scope): scope for scope in (*scopes, vars(builtins))}
        self._places: dict[tuple[int, str], Scope] = {}
        self._defaults: list[object] = []
        self._understood = self._explore()

    def digest(self) -> int | None:
        """Equal for equal states, and None if there is no telling."""
        if not self._understood:
            return None
        values = [scope.get(name, ...) for (_, name), scope in self._places.items()]
        plain = [id(value) if callable(value) or type(value) is ModuleType else value for value in values]
        try:
            # Later versions of the format also tell how values are shared.
            return hash(marshal.dumps((plain, self._defaults), 2))
        except (ValueError, MemoryError):
            return None

    def _explore(self) -> bool:
        """Code does not say which of its names are attributes, so each is looked up in every scope."""
        while len(self._places) < len(self._names) * len(self._scopes):
            for scope in list(self._scopes.values()):
                for name in list(self._names):
                    if (id(scope), name) not in self._places:
                        self._places[id(scope), name] = scope
                        if name.startswith(_INSIDES) or not self._follow(scope.get(name)):
                            return False
            if len(self._places) > 20_000:
                return False
        return True

    def _follow(self, value: Any) -> bool:
        if type(value) is ModuleType:
            self._add(vars(value))
        elif callable(value) and id(value) not in _harmless:
            return type(value) is FunctionType and self._follow_function(value)
        return True

    def _follow_function(self, function: FunctionType) -> bool:
        if vars(function):
            self._add(vars(function))
        function = vars(function).get(WATCH, function)
        if type(function) is not FunctionType:  # any callable can be watched
            return False
        if function.__closure__ or function.__code__.co_filename not in self._files:
            return False
        self._add(function.__globals__)
        self._defaults += (function.__defaults__, function.__kwdefaults__)
        codes = [function.__code__]
        for code in codes:  # grows with the functions and comprehensions inside
            operations = set(code.co_code[::2])
            if operations & _SETS_AN_ATTRIBUTE:
                return False
            if opmap["IMPORT_NAME"] in operations:
                self._add(sys.modules)
            for name in code.co_names:
                self._names.update(dict.fromkeys([name, *name.split(".")]))
            codes += [constant for constant in code.co_consts if type(constant) is CodeType]
        return True

    def _add(self, scope: Scope) -> None:
        self._scopes[id(scope)] = scope
