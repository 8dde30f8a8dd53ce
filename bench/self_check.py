"""Times the kit's page in Chromium, from disk and offline: its loading, and a check of each `nim` example."""

from __future__ import annotations

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.self_check import PYODIDE, SelfCheck, build_page
from tests.programs import EXAMPLES


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = build_page(Path(folder, "kit.html"), "--runtime", PYODIDE)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        started = time.perf_counter()
        check = SelfCheck(page, file.as_uri())
        loading, times = time.perf_counter() - started, []
        for example in sorted(file for file in (EXAMPLES / "nim").rglob("*.py") if file.stat().st_size):
            check.open(example)
            started = time.perf_counter()
            assert check.check()
            times.append(time.perf_counter() - started)
        size = file.stat().st_size / 10**6
    print(f"A page of {size:.1f} MB loads in {loading:.1f} s.")
    print(f"A check takes {median(times):.1f} s, and at most {max(times):.1f}.")


if __name__ == "__main__":
    main()
