"""What Python does when a script has reached its last line."""

import atexit
import gc
import sys
from typing import Any

from . import console


def other_threads() -> list[Any]:
    """Those that Python would wait for."""
    threading = sys.modules.get("threading")
    if threading is None or not hasattr(threading, "main_thread"):
        return []
    return [one for one in threading.enumerate() if not one.daemon and one is not threading.main_thread()]


def leave_as_python_does() -> None:
    """Waits for threads, calls what was given to `atexit`, and lets objects see their end."""
    getattr(sys.modules.get("threading"), "_shutdown", lambda: None)()
    atexit._run_exitfuncs()
    console.flush()
    sys.modules.pop("__main__", None)
    gc.collect()
