"""From the command to the first chart, with nothing compiled, against a warm start."""

import os
import tempfile
from collections.abc import Iterator
from time import perf_counter, sleep

from playwright.sync_api import Browser

from benchmarks.timing import Row
from tests.browser import chromium, new_page, serve
from ui import site


def start(browser: Browser, path: str, kernels: str, linger: float = 0) -> float:
    page, began = new_page(browser), perf_counter()
    with serve(env={**os.environ, "NUMBA_CACHE_DIR": kernels}) as url:
        page.goto(f"{url}/{path}")
        page.wait_for_selector(".player[data-frame]")
        seconds = perf_counter() - began
        sleep(linger)
    page.context.close()
    return seconds


def rows() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        start(browser, "optimization", f"{folder}/warm", linger=40)  # until all is compiled
        for path in filter(None, site.TITLES):
            warm, cold = (start(browser, path, f"{folder}/{name}") for name in ("warm", path))
            yield Row(f"`{path}`, nothing compiled", cold, "warm start", warm, 1 / 2)
