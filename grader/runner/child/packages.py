"""The packages that an assignment offers. Only a child of such an assignment is sent this module."""

import gc
import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any

from . import surroundings

# A pool of threads would spend the CPU and memory limits, and would not survive a fork.
_POOLS = ("OPENBLAS", "OMP", "MKL", "NUMEXPR")
# What a package leaves until its first use, which would then be at each program's expense.
_LATE_PARTS = {
    "matplotlib": ("matplotlib.pyplot", "matplotlib.backends.backend_agg"),
    "numpy": ("numpy.random", "numpy.linalg"),
    "pytest": ("unittest.mock", "pdb", "_pytest.unittest", "_pytest.setuponly", "_pytest.helpconfig"),
}


class _Finder:
    """site-packages cannot be listed, so each module on offer is found by its path."""

    def __init__(self, offer: dict[str, Any]) -> None:
        self._offer = offer

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        place = self._offer["modules"].get(name)
        if place is None:
            return None
        file = os.path.join(place, "__init__.py") if os.path.isdir(place) else place
        if os.path.isfile(file):
            return spec_from_file_location(name, file)
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [place]
        return namespace

    def find_distributions(self, context: Any) -> list[Any]:
        """Many a package asks `importlib.metadata` for its own version."""
        from importlib.metadata import Distribution

        wanted = (context.name or "").lower().replace("-", "_")
        found = []
        for path in self._offer["readable"]:
            if path.endswith(".dist-info") and wanted in ("", os.path.basename(path).lower().split("-")[0]):
                found.append(Distribution.at(path))
        return found


def preload(offer: dict[str, Any], scratch_root: str) -> int:
    """Returns the bytes of address space that the packages took."""
    before = _address_space()
    home = os.path.join(scratch_root, "packages")
    os.makedirs(home, exist_ok=True)
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in _POOLS}, VECLIB_MAXIMUM_THREADS="1")
    os.environ.update(HOME=home, USERPROFILE=home, TMPDIR=home, MPLCONFIGDIR=home)
    os.environ.update(MPLBACKEND="agg", MPL_IGNORE_SYSTEM_FONTS="1")
    sys.meta_path.append(_Finder(offer))
    for name in offer["preloaded"]:
        _import(name)
    for package, parts in _LATE_PARTS.items():
        for name in parts if package in sys.modules else ():
            _import(name)
    _settle()
    gc.freeze()
    return _address_space() - before


def _import(name: str) -> None:
    try:
        import_module(name)
    except (Exception, SystemExit) as error:
        raise ImportError(f"the package {name} is installed, but importing it fails: {error!r}") from None


def _settle() -> None:
    modules: dict[str, Any] = sys.modules
    if numpy := modules.get("numpy"):
        numpy.ones((200, 200)) @ numpy.ones((200, 200))  # BLAS reserves its buffer at the first product
        surroundings.seed_too(numpy.random)
    if "matplotlib" in modules:
        modules["matplotlib"].use = lambda *args, **options: None  # any other back end would open a window
    if "subprocess" in modules:
        surroundings.quieten_subprocess(modules["subprocess"])
    if "tempfile" in modules:
        modules["tempfile"].tempdir = None  # each run has its own


def _address_space() -> int:
    """Confinement hides /proc, so this finds the lowest limit under which one more page can be had."""
    if sys.platform != "linux":
        return 0
    import mmap
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    low, high = 0, 1 << 40 if hard == resource.RLIM_INFINITY else hard
    while high - low > mmap.PAGESIZE:
        middle, fits = (low + high) // 2, False
        resource.setrlimit(resource.RLIMIT_AS, (middle, hard))
        try:
            mmap.mmap(-1, mmap.PAGESIZE).close()
            fits = True
        except (OSError, MemoryError):
            pass
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
        low, high = (low, middle) if fits else (middle, high)
    return high
