"""Compiles a program in C to WebAssembly. `backends/wasm/c_host.py` runs it."""
