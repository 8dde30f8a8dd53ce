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
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from grader.core.errors import CannotConfine, os_reason
from grader.core.texts import LANGUAGES, Text, join
from grader.runner.backends.wasm.messages import VERSION
from grader.runner.sandbox import TOOLS, refusal, say

_HERE = Path(__file__).resolve().parent
_KEPT_SECONDS = 30 * 24 * 3600  # after its last use
_STEPS = {"snapshot": 30, "compile": 15, "library": 15}  # each with the seconds that it usually takes
_BUILT_FROM = ("build.py", "cache.py", "host.py", "messages.py", "serving.py")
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
    """Returns the folder of the build of Python that holds these packages."""
    packages = sorted(offer["versions"].items()) if offer else []
    try:
        return cached("sandbox", _digest(ascii(packages)), partial(_build_python, offer))
    except OSError as error:
        raise refusal(say("no-cache", folder=cache_home(), reason=os_reason(error))) from None


def cache_home() -> Path:
    from platformdirs import user_cache_path

    home = Path(os.environ.get("GRADER_CACHE") or user_cache_path("grader", appauthor=False)).resolve()
    os.environ["GRADER_CACHE"] = str(home)  # a relative one would move with the working folder
    return home


def cached(kind: str, key: str, build: Callable[[Path, Path], None]) -> Path:
    """Returns the folder of that build. If there is none, `build` is given it to fill, and another to work in."""
    folder = cache_home() / f"{kind}-{key}"
    if (folder / VERSION).is_file():
        with suppress(OSError):
            os.utime(folder)
    else:
        _build_once(folder, kind, build)
    return folder


@cache
def _digest(packages: str) -> str:
    """Returns one of all that goes into a build."""
    digest = hashlib.sha256(f"{sys.platform} {platform.machine()} {packages}".encode())
    for tool in TOOLS:
        records = _site_of(tool).glob(f"{tool}-*.dist-info")  # their names hold the version
        digest.update(ascii(sorted(record.name for record in records)).encode())
    for file in sorted(
        [*(_HERE / name for name in _BUILT_FROM), *(_HERE.parent.parent / "child").glob("*.py")]
    ):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _build_once(folder: Path, kind: str, build: Callable[[Path, Path], None]) -> None:
    """Another grader may be at it, or may have been stopped halfway."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "sandbox.lock"):
        if (folder / VERSION).is_file():
            return
        for other in folder.parent.glob(f"{kind}-*"):
            is_whole = (other / VERSION).is_file()
            if not is_whole or time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as work:
            Path(work, VERSION).touch()
            build(folder, Path(work))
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


def _build_python(offer: dict[str, Any] | None, folder: Path, work: Path) -> None:
    _lay_out_sources(work, offer)
    given = [str(folder), str(work), *(offer["preloaded"] if offer else [])]
    steps = [(python_command("build", step, *given), seconds) for step, seconds in _STEPS.items()]
    if told := take_steps(say("building"), steps):
        refused = refusal(say("not-built"))
        raise CannotConfine(join([told, refused.text], "\n\n"), in_terminal=f"{told}\n\n{refused}")


def take_steps(title: Text, steps: Sequence[tuple[list[str], int]]) -> str | None:
    """Runs each command, which usually takes so many seconds, under one bar. Returns what one that fails said."""
    for language in LANGUAGES:
        click.echo(title.get(language), err=True)
    bar: Any
    with click.progressbar(
        length=sum(seconds for _, seconds in steps), file=sys.stderr, show_eta=False
    ) as bar:
        for command, seconds in steps:
            end = bar.pos + seconds
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
                while (output := _output_within_a_second(process)) is None:
                    bar.update(bar.pos + 1 < end)
            if process.returncode:
                told = output.decode(errors="replace").partition("Stack backtrace:")[0]
                return "\n".join(told[:3000].splitlines()) or str(process.returncode)
            bar.update(end - bar.pos)
    return None


def _output_within_a_second(process: subprocess.Popen[bytes]) -> bytes | None:
    try:
        return process.communicate(timeout=1)[0]
    except subprocess.TimeoutExpired:
        return None
