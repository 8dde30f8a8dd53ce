"""invoke.py FUNCTION [N,M ...]: calls a function of a file that would start playing if it were imported."""

import ast
import sys
from contextlib import suppress
from pathlib import Path

names: dict[str, object] = {}
for statement in ast.parse(Path("jogo_nim.py").read_bytes()).body:
    calls_something = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    if isinstance(statement, ast.FunctionDef) or not calls_something:
        with suppress(NameError):
            exec(compile(ast.Module([statement], []), "jogo_nim.py", "exec"), names)
for state in sys.argv[2:] or [""]:
    print("\nresult", names[sys.argv[1]](*map(int, filter(None, state.split(",")))))
