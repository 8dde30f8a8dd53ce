"""Reads an object's attributes, and makes an object of a program's own class from attributes."""

import io
import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache, cached_property
from types import MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

_STATELESS_MODULES = ("abc", "typing", "collections.abc")
_STATELESS_BASES = ("object", "SimpleNamespace")
_COLLECTIONS = ("list", "tuple", "set", "frozenset", "deque")


def bare(name: str) -> str:
    """Returns `x` for `x`, `_x` and `_Point__x`."""
    return name.rpartition("__")[2].lstrip("_") if name.startswith("_") else name


def is_readable(kind: type) -> bool:
    """Returns whether its objects are all in their attributes. What a library keeps there is its own affair."""
    for base in kind.__mro__:
        module = str(base.__module__)
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names:
            if module not in _STATELESS_MODULES and base.__name__ not in _STATELESS_BASES:
                return False
        elif top != "grader" and "-packages" in str(getattr(sys.modules.get(top), "__path__", "")):
            return False
    return kind is not object


def stored_in(item: object) -> dict[str, Any]:
    """Returns what the object holds, in its dictionary and its slots. None of its own code runs."""
    stored = {}
    for base in reversed(type(item).__mro__):
        for name, member in vars(base).items():
            if type(member) is MemberDescriptorType:
                with suppress(AttributeError):  # a slot that was never set
                    stored[name] = member.__get__(item)
    with suppress(AttributeError):
        stored.update(object.__getattribute__(item, "__dict__"))
    return {name: value for name, value in stored.items() if type(name) is str and not name.endswith("__")}


def attributes_of(item: object, with_properties: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns its state, where a property `x` stands for a stored `_x`, and the rest that can be read of it."""
    members: dict[str, Any] = {}
    for base in reversed(type(item).__mro__):
        members.update((name, member) for name, member in vars(base).items() if not name.startswith("_"))
    stored, derived = stored_in(item), {}
    for name, member in members.items():
        if isinstance(member, cached_property) and name in stored:
            derived[name] = stored.pop(name)
        elif member is None or type(member) in (bool, int, float, str):
            derived[name] = member
        elif with_properties and isinstance(member, (property, cached_property)):
            getter: Any = member.fget if isinstance(member, property) else member.func
            with unobserved(), suppress(Exception, SystemExit):
                derived[name] = getter(_twin(item))
    state = {}
    for name, value in stored.items():
        public = bare(name)
        if public in derived and isinstance(members[public], property):
            state[public] = derived[public]
        else:
            state[name] = value
    return state, {name: value for name, value in derived.items() if name not in state}


def _twin(item: object) -> object:
    """A property may count its uses or take an item from a list, which must not show in the object itself."""
    if hasattr(type(item), "__del__"):
        return item
    with suppress(TypeError):
        twin = object.__new__(type(item))
        for name, value in stored_in(item).items():
            is_changeable = type(value) in (list, dict, set, deque)
            object.__setattr__(twin, name, value.copy() if is_changeable else value)
        return twin
    return item


@contextmanager
def unobserved() -> Iterator[None]:
    """For code that the grader runs and the case did not ask for: it is not traced, and what it prints is lost."""
    streams, tracer = (sys.stdout, sys.stderr), sys.gettrace()
    sys.settrace(None)
    sys.stdout = sys.stderr = io.StringIO()
    try:
        yield
    finally:
        sys.stdout, sys.stderr = streams
        sys.settrace(tracer)


def recipe_of(item: object) -> list[Any]:
    """Returns its class's module, whether that compares by value, and the attributes that its constructor takes."""
    from inspect import Parameter, signature

    kind: Any = type(item)
    unclaimed = {bare(name): name for name in attributes_of(item, with_properties=True)[0]}
    parameters = []
    for parameter in list(signature(kind.__init__).parameters.values())[1:]:
        if parameter.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD):
            parameters.append((unclaimed.pop(bare(parameter.name), None), parameter.default))
    taken = []
    for name, default in parameters:
        if name is None and (default is not Parameter.empty or not unclaimed):
            break
        taken.append(name or unclaimed.pop(next(iter(unclaimed))))  # as in `self.balance = start`
    return [kind.__module__, kind.__eq__ is not object.__eq__, taken]


def class_named(name: str, module: str, names: dict[str, Any]) -> Any:
    """Returns the program's class of that name, or that of a module in the assignment's `data`, or None."""
    scopes = [names]
    for value in names.values():
        if type(value) is ModuleType and value.__name__.partition(".")[0] not in sys.stdlib_module_names:
            scopes.append(vars(value))
    for scope in scopes:
        # `from typing import *` and the like bring names that the program does not mean.
        if isinstance(found := scope.get(name), type) and found.__module__ != "typing":
            return found
    if module != "_assignment" and os.path.isfile(f"{module}.py"):
        with suppress(Exception, SystemExit):
            return getattr(__import__(module), name)
    return None


@cache
def stand_in(name: str, by_value: bool) -> type:
    """Returns a class with no methods, for a program that has none of that name."""
    members: dict[str, object] = {
        "__module__": "submission",
        "__hash__": (lambda _: 0) if by_value else object.__hash__,
    }
    if not by_value:
        members.update(__eq__=object.__eq__, __ne__=object.__ne__)
    return type(name, (SimpleNamespace,), members)


_stand_in_members: dict[tuple[str, str], object] = {}


def stand_in_member(kind: str, name: str, value: object, is_mixed: bool) -> object:
    make: Any = Enum
    (member,) = make(kind, [(name, value)], type=type(value) if is_mixed else None)
    return _stand_in_members.setdefault((kind, name), member)


def restore(item: Any, state: dict[str, Any]) -> None:
    """Sets each attribute where the object keeps it, and in the kind of collection that it chose."""
    stored = stored_in(item)
    places = {bare(name): name for name in stored} | {name: name for name in stored}
    for name, value in state.items():
        # A property knows how its value is kept, which may be in other units.
        has_setter = getattr(getattr(type(item), bare(name), None), "fset", None)
        place = bare(name) if has_setter else places.get(name) or places.get(bare(name), name)
        kept, given = type(stored.get(place)), type(value)
        with suppress(Exception, SystemExit):
            if kept is not given and kept.__name__ in _COLLECTIONS and given.__name__ in _COLLECTIONS:
                value = kept(value)  # type: ignore[call-arg]
            object.__setattr__(item, place, value)
