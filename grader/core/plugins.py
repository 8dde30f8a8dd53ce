"""Folders in which adding a module adds a format or a platform."""

import pkgutil
from importlib import import_module
from types import ModuleType


def plugin_names(*packages: str) -> dict[str, str]:
    """Each module's own name, and the name to import it by. None is imported."""
    names = {}
    for package in packages:
        for found in pkgutil.iter_modules(import_module(package).__path__):
            if not found.name.startswith("_"):
                names[found.name] = f"{package}.{found.name}"
    return dict(sorted(names.items()))


def plugins(package: str) -> list[ModuleType]:
    return [import_module(name) for name in plugin_names(package).values()]
