"""The grader and its libraries as plain files, so that a kit needs nothing installed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

# All pure Python, or with a pure fallback. colorama is how click prints in colour on Windows.
_PACKAGES = (
    "grader",
    "charset_normalizer",
    "click",
    "colorama",
    "jinja2",
    "markupsafe",
    "pexpect",
    "ptyprocess",
    "pygments",
)
_LEFT_OUT = re.compile(
    r"__pycache__|\.(pyc|pyi|so|pyd|c)$|/tests/"
    r"|^grader/(bundled|cli/review|similarity/|web/|core/texts/desk|verify/|checks/assignment/scaffold/|kit/browser/(?!__init__|service)|kit/(building|source|vendoring))"
    r"|^charset_normalizer/(cli/|__main__)|^pygments/(lexers|styles|formatters)/(?!__init__|_mapping|python\.py|special\.py)"
)


def library_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin, package
        folder = Path(spec.origin).parent
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder.parent).as_posix()
            if file.is_file() and not _LEFT_OUT.search(name):
                yield name, file.read_bytes()
    yield from licence_files()


def licence_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES[1:]:
        for listed in distribution(package).files or ():
            if listed.name.upper().startswith("LICENSE"):
                yield f"licenses/{package}/{listed.name}", listed.read_binary()
