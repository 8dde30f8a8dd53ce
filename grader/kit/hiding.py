"""An assignment's source with only what its open checks need."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path

from grader.checks.assignment.assignment import Caller, Check
from grader.checks.assignment.loader import HIDDEN_FILE, LoadedAssignment
from grader.core.results import COMPILES
from grader.core.texts import Text
from grader.kit.needs import Needs, running
from grader.runner.request import Case
from grader.runner.values import canonical

_IMPORTS = (ast.Import, ast.ImportFrom)
_EMPTIED = ast.parse("pass").body[0]  # unlike an author's own `pass`, whose loop must still run
_LONGEST_LITERAL = 200_000  # the kit compiles it on every run


class Source:
    def __init__(self, loaded: LoadedAssignment) -> None:
        self._loaded = loaded
        self.trees = {file: _parse(file) for file in loaded.code_files}
        self.shared: set[ast.stmt] = set()  # after `hide`: the statements that hidden checks need
        self._hidden_file = loaded.folder / HIDDEN_FILE
        self._hidden = {id for id, check in loaded.checks.items() if check.criterion.hidden}
        self._declared: dict[ast.stmt, set[str]] = defaultdict(set)  # the checks that each statement led to

    def has_hidden(self) -> bool:
        """A hidden check also counts where an `if` keeps it from being declared."""
        if self._hidden or self._hidden_file in self.trees:
            return True
        return any(map(_says_hidden, self.trees.values()))

    def texts(self) -> dict[Path, str]:
        """Without comments or docstrings, as they may speak of hidden cases or of the solution."""
        titles = {check.criterion.title.en for check in self._loaded.checks.values()}
        nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        module_docs_used = any(isinstance(node, ast.Name) and node.id == "__doc__" for node in nodes)
        other_docs_used = any(isinstance(node, ast.Attribute) and node.attr == "__doc__" for node in nodes)
        for node in nodes:
            if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
                used = module_docs_used if isinstance(node, ast.Module) else other_docs_used
                docstring = ast.get_docstring(node, clean=False) or ""
                first = 1 if docstring and (used or docstring.strip() in titles) else 0
                rest = [part for part in node.body[first:] if not _is_remark(part)]
                node.body = node.body[:first] + rest or [ast.Pass()]
        return {file: ast.unparse(tree) + "\n" for file, tree in self.trees.items()}

    def hide(self, seed: int, data: list[str], cautious: bool) -> None:
        """`data` are the files that stay. `cautious` also keeps what has nothing to do with hidden checks."""
        for id, check in self._loaded.checks.items():
            for caller in check.callers:
                for node in self._statements_at(caller):
                    self._declared[node].add(id)
        variables = set()
        for caller in self._loaded.checks[COMPILES].callers:
            variables.update(self._variables(caller))
        declaring = [node for node in self._top_level() if self._declared[node] & self._hidden]
        self.shared = self._needs(variables).of(declaring, given=variables)
        imports = [ast.unparse(node).split() for node in self._top_level() if isinstance(node, _IMPORTS)]
        if not any(self._hidden_file.stem in words for words in imports):
            self.trees.pop(self._hidden_file, None)

        gone = self._hidden | self._declare_again(seed)
        for tree in self.trees.values():
            self._cut(tree, gone)
            self._forget_hidden(tree, data)

        needs = self._needs(variables)
        roots, spare = set(), set()
        for node in self._top_level():
            if self._declared[node] - gone or needs.binds[node] & variables or _always_stays(node):
                roots.add(node)
            elif self._declared[node] and not isinstance(node, _IMPORTS):
                spare.add(node)
        kept = needs.of(roots, spare)
        if cautious:
            secret = {name for node in self.shared - kept for name in needs.binds.get(node, ())}
            others = [node for node in self._top_level() if not needs.reads[node] & secret]
            kept = needs.of(kept | (set(others) - self.shared), spare)
        for tree in self.trees.values():
            tree.body = [node for node in tree.body if node in kept]

    def _top_level(self) -> list[ast.stmt]:
        return [node for tree in self.trees.values() for node in tree.body]

    def _needs(self, variables: set[str]) -> Needs:
        main = self.trees[self._loaded.code_files[0]].body
        return Needs(main, self._top_level()[len(main) :], variables)

    def _variables(self, caller: Caller) -> list[str]:
        return [name for name, value in (caller.variables or {}).items() if value is self._loaded.assignment]

    def _statements_at(self, caller: Caller) -> list[ast.stmt]:
        """Those that were running at that line, outermost first."""
        tree = self.trees.get(Path(caller.file))
        return list(_statements_at(tree, caller.line)) if tree else []

    def _declare_again(self, seed: int) -> set[str]:
        """Writes out the open checks' cases, so that no table which also holds hidden ones is needed."""
        written: dict[ast.stmt, dict[str, str]] = defaultdict(dict)
        for id, check in self._loaded.checks.items():
            if check.comparing and id not in self._hidden:
                top = next(caller for caller in check.callers if caller.variables)
                with suppress(ValueError, SyntaxError, IndexError):  # then it stays as its author wrote it
                    written[self._statements_at(top)[0]][id] = self._declaration(check, top, seed)
        done: set[str] = set()
        for tree in self.trees.values():
            for node in list(tree.body):
                if written[node] and written[node].keys() == self._declared[node] - self._hidden:
                    again = ast.parse("\n".join(["import grader as _grader", *written[node].values()])).body
                    after = tree.body.index(node) + 1
                    tree.body[after:after] = again
                    self._declared.update({new: {COMPILES} for new in again})  # as sure to stay as that check
                    done.update(written[node])
        for node in self._top_level():
            if isinstance(node, _IMPORTS) and self._declared[node] & done:
                self._declared[node].add(COMPILES)
        return done

    def _declaration(self, check: Check, top: Caller, seed: int) -> str:
        assert check.comparing
        criterion, comparing = check.criterion, check.comparing
        arguments = [_literal(value) for value in (criterion.id, *comparing.subject, check.cases(seed))]
        options = {"points": str(criterion.points), "title": criterion.title, "needs": check.needs[1:]}
        for name, value in (options | comparing.options).items():
            text = self._diagnoses(check, top) if name == "diagnoses" and value else _literal(value)
            arguments.append(f"{name}={text}")
        return f"{self._variables(top)[0]}.{comparing.method}({', '.join(arguments)})"

    def _diagnoses(self, check: Check, top: Caller) -> str:
        """They hold functions, so they stay as written. That must mean the same outside its loop."""
        statements = self._statements_at(top)
        (written,) = [keyword.value for keyword in _keywords(statements[-1], "diagnoses")]
        looped = {
            n.id for n in running(statements[0]) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        used = {node.id for node in ast.walk(written) if isinstance(node, ast.Name)}
        if check.callers[0] is not top or used & looped:
            raise ValueError
        return ast.unparse(written)

    def _cut(self, parent: ast.AST, gone: set[str]) -> None:
        """Takes out the statements that declare nothing but these checks, and the loops that this empties."""
        for child in ast.iter_child_nodes(parent):
            self._cut(child, gone)
        for field in ("body", "orelse"):
            body = getattr(parent, field, None)
            if isinstance(body, list) and body:
                kept = [node for node in body if not self._is_cut(node, gone)]
                setattr(parent, field, kept or [_EMPTIED])

    def _is_cut(self, node: ast.stmt, gone: set[str]) -> bool:
        declared = self._declared[node]
        if isinstance(node, (ast.For, ast.With, ast.If)):
            inside = [*node.body, *getattr(node, "orelse", [])]
            return all(part is _EMPTIED for part in inside) and declared <= gone
        if declared:
            is_one_call = isinstance(node, (ast.Expr, ast.Assign, ast.Return, ast.FunctionDef))
            return is_one_call and declared <= gone
        calls = [node] if isinstance(node, ast.Expr) else getattr(node, "decorator_list", [])
        return any(map(_says_hidden, calls))

    def _forget_hidden(self, tree: ast.Module, data: list[str]) -> None:
        for keyword in _keywords(tree, "needs"):
            with suppress(ValueError, TypeError):
                ids = ast.literal_eval(keyword.value)
                ids = [ids] if isinstance(ids, str) else list(ids)
                if self._hidden.intersection(ids):
                    keyword.value = _expression([id for id in ids if id not in self._hidden])
        if len(data) < len(self._loaded.data):
            for statement in self._statements_at(self._loaded.checks[COMPILES].callers[0])[-1:]:
                for keyword in _keywords(statement, "data"):
                    keyword.value = _expression(data)


def _parse(file: Path) -> ast.Module:
    """Each imported name gets a statement of its own, so that it can go alone."""
    tree = ast.parse(file.read_bytes())
    statements, tree.body = tree.body, []
    for node in statements:
        if isinstance(node, _IMPORTS):
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                tree.body.append(single)
        else:
            tree.body.append(node)
    return tree


def _statements_at(parent: ast.AST, line: int) -> Iterator[ast.stmt]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef):  # it runs its decorators, but not its body
            if node.decorator_list and node.decorator_list[0].lineno <= line <= node.lineno:
                yield node
        elif isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or line):
            if any(isinstance(part, (ast.Call, ast.FunctionDef, *_IMPORTS)) for part in ast.walk(node)):
                yield node
        elif not isinstance(node, (ast.ExceptHandler, ast.match_case)):
            continue
        yield from _statements_at(node, line)


