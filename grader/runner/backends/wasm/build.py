"""The steps that build the sandbox. Each runs in a process of its own, and downloads nothing."""

from __future__ import annotations

import os
import shutil
from importlib import import_module
from pathlib import Path

import wasmtime
from wasmtime.component import Component

from .host import Host
from .messages import COMPILED, EMPTY_FOLDER, LIBRARY_FOLDER, VERSION
from .serving import new_config, on_a_large_stack

# All that a child can ask of its host, besides WASI, and what the host can ask of it.
_INTERFACE = """
package grader:sandbox;
world child {
    import receive: func() -> string;
    import send: func(output: string);
    import cpu-seconds: func() -> f64;
    export live: func();
    export compile-library: func();
}
"""

# componentize-py imports this in its own Python, where the work folder is /0, and keeps the memory that results.
# The standard library is there only then, so a copy is taken for the modules that programs import later.
_APPLICATION = """
import os, sys
import wit_world
from _runner.child import in_wasm

def copy(source, target, left_out=()):
    os.makedirs(target, exist_ok=True)
    for name in set(os.listdir(source)) - {"__pycache__", *left_out}:
        if os.path.isdir(f"{source}/{name}"):
            copy(f"{source}/{name}", f"{target}/{name}")
        elif name.endswith((".py", "METADATA")):
            with open(f"{source}/{name}", "rb") as old, open(f"{target}/{name}", "wb") as new:
                new.write(old.read())

copy("/0/packages", "/python/site-packages")
copy("/python", "/0/%(library)s", "ensurepip idlelib pydoc_data tkinter turtledemo venv".split())
with open("/0/%(version)s", "w") as file:
    file.write(sys.version.split()[0])
sys.path.append("/python/site-packages")
in_wasm.prepare(wit_world.receive, wit_world.send, wit_world.cpu_seconds, %(packages)r)
import componentize_py_async_support.futures, componentize_py_async_support.streams  # it would do so later
in_wasm.settle()

class WitWorld(wit_world.WitWorld):
    def live(self):
        in_wasm.live()

    def compile_library(self):
        import compileall, py_compile, re
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        preloaded = re.compile("site-packages")
        compileall.compile_dir("/python", force=True, quiet=2, rx=preloaded, invalidation_mode=unchecked)
"""

# Python draws its hash seed before any Python code runs, and the order of a set must be the same in every build.
# componentize-py gives no way to set a variable, but it links any extension module, whose constructor runs first.
_FIXED_HASH_SEED = r"""
(module
    (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
    (import "env" "memory" (memory 0))
    (import "env" "__memory_base" (global $text i32))
    (import "env" "putenv" (func $putenv (param i32) (result i32)))
    (data (global.get $text) "PYTHONHASHSEED=0\00")
    (func (export "__wasm_call_ctors") (drop (call $putenv (global.get $text)))))
"""


def main(step: str, folder: str, work: str, *packages: str) -> None:
    if step == "snapshot":
        _take_snapshot(Path(work), list(packages))
        shutil.move(Path(work, LIBRARY_FOLDER), folder)
        Path(folder, EMPTY_FOLDER).mkdir()
    elif step == "compile":
        component = Component(wasmtime.Engine(new_config()), Path(work, "python.wasm").read_bytes())
        Path(folder, COMPILED).write_bytes(component.serialize())
    else:
        _compile_library(folder)


def _take_snapshot(work: Path, packages: list[str]) -> None:
    names = {"library": LIBRARY_FOLDER, "version": VERSION, "packages": packages}
    (work / "application.py").write_text(_APPLICATION % names)
    (work / "child.wit").write_text(_INTERFACE)
    (work / "hash_seed.abi3.so").write_bytes(wasmtime.wat2wasm(_FIXED_HASH_SEED))
    import_module("componentize_py").componentize(
        wit_path=[work / "child.wit"],
        worlds=["child"],
        python_path=[str(work)],
        app_name="application",
        output_path=work / "python.wasm",
        # The rest have no defaults.
        features=[],
        all_features=False,
        world_module=None,
        module_worlds=[],
        stub_wasi=False,
        import_interface_names=[],
        export_interface_names=[],
        full_names=False,
        intersect_world=None,
    )


def _compile_library(folder: str) -> None:
    def compile_and_exit() -> None:
        Host(folder).compile_library()
        os._exit(0)

    on_a_large_stack(compile_and_exit).join()
    raise SystemExit(1)  # the thread has printed its error
