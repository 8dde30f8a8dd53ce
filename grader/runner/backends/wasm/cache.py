"""Where the sandbox's builds are kept, and making one that is not there yet."""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from grader.core.errors import CannotConfine, os_reason
from grader.core.texts import LANGUAGES, join
from grader.runner.backends.wasm.messages import VERSION
from grader.runner.sandbox import TOOLS, refusal, say

_HERE = Path(__file__).resolve().parent
_KEPT_SECONDS = 30 * 24 * 3600  # after its last use
_STEPS = {"snapshot": 30, "compile": 15, "library": 15}  # each with the seconds that it usually takes
_START = """
import sys
sys.path += {tools!a}
sys.modules["_sandbox"] = type(sys)("_sandbox")
sys.modules["_sandbox"].__path__ = [{here!a}]
from _sandbox import {module}
{module}.main(*{args!a})
"""


def python_command(module: str, *args: str) -> list[str]:
    """Returns the command that calls `main(*args)` in that module of this folder, without importing the grader."""
    python = getattr(sys, "_base_executable", sys.executable)  # on Windows, a venv's own is only a launcher
    tools = [str(_site_of(tool)) for tool in TOOLS]
    return [python, "-I", "-S", "-c", _START.format(tools=tools, here=str(_HERE), module=module, args=args)]


def _site_of(tool: str) -> Path:
    spec: Any = find_spec(tool)
    return Path(spec.origin).resolve().parent.parent


def built(offer: dict[str, Any] | None) -> Path:
    """Returns the folder of the build that holds these packages."""
    from platformdirs import user_cache_path

    home = Path(os.environ.get("GRADER_CACHE") or user_cache_path("grader", appauthor=False)).resolve()
    os.environ["GRADER_CACHE"] = str(home)  # a relative one would move with the working folder
    packages = sorted(offer["versions"].items()) if offer else []
    folder = home / f"sandbox-{_digest(ascii(packages))}"
    if (folder / VERSION).is_file():
        with suppress(OSError):
            os.utime(folder)
        return folder
    try:
        _build_once(folder, offer)
    except OSError as error:
        raise refusal(say("no-cache", folder=home, reason=os_reason(error))) from None
    return folder


@cache
def _digest(packages: str) -> str:
    """Returns one of all that goes into a build."""
    digest = hashlib.sha256(f"{sys.platform} {platform.machine()} {packages}".encode())
    for tool in TOOLS:
        records = _site_of(tool).glob(f"{tool}-*.dist-info")  # their names hold the version
        digest.update(ascii(sorted(record.name for record in records)).encode())
    for file in sorted([*_HERE.glob("*.py"), *(_HERE.parent.parent / "child").glob("*.py")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _build_once(folder: Path, offer: dict[str, Any] | None) -> None:
    """Another grader may be at it, or may have been stopped halfway."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "sandbox.lock"):
        if (folder / VERSION).is_file():
            return
        for other in folder.parent.glob("sandbox-*"):
            is_whole = (other / VERSION).is_file()
            if not is_whole or time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as work:
            _lay_out_sources(Path(work), offer)
            _take_steps(folder, work, offer["preloaded"] if offer else [])
            os.replace(Path(work, VERSION), folder / VERSION)  # last, since it says that the build is whole


def _lay_out_sources(work: Path, offer: dict[str, Any] | None) -> None:
    sources = {"_runner/child": _HERE.parent.parent / "child"}
    for name, place in offer["modules"].items() if offer else ():
        sources[f"packages/{name if os.path.isdir(place) else name + '.py'}"] = Path(place)
    for place in offer["readable"] if offer else ():
        if place.endswith(".dist-info"):  # pytest asks for versions
            sources[f"packages/{os.path.basename(place)}"] = Path(place)
    (work / "packages").mkdir()
    for name, source in sources.items():
        if source.is_dir():
            shutil.copytree(source, work / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(source, work / name)


def _take_steps(folder: Path, work: str, packages: list[str]) -> None:
    for language in LANGUAGES:
        click.echo(say("building").get(language), err=True)
    bar: Any
    with click.progressbar(length=sum(_STEPS.values()), file=sys.stderr, show_eta=False) as bar:
        for step, seconds in _STEPS.items():
            end = bar.pos + seconds
            command = python_command("build", step, str(folder), work, *packages)
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
                while (output := _output_within_a_second(process)) is None:
                    bar.update(bar.pos + 1 < end)
            if process.returncode:
                told = output.decode(errors="replace").partition("Stack backtrace:")[0]
                refused, output_lines = refusal(say("not-built")), told[:3000].splitlines()
                raise CannotConfine(
                    join(["\n".join(output_lines), refused.text], "\n\n"),
                    in_terminal="\n".join([*output_lines, "", str(refused)]),
                )
            bar.update(end - bar.pos)


def _output_within_a_second(process: subprocess.Popen[bytes]) -> bytes | None:
    try:
        return process.communicate(timeout=1)[0]
    except subprocess.TimeoutExpired:
        return None
