"""Compiles a submission once, whole and a top-level statement at a time, and lists what it defines. Runs none of it."""

import ast
import marshal
import warnings
from binascii import b2a_base64
from bisect import bisect_right
from typing import Any

from .cells import RESULT, Cell

# Not identifiers, so no student's name can clash with them.
STOP = "<stop>"
WATCH = "<watch>"
TURN, POLL = "<turn>", "<poll>"  # see `CountingTimer`

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_MAY_BE_A_FUNCTION = (ast.Lambda, ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.IfExp)
_FUTURE_ANNOTATIONS = 0x1000000

# By its first line: its last line, every name in it, and the names that can bear on whether it ends.
Loops = dict[int, tuple[int, list[str], list[str]]]

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_PLAIN_CALLS = {"print", "str", "int", "float", "len", "abs", "min", "max", "round", "sum"}
_PLAIN_CALLS |= {"append", "format"}  # methods


def compile_files(
    files: list[tuple[str, str, tuple[int, ...]]], counts_turns: bool
) -> tuple[str, list[Any], list[str], dict[str, Any]]:
    """The code, the functions, the global names, and the error if the entry, which is first, does not compile.

    Each file is a name, a text and, for a notebook, the lines at which its cells start.
    """
    warnings.simplefilter("ignore")
    compiled: dict[str, Any] = {}
    source = _Source(counts_turns)
    for name, text, cells in files:
        try:
            compiled[name] = source.compile(name, text, cells)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            if name == files[0][0]:
                return "", [], [], _describe(error, name, text)
            compiled[name] = text  # its error waits for its import, as in plain Python
    code = marshal.dumps((compiled, source.loops, source.declared_global))
    return b2a_base64(code).decode(), source.functions, source.assigned + source.declared_global, {}


def _describe(error: Exception, name: str, text: str) -> dict[str, Any]:
    line = getattr(error, "lineno", None) or text.count("\n", 0, max(text.find("\0"), 0)) + 1
    message = getattr(error, "msg", None) or str(error)
    return {"kind": type(error).__name__, "message": message, "file": name, "line": line}


class _Source:
    def __init__(self, counts_turns: bool) -> None:
        self._counts_turns = counts_turns
        self.functions: list[Any] = []
        self.assigned: list[str] = []
        self.declared_global: list[str] = []
        self.loops: dict[str, bytes] = {}

    def compile(self, name: str, text: str, starts: tuple[int, ...]) -> tuple[bytes, bytes, bytes]:
        """Each part stays packed, since a run needs only one of them."""
        tree = ast.parse(text, name)
        if starts:  # within one file, these two would have to come before what they are about
            tree.body = [node for node in tree.body if not isinstance(node, ast.Global)]
            tree.body.sort(key=lambda node: getattr(node, "module", "") != "__future__")
        self.loops[name] = marshal.dumps(_while_loops(tree))
        self._instrument(tree.body, name, "")
        if self._counts_turns:
            _count_turns(tree)
        whole = compile(tree, name, "exec", dont_inherit=True)
        flags = whole.co_flags & _FUTURE_ANNOTATIONS
        statements = []
        for node, may_hang in _top_level(tree):
            code = compile(ast.Module([node], []), name, "exec", flags, dont_inherit=True)
            statements.append((node.lineno, may_hang, code))
        cells = marshal.dumps(_cells(tree, starts, name, flags)) if starts else b""
        return marshal.dumps(whole), marshal.dumps(statements), cells

    def _instrument(self, body: list[Any], file: str, inside: str) -> None:
        """Lets checks watch any function, however nested, and keeps a bare `except` from swallowing a stop."""
        for node in body:
            scope = inside
            if isinstance(node, ast.FunctionDef):
                names = [argument.arg for argument in node.args.posonlyargs + node.args.args]
                self.functions.append([node.name, names, inside, file, node.lineno])
                node.decorator_list.append(ast.copy_location(ast.Name(WATCH, ast.Load()), node))
                scope = node.name
            elif isinstance(node, ast.ClassDef):
                scope = node.name
            elif isinstance(node, ast.Try) and node.handlers:
                guard = ast.ExceptHandler(ast.Name(STOP, ast.Load()), None, [ast.Raise(None, None)])
                node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(guard, node.handlers[0])))
            elif isinstance(node, ast.While) and node.body[0].lineno == node.lineno:
                # `while True: pass` would be one jump to itself, in which the watchdog sees no turns.
                node.body.insert(
                    0,
                    ast.fix_missing_locations(ast.copy_location(ast.Expr(ast.Name(STOP, ast.Load())), node)),
                )
            elif isinstance(node, ast.Global):
                self.declared_global += [name for name in node.names if name not in self.declared_global]
            elif isinstance(node, ast.Assign) and not inside:
                for target in node.targets:
                    self.assigned += [part.id for part in ast.walk(target) if isinstance(part, ast.Name)]
                    if isinstance(target, ast.Name) and isinstance(node.value, _MAY_BE_A_FUNCTION):
                        node.value = _watched_as(target.id, node.value)
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                self._instrument(getattr(node, field, []), file, scope)


