"""Modules that a program may import though they are not here: a notebook's own, and those that open a window."""

import os
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

WINDOW_MODULES = {"turtle", "tkinter", "pygame", "pgzrun", "pyglet", "customtkinter", "easygui"}
WINDOW_MODULES |= {"PySimpleGUI", "PyQt5", "PyQt6", "PySide6", "wx", "kivy"}


class NoWindowError(Exception):
    """Its message is the module's name."""


class Idle(ModuleType):
    """It has every attribute, and a call of it does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(self)(self.__name__)

    def __call__(self, *args: object, **options: object) -> Any:
        return self

    def __bool__(self) -> bool:
        return False  # so matplotlib finds that no IPython is running


class _Window(Idle):
    """Importing it costs nothing, since editors add such imports unasked. Using it is an error."""

    def __call__(self, *args: object, **options: object) -> Any:
        raise NoWindowError(self.__name__.partition(".")[0])

    __mro_entries__ = __call__


def _display(*values: object, **options: object) -> None:
    for value in values:
        if not isinstance(value, Idle):  # a picture or a sound
            print(value)


def _text(data: object = "", *args: object, **options: object) -> object:
    return data


def _upload(*args: object) -> dict[str, bytes]:
    """Returns the run's data files, as if the student had chosen them."""
    files = {}
    for name in sorted(os.listdir()):
        if os.path.isfile(name) and not name.endswith((".py", ".ipynb")):
            with open(name, "rb") as file:
                files[name] = file.read()
    return files


# What a notebook has without an import.
NOTEBOOK_NAMES: dict[str, Any] = {"display": _display, "get_ipython": Idle("IPython")}


def _notebook_module(name: str) -> ModuleType:
    module = Idle(name)
    last = name.rpartition(".")[2]
    if last == "display":
        vars(module).update(dict.fromkeys(("Markdown", "HTML", "Latex", "Math", "Pretty"), _text))
        vars(module).update(dict.fromkeys(("clear_output", "Image", "Audio"), Idle(name)), display=_display)
    elif last == "files":
        vars(module).update(upload=_upload)
    elif last == "colab":
        vars(module).update(files=_notebook_module("files"), drive=Idle(name))
    elif last == "IPython":
        vars(module).update(display=_notebook_module("display"), version_info=(9, 0, 0))
    return module


def stand_in_for(name: str, loader: Any) -> ModuleSpec | None:
    """Returns a spec whose `loader_state` is the module."""
    if name.partition(".")[0] in WINDOW_MODULES:
        module: ModuleType = _Window(name)
    elif name == "google" or is_of_a_notebook(name):
        module = _notebook_module(name)
    else:
        return None
    return ModuleSpec(name, loader, loader_state=module, is_package=True)


def is_of_a_notebook(module: str) -> bool:
    return f"{module}.".startswith(("IPython.", "google.colab."))