def _keywords(tree: ast.AST, name: str) -> list[ast.keyword]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.keyword) and node.arg == name]


def _says_hidden(tree: ast.AST) -> bool:
    return any(ast.unparse(keyword.value) == "True" for keyword in _keywords(tree, "hidden"))


def _is_remark(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _always_stays(node: ast.stmt) -> bool:
    """Names do not show who needs these. Remarks go later, unless they are read."""
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__" or node.names[0].name == "*"
    return _is_remark(node)


def _expression(value: object) -> ast.expr:
    return ast.parse(_literal(value), mode="eval").body


def _literal(value: object) -> str:
    """Raises ValueError or SyntaxError for what cannot be written out."""
    if isinstance(value, Text):
        return f"_grader.Text({value.pt!r}, {value.en!r})"
    if isinstance(value, Case):
        keys, argv = list(map(str, value.keys)), list(map(str, value.argv))
        return f"_grader.Case({_literal(value.args)}, {keys}, {argv}, {_literal(dict(value.files))})"
    if isinstance(value, list) and any(isinstance(part, Case) for part in value):
        return f"[{', '.join(map(_literal, value))}]"
    text = canonical(value)
    if len(text) > _LONGEST_LITERAL or ast.literal_eval(text) != value:
        raise ValueError
    return text
