"""Start the lab on a free loopback port and drive it in Chromium.

To look:  python -m tests.browser OUT_FOLDER "optimization?view=race" ... [--dark] [--phone]
"""

import argparse
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parent.parent
CHROMIUM = os.environ.get("LAB_CHROMIUM") or shutil.which("chromium")
STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for_port(port: int, server: subprocess.Popen[Any]) -> None:
    for _ in range(2400):
        assert server.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)


@contextmanager
def serve(command: Sequence[str] = STREAMLIT, **options: Any) -> Iterator[str]:
    """Yield the URL of a fresh server that has had no request yet."""
    port = free_port()
    flags = ["--server.port", str(port), "--server.headless", "true"]
    options.setdefault("stdout", subprocess.DEVNULL)
    server = subprocess.Popen([*command, *flags], **options)
    try:
        wait_for_port(port, server)
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(psutil.NoSuchProcess):
            for compiler in psutil.Process(server.pid).children(recursive=True):
                compiler.kill()
        server.kill()
        server.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def new_page(browser: Browser, width: int = 1280, height: int = 720, **options: Any) -> Page:
    """A new visitor. Motion is reduced unless asked for, so animations rest on their last frame."""
    options.setdefault("reduced_motion", "reduce")
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(90_000)
    return page


def settle(page: Page) -> None:
    """Wait until the script has finished and every visible chart is drawn."""
    for _ in range(2):
        page.wait_for_timeout(250)
        page.wait_for_function(
            """() => document.querySelector('[data-test-script-state=notRunning] :is(h1, h3)')
                && !document.querySelector('[data-testid=stSkeleton]')
                && [...document.querySelectorAll('.player')].every((p) => p.dataset.frame)"""
        )


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def upload(page: Page, path: str | Path) -> None:
    """Upload a table through the data picker."""
    page.get_by_role("button", name=re.compile("Upload")).first.click()
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_url(re.compile("data=upload"))
    settle(page)
    page.keyboard.press("Escape")


def main() -> None:
    parser = argparse.ArgumentParser(description="Save a screenshot of each link.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("links", nargs="+")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--phone", action="store_true")
    parser.add_argument("--upload", type=Path, help="a table to upload on each view")
    args = parser.parse_args()
    size = (390, 1500) if args.phone else (1280, 720)
    with serve() as url, chromium() as browser:
        page = new_page(browser, *size, color_scheme="dark" if args.dark else "light")
        page.on("pageerror", lambda error: print("page error:", error))
        for link in args.links:
            visit(page, f"{url}/{link}")
            if args.upload:
                upload(page, args.upload)
            path = args.folder / (re.sub(r"\W+", "-", link or "home")[:100] + ".png")
            page.screenshot(path=path)
            print(path)


if __name__ == "__main__":
    main()
