"""Finds what a rule forbids in a program's tree, so that no comment, text or alias misleads it."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.core.errors import AssignmentError
from grader.core.texts.parsing import parse

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_NODES: dict[str, tuple[type[ast.AST], ...]] = {
    "while": (ast.While,),
    "for": (ast.For, ast.AsyncFor, *_COMPREHENSIONS),
    "if": (ast.If, ast.IfExp),
    "comprehension": _COMPREHENSIONS,
    "slice": (ast.Slice,),
    "def": (ast.FunctionDef, ast.AsyncFunctionDef),
    "class": (ast.ClassDef,),
    "yield": (ast.Yield, ast.YieldFrom),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "return": (ast.Return,),
    "lambda": (ast.Lambda,),
    "global": (ast.Global,),
    "nonlocal": (ast.Nonlocal,),
    "try": (ast.Try, getattr(ast, "TryStar", ast.Try)),
    "with": (ast.With,),
    "match": (ast.Match,),
    "del": (ast.Delete,),
}
_OPERATORS: dict[str, tuple[type[ast.AST], ...]] = {
    "+": (ast.Add,),
    "-": (ast.Sub,),
    "*": (ast.Mult,),
    "/": (ast.Div,),
    "//": (ast.FloorDiv,),
    "%": (ast.Mod,),
    "**": (ast.Pow,),
    "in": (ast.In, ast.NotIn),
}
_DOTTED = r"[^\W\d]\w*(\.[^\W\d]\w*)*"


def tree_of(source: str) -> ast.Module:
    """Empty, if it does not parse."""
    tree = parse(source)
    return tree if isinstance(tree, ast.Module) else ast.Module([], [])


def checked_rule(rule: object) -> str:
    text = " ".join(rule.split()).removesuffix("()") if isinstance(rule, str) else ""
    is_name = re.fullmatch(rf"(import |\.)?{_DOTTED}", text) and not keyword.iskeyword(text)
    if not is_name and text not in (*_NODES, *_OPERATORS, "import"):
        raise AssignmentError(
            f'{rule!r} cannot be forbidden; give a name ("sorted", "math.sqrt"), a method (".sort"), '
            f'"import" and perhaps a module, or one of {" ".join((*_NODES, *_OPERATORS))}'
        )
    return text


@dataclass(frozen=True)
class Use:
    rule: str  # the narrowest that would forbid it
    line: int


def breaks(use: Use, rule: str) -> bool:
    if rule.startswith("import"):
        return f"{use.rule}.".startswith((f"{rule}.", f"{rule} "))
    is_library_name = not use.rule.startswith((".", "import "))
    return use.rule == rule or (is_library_name and rule.isidentifier() and use.rule.endswith(f".{rule}"))


class Uses:
    """All that a file uses of Python and its library. What it defines for itself is its own."""

    def __init__(self, tree: ast.Module) -> None:
        self._imported: dict[str, str] = {"__builtins__": "builtins"}
        self._starred: list[str] = []
        self._own_methods: set[str] = set()
        self._own_objects = {"self"}
        classes = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
        for node in ast.walk(tree):
            self._learn(node, classes)
        self.found: list[Use] = []
        waiting: list[tuple[ast.AST, frozenset[str]]] = [(tree, _own_names(tree))]
        while waiting:  # no recursion, since a long sum is a deep tree
            node, own = waiting.pop()
            self.found += [Use(rule, getattr(node, "lineno", 1)) for rule in self._rules(node, own)]
            inner = own | _own_names(node) if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS)) else own
            for child in ast.iter_child_nodes(node):
                is_default = isinstance(child, ast.arguments)  # worked out before the parameters exist
                waiting.append((child, own if is_default else inner))
        self.found.sort(key=lambda use: (use.line, use.rule))

    def _learn(self, node: ast.AST, classes: dict[str, ast.ClassDef]) -> None:
        match node:
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    self._imported[alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom(module, [ast.alias("*")]):
                self._starred.append(module or "")
            case ast.ImportFrom(module, names):
                for alias in names:
                    self._imported[alias.asname or alias.name] = f"{module}.{alias.name}"
            case ast.ClassDef(body=body):
                self._own_methods.update(part.name for part in body if isinstance(part, ast.FunctionDef))
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(called))) if called in classes:
                self._own_objects.add(name)

    def _rules(self, node: ast.AST, own: frozenset[str]) -> Iterator[str]:
        yield from (rule for rule, kinds in _NODES.items() if isinstance(node, kinds))
        operators = [getattr(node, "op", None), *getattr(node, "ops", ())]
        yield from (
            rule for rule, kinds in _OPERATORS.items() if any(isinstance(o, kinds) for o in operators)
        )
        match node:
            case ast.Import(names):
                yield from (f"import {alias.name}" for alias in names)
            case ast.ImportFrom(module, names):
                yield from (f"import {module}.{alias.name}" for alias in names)
            case ast.Name(name, ast.Load()) if name not in own:
                yield from self._meanings(name)
            case ast.Attribute(owner, name, ast.Load()):
                yield from self._members(owner, name)
            case ast.Subscript(owner, ast.Constant(str(name))) if "builtins" in self._path(owner):
                yield name
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                yield from self._members(owner, name)
            case ast.Call(ast.Name("eval" | "exec"), [ast.Constant(str(code)), *_]):
                yield from (use.rule for use in Uses(tree_of(code.strip())).found)
            case ast.Call(called, [ast.Constant(str(name)), *_]) if self._is_an_import(called):
                yield f"import {name}"

    def _meanings(self, name: str) -> list[str]:
        if name in self._imported:
            return [self._imported[name].removeprefix("builtins.")]
        return [name] if hasattr(builtins, name) else [f"{module}.{name}" for module in self._starred]

    def _members(self, owner: ast.expr, name: str) -> Iterator[str]:
        if path := self._path(owner):
            yield f"{path}.{name}".removeprefix("builtins.")
        elif isinstance(owner, ast.Name) and hasattr(builtins, owner.id):
            yield f"{owner.id}.{name}"  # list.sort
        is_own = name in self._own_methods and isinstance(owner, ast.Name) and owner.id in self._own_objects
        if not is_own:
            yield f".{name}"

    def _path(self, node: ast.expr) -> str:
        """The dotted name of a module, however it was imported; empty for anything else."""
        parts: list[str] = []
        while isinstance(node, ast.Attribute):
            parts.insert(0, node.attr)
            node = node.value
        match node:
            case ast.Name(name) if name in self._imported:
                return ".".join([self._imported[name], *parts])
            case ast.Call(ast.Name("__import__"), [ast.Constant(str(name)), *_]):
                return ".".join([name, *parts])
        return ""

    def _is_an_import(self, called: ast.expr) -> bool:
        return self._path(called) == "importlib.import_module" or getattr(called, "id", "") == "__import__"


def _own_names(scope: ast.AST) -> frozenset[str]:
    """The names that it binds. At the top level, `sum = sum(values)` and `max = 0` leave a call of them Python's."""
    defined, variables, called = set(), set(), set()
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                defined.add(name)
                continue
            case ast.arg(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                defined.add(name)
            case ast.Assign([ast.Name(name)], ast.Name(same)) if name == same:
                continue
            case ast.Name(name, ast.Store()):
                variables.add(name)
        if not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            waiting += ast.iter_child_nodes(node)
    for node in ast.walk(scope) if isinstance(scope, ast.Module) else ():
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            called.add(node.func.id)
    return frozenset(defined | (variables - called))


def calls_itself(trees: list[ast.Module], function: str) -> bool:
    """Whether the function, or one that it leads to, can come back to itself."""
    mentions: dict[str, set[str]] = {}
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                calls = [part.func for part in ast.walk(node) if isinstance(part, ast.Call)]
                mentions[name] = {
                    getattr(called, "id", None) or getattr(called, "attr", "") for called in calls
                }

    def reached_from(start: str) -> set[str]:
        reached, waiting = set(), list(mentions.get(start, ()))
        while waiting:
            name = waiting.pop()
            waiting += mentions.get(name, ()) if name not in reached else ()
            reached.add(name)
        return reached

    return any(name in reached_from(name) for name in {function, *reached_from(function)})
