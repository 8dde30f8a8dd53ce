"""Finds the installed packages that an assignment names, with all that they depend on."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from importlib.machinery import all_suffixes
from importlib.util import find_spec
from pathlib import Path

from grader.core.errors import AssignmentError, MissingPackage, explain

_OURS = ("grader", "pytest_grader")  # the installed grader holds the bundled solutions
# Where pip's name is not the one that is imported, and the package is not here to say so.
_PIP_NAMES = {"PIL": "pillow", "bs4": "beautifulsoup4", "cv2": "opencv-python", "sklearn": "scikit-learn"}
_PIP_NAMES |= {"dateutil": "python-dateutil", "skimage": "scikit-image", "yaml": "pyyaml"}


@dataclass
class Offer:
    """What programs may import besides the standard library."""

    modules: dict[str, str] = field(default_factory=dict)  # each top-level one's file or folder
    readable: list[str] = field(default_factory=list)  # those, their libraries and their metadata
    preloaded: list[str] = field(default_factory=list)  # imported before any program runs
    versions: dict[str, str] = field(default_factory=dict)
    pip_names: list[str] = field(default_factory=list)  # of those that were named


def find_packages(names: Sequence[str], place: str = "") -> Offer:
    """A name is pip's or the one that is imported, as in `scipy.stats`. `place` is the author's file and line."""
    offer = Offer()
    if sys.platform == "emscripten":  # it has none, so a run that needs one is left unchecked
        return offer
    missing = []
    for name in names:
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*(\.\w+)*", name, re.ASCII):
            raise AssignmentError(f'{place}: packages takes names alone, such as "numpy", not {name!r}')
        top = name.partition(".")[0]
        if top.lower() in _OURS:
            raise AssignmentError(f"{place}: packages cannot name the grader, which holds solutions")
        if not _add_named(offer, name, top):
            missing.append(_PIP_NAMES.get(top, top))
    if missing:
        raise _not_installed(list(dict.fromkeys(missing)), place)
    return offer


def _not_installed(names: list[str], place: str) -> MissingPackage:
    python = shlex.quote(sys.executable)
    if sys.platform == "win32":  # cmd and PowerShell share no way to run a quoted path
        python = "py" if " " in sys.executable else sys.executable
    listed, command = ", ".join(names), f"{python} -m pip install {' '.join(names)}"
    error = MissingPackage(explain("missing-package", place=place, names=listed, command=command))
    error.names, error.command = listed, command
    return error


def _add_named(offer: Offer, name: str, top: str) -> bool:
    if top in sys.stdlib_module_names:
        return True
    distribution = _distribution(_PIP_NAMES.get(top, top))
    if distribution is None and find_spec(top):
        distribution = _provider_of(top)
    own = []
    if distribution:
        own = _add_distribution(offer, distribution)
        offer.pip_names.append(distribution.name)
    if top not in offer.modules:
        _add_from_path(offer, top)  # one that was copied into place, or installed as editable
    if top in offer.modules:
        offer.preloaded.append(name)
        return True
    offer.preloaded += [module for module in own if not module.startswith(("_", "test"))]
    return bool(own)


def _distribution(name: str) -> metadata.Distribution | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.distribution(name)
    return None


def _provider_of(module: str) -> metadata.Distribution | None:
    """Python 3.10's `packages_distributions` misses those that were not built by setuptools."""
    for distribution in metadata.distributions():
        if module in (entry.partition(".")[0] for entry in _entries(distribution)):
            return distribution
    return None


def _add_distribution(offer: Offer, distribution: metadata.Distribution) -> list[str]:
    """Returns its own modules."""
    own = []
    for entry in _entries(distribution):
        path = Path(str(distribution.locate_file(entry))).resolve()
        module = entry.partition(".")[0]
        if not path.exists() or module in _OURS:
            continue
        offer.readable.append(str(path))
        if module.isidentifier() and entry.removeprefix(module) in ("", *all_suffixes()):
            offer.modules[module] = str(path)
            own.append(module)
    offer.versions[distribution.name] = distribution.version
    for requirement in distribution.requires or ():
        if re.search(r";.*\bextra\b", requirement):
            continue
        # One that is meant for another system is simply not installed.
        needed = _distribution(re.split(r"[^\w.-]", requirement)[0])
        if needed and needed.name not in (*offer.versions, *_OURS):
            _add_distribution(offer, needed)
    return own


def _entries(distribution: metadata.Distribution) -> list[str]:
    """What it put directly in site-packages. Debian's packages keep no record, but do name their modules."""
    entries = set()
    for line in (distribution.read_text("RECORD") or "").splitlines():
        entries.add(re.split("[/,]", line.lstrip('"'))[0])
    if not entries:
        for module in (distribution.read_text("top_level.txt") or distribution.name or "").split():
            entries.update(module + suffix for suffix in ("", *all_suffixes()))
    return sorted(entries - {"", ".", "..", "__pycache__"})


def _add_from_path(offer: Offer, module: str) -> None:
    spec = find_spec(module)
    if spec and spec.origin and Path(spec.origin).is_file():
        file = Path(spec.origin).resolve()
        offer.modules[module] = str(file.parent if spec.submodule_search_locations else file)
        offer.readable.append(offer.modules[module])
