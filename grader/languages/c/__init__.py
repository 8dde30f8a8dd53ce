"""C: how its programs are read and explained. `runner/c/` builds and runs them."""
