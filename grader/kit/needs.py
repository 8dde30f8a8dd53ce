"""Which top-level statements of an assignment's code others need, judged by the names in them.

A name is taken to be the same in every module. That keeps too much rather than too little.
"""

from __future__ import annotations

import ast
import builtins
import dis
from collections.abc import Collection, Iterable, Iterator
from types import CodeType


class Needs:
    def __init__(self, main: list[ast.stmt], imported: list[ast.stmt], variables: set[str]) -> None:
        """`variables` hold the Assignment. Declaring a check on it is no change that another check needs."""
        self._statements = [*main, *imported]
        self._variables = variables
        self._modules: set[str] = set()
        self.reads = {node: _reads(node) for node in self._statements}
        self.binds = {node: _names(_compiled(node), "STORE", deep=False) for node in self._statements}
        for node in imported:
            self.binds[node] |= {f".{name}" for name in self.binds[node]}  # read as module.name
        for node in self._statements:
            if isinstance(node, ast.Import):
                self._modules |= self.binds[node]
        self._changes = {node: self._changed_by_running(node) for node in self._statements}

    def of(
        self, roots: Iterable[ast.stmt], spare: Collection[ast.stmt] = (), given: Collection[str] = ()
    ) -> set[ast.stmt]:
        """`roots` and all that they need, but for the names `given`.

        A `spare` statement is taken only for a name that no other binds.
        """
        kept = set(roots)
        waiting = list(kept)
        seen = set(given)
        while waiting:
            for name in self.reads[waiting.pop()] - seen:
                seen.add(name)
                binders = {node for node in self._statements if name in self.binds[node]}
                changers = {node for node in self._statements if name in self._changes[node]}
                found = (binders.difference(spare) or binders) | changers.difference(spare)
                waiting += found - kept
                kept |= found
        return kept

    def _changed_by_running(self, statement: ast.stmt) -> set[str]:
        """What it changes in place, itself or through the author's functions that it calls."""
        changed = self._changed_in(running(statement))
        called = _called_in(running(statement))
        waiting = list(called)
        while waiting:
            name = waiting.pop()
            for node in self._statements:
                if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name == name:
                    changed |= self._changed_in(ast.walk(node)) & self.reads[node]
                    changed |= _names(_compiled(node), "STORE_GLOBAL")
                    waiting += _called_in(ast.walk(node)) - called
                    called.update(waiting)
        return changed

    def _changed_in(self, nodes: Iterable[ast.AST]) -> set[str]:
        changed = set()
        for node in nodes:
            if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
                changed.add(_owner(node))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                call, owner = node.value, _owner(node.value.func)
                if isinstance(call.func, ast.Attribute) and owner not in self._modules:
                    changed |= {owner} - self._variables  # cases.append(1)
                elif not hasattr(builtins, owner):
                    changed |= set(map(_owner, call.args)) - self._variables  # random.shuffle(cases)
        return changed


def running(node: ast.AST) -> Iterator[ast.AST]:
    """The parts that run when the statement does: all but the bodies of its functions."""
    yield node
    later = (
        node.body
        if isinstance(node, ast.FunctionDef)
        else [node.body]
        if isinstance(node, ast.Lambda)
        else []
    )
    for child in ast.iter_child_nodes(node):
        if child not in later:
            yield from running(child)


def _reads(statement: ast.stmt) -> set[str]:
    names = _names(_compiled(statement), "LOAD")
    for node in running(statement):
        if isinstance(node, (ast.For, ast.withitem)):  # `for case in` and `as file` are its own
            target = node.target if isinstance(node, ast.For) else node.optional_vars
            names -= {part.id for part in ast.walk(target or ast.Pass()) if isinstance(part, ast.Name)}
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute):
            names.add(f".{node.attr}")
        elif isinstance(node, ast.ImportFrom):
            names.update(alias.name for alias in node.names)
    return names


def _compiled(statement: ast.stmt) -> CodeType:
    return compile(ast.Module([statement], []), "assignment", "exec", dont_inherit=True)


def _names(code: CodeType, action: str, deep: bool = True) -> set[str]:
    """The module's names that the code loads or stores. Only the compiler can tell them from a function's own."""
    names = set()
    for step in dis.get_instructions(code):
        if step.opname.startswith(action) and step.opname.endswith(("_NAME", "_GLOBAL")):
            names.add(step.argval)
        elif deep and isinstance(step.argval, CodeType):
            names |= _names(step.argval, action)
    return names


def _called_in(nodes: Iterable[ast.AST]) -> set[str]:
    called = set()
    for node in nodes:
        for function in [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", []):
            called.add(function.attr if isinstance(function, ast.Attribute) else _owner(function))
    return called


def _owner(node: ast.AST) -> str:
    """`table`, for `table["a"].append`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