def _count_turns(tree: ast.Module) -> None:
    """Puts `<turn>() or <poll>()` wherever code can run again: in loops, and in functions that make calls."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _turn_at(node.target))
        elif isinstance(node, ast.Lambda) and _makes_calls(node):
            node.body = ast.copy_location(ast.BoolOp(ast.And(), [_turn_at(node.body), node.body]), node.body)
        elif isinstance(node, (ast.While, ast.For)) or (
            isinstance(node, ast.FunctionDef) and _makes_calls(node)
        ):
            # On the line of the first statement that runs, so that a trace table gets no row for it.
            has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
            for index in range(has_docstring, len(node.body)):
                if not isinstance(first := node.body[index], (ast.Global, ast.Nonlocal)):
                    # A bare expression ends with no line, and the tracer would then meet this one twice.
                    turn = ast.copy_location(ast.If(_turn_at(first), [ast.Pass()], []), first)
                    node.body.insert(index, ast.fix_missing_locations(turn))
                    break


def _makes_calls(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Call) for node in ast.walk(function))


def _turn_at(place: ast.AST) -> ast.expr:
    """Returns an expression that is always true."""
    calls: list[ast.expr] = [ast.Call(ast.Name(name, ast.Load()), [], []) for name in (TURN, POLL)]
    return ast.fix_missing_locations(ast.copy_location(ast.BoolOp(ast.Or(), calls), place))


def _watched_as(name: str, value: ast.expr) -> ast.expr:
    """A function may be made by assignment, under a name that is not its own."""
    call = ast.Call(ast.Name(WATCH, ast.Load()), [value, ast.Constant(name)], [])
    return ast.fix_missing_locations(ast.copy_location(call, value))


def _top_level(tree: ast.Module) -> list[tuple[ast.stmt, bool]]:
    """What runs before a function is called, and whether each statement does more than define something."""
    statements = []
    for node in tree.body:
        statements.append((node, not isinstance(node, _DEFINITIONS)))
        if isinstance(node, ast.If) and "__name__" in ast.dump(node.test):
            for inner in node.body:  # functions may need what is set up under the guard
                if isinstance(inner, (*_DEFINITIONS, ast.Assign, ast.AnnAssign)):
                    statements.append((inner, True))
    return statements


def _cells(tree: ast.Module, starts: tuple[int, ...], file: str, flags: int) -> list[Cell]:
    bodies: dict[int, list[ast.stmt]] = {}
    for node in sorted(tree.body, key=lambda node: node.lineno):
        bodies.setdefault(bisect_right(starts, node.lineno), []).append(node)
    cells = []
    for body in bodies.values():
        if isinstance(last := body[-1], ast.Expr) and not isinstance(last.value, ast.Constant):
            kept = ast.Assign([ast.Name(RESULT, ast.Store())], last.value)
            body[-1] = ast.fix_missing_locations(ast.copy_location(kept, last))
        cell = []
        for node in body:
            code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
            cell.append((isinstance(node, (ast.Import, ast.ImportFrom)), _stored(node), code))
        cells.append(cell)
    return cells


def _stored(statement: ast.stmt) -> list[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return [statement.name]
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
    return names


def _while_loops(tree: ast.Module) -> Loops:
    """The file's `while` loops, with the names on which each one's course depends."""
    loops = {}
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While) and _can_be_followed(loop):
            names, deciding = sorted(_names(loop)), sorted(_deciding_names(loop))
            loops[loop.lineno] = (loop.body[-1].end_lineno or loop.lineno, names, deciding)
    return loops


def _can_be_followed(loop: ast.While) -> bool:
    """Whether its turns can be counted at its first line, where a comprehension would add turns of its own."""
    for node in ast.walk(loop):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            return False
        if isinstance(node, _COMPREHENSIONS) and node.lineno == loop.lineno:
            return False
    return True


def _names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.add(node.attr)
    return names


def _deciding_names(loop: ast.While) -> set[str]:
    """Its names, less those only added up, collected or printed, such as `total` in `while i < n: total += i`."""
    deciding: set[str] = set()
    flows = []  # the name that a statement changes, and those that it reads
    waiting: list[ast.AST] = [loop]
    while waiting:
        node = waiting.pop()
        if isinstance(node, (ast.While, ast.If)):
            deciding |= _names(node.test)
            waiting += node.body + node.orelse
        elif changed := _only_changes(node):
            flows.append((changed, _names(node)))
        else:
            deciding |= _names(node)
    size = -1
    while size != len(deciding):
        size = len(deciding)
        for changed, read in flows:
            if changed in deciding:
                deciding |= read
    return deciding


def _only_changes(statement: ast.AST) -> str | None:
    """The name in `x = ...`, `x += ...` or `x.append(...)`, or else `print`, if the statement does no more."""
    for node in ast.walk(statement):
        called = (
            getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else None
        )
        if isinstance(node, ast.NamedExpr) or (called is not None and called not in _PLAIN_CALLS):
            return None
    match statement:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(ast.Name(name)))):
            return name
    return None
