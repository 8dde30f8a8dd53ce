"""The sandbox for any system: CPython, compiled to WebAssembly. Its modules are no part of a kit."""
