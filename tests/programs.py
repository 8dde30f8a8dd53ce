"""Running the real command, and judging a program given as text."""

import json
import os
import subprocess
import sys
from pathlib import Path

from grader.core.results import SourceFile, Submission

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "submissions_example"
REFERENCE = (ROOT / "reference/nim/jogo_nim.py").read_text(encoding="utf-8")


def grader(*args, env=None, **options):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    return subprocess.run(
        [sys.executable, "-m", "grader", *map(str, args)],
        capture_output=True,
        encoding="utf-8",
        env={**environment, "PYTHONPATH": str(ROOT), **(env or {})},
        **options,
    )


def results_in(folder):
    return {row["id"]: row for row in json.loads((folder / "results.json").read_text())["submissions"]}


def submission(text, name="jogo_nim.py", **modules):
    others = tuple(SourceFile(f"{module}.py", source, "") for module, source in modules.items())
    return Submission(SourceFile(name, text, ""), modules=others)


def changed(source, *pairs):
    """`source` with each old text, which must be there, replaced by the new one after it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def not_passed(judgement):
    assert judgement.error is None
    return {verdict.id: verdict for verdict in judgement.verdicts if verdict.status != "passed"}


def install(site, name, module, source, *requirements):
    """Lays a package out as pip does."""
    info = f"{name.replace('-', '_')}-1.0.dist-info"
    metadata = [f"Name: {name}", "Version: 1.0", *(f"Requires-Dist: {needed}" for needed in requirements)]
    files = {f"{module}/__init__.py": source, f"{info}/METADATA": "\n".join(metadata)}
    files[f"{info}/RECORD"] = "".join(f"{file},,\n" for file in files)
    for file, text in files.items():
        (site / file).parent.mkdir(parents=True, exist_ok=True)
        (site / file).write_text(text)
