"""Python's garbage collector, set for a process that has finished importing."""

import gc


def collect_seldom() -> None:
    """What exists by now is never garbage. Scanning it takes time, and copies a forked worker's pages."""
    gc.freeze()
    gc.set_threshold(20_000)
