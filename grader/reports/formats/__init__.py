"""Documents for other programs. Each module is one, and `check --format` prints it under that name.

It has `render(results)`, which gives a string or the pieces of one. If it has a `FILE`, `grade` writes it there.
"""
