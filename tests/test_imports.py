"""import-linter orders the folders; this looks at the files inside them."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.programs import ROOT


@pytest.mark.slow
def test_no_files_import_each_other_in_a_circle():
    files = {}
    for file in ROOT.glob("grader/**/*.py"):
        files[".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")] = file
    imports = {name: set() for name in files}
    for name, file in files.items():
        package = ".".join(file.parent.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                for alias in node.names:
                    member = f"{module}.{alias.name}"
                    imports[name].add(member if member in files else module)
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError, which names the files
    assert order.index("grader.runner.run") < order.index("grader.checks.engine.judge")
