"""Serving one person, a room, and a class behind nginx. All traffic stays on loopback."""

import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import psutil

from engine import launcher
from tests.browser import ROOT, free_port, new_page, serve, settle, upload, visit, wait_for_port
from tests.conftest import need

LAUNCHER = [sys.executable, "-m", "engine.launcher"]


def listeners(url):
    port = int(url.rpartition(":")[2])
    return {
        link.laddr.ip
        for child in psutil.Process().children()
        for link in child.net_connections()
        if link.status == "LISTEN" and link.laddr.port == port
    }


def test_by_default_only_this_computer_is_served_or_asked(page, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for path in ("", "optimization", "probability-tables"):
        visit(page, f"{url}/{path}")
    assert len(asked) > 10
    assert not [address for address in asked if not address.startswith((url, "data:", "blob:"))]
    assert listeners(url) == {"127.0.0.1"}


def test_the_server_never_looks_up_its_own_address_outside(monkeypatch):
    from streamlit.web.server.server_util import is_url_from_allowed_origins

    import ui.server  # noqa: F401

    opened = []
    monkeypatch.setattr(socket, "socket", lambda *a, **k: opened.append(a))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: opened.append(a) or [])
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert not opened


def test_room_addresses_come_from_the_interfaces(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker0": "192.0.2.1",
        "wlan0": "198.51.100.7",
        "eth0": "192.0.2.9",
    }
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    stats = {name: SimpleNamespace(isup=name != "eth0") for name in cards}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    assert launcher.room_addresses() == ["198.51.100.7", "192.0.2.1"]


def test_room_flag_prints_the_address_and_shares_it(page, tmp_path):
    address, log = launcher.room_addresses()[0], tmp_path / "log"
    with log.open("w") as out, serve([*LAUNCHER, "--room"], cwd=ROOT, stdout=out) as url:
        shared = url.replace("127.0.0.1", address)
        visit(page, f"{url}/optimization?view=landscape&present=1")
        page.get_by_role("button", name="Share").click()
        page.get_by_alt_text("QR code").wait_for()
        page.get_by_text(f"{shared}/optimization?view=landscape&present=1").wait_for()
        assert listeners(url) <= {"0.0.0.0", "::"} and listeners(url)
    assert shared in log.read_text()


def test_documented_nginx_configuration_carries_uploads(browser, tmp_path):
    need(shutil.which("nginx"), "install nginx")
    table = tmp_path / "rows.csv"  # larger than nginx's and Starlette's in-memory defaults
    X = np.random.default_rng(0).normal(size=(30_000, 3))
    X[:, 2] = X[:, 2] > X[:, 0]
    np.savetxt(table, X, "%.15g", ",", header="height,width,label", comments="")
    with ExitStack() as stack:
        first, second = (stack.enter_context(serve()).removeprefix("http://") for _ in range(2))
        port = free_port()
        site = (ROOT / "docs/nginx.conf").read_text().replace("8080", f"127.0.0.1:{port}")
        site = site.replace("127.0.0.1:8601", first).replace("127.0.0.1:8602", second)
        folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http {"
            "log_format copies '$upstream_addr $request_method'; access_log log copies;"
            f"{''.join(f'{name}_temp_path tmp;' for name in folders)} {site} }}"
        )
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        stack.callback(nginx.wait)
        stack.callback(nginx.kill)
        wait_for_port(port, nginx)
        for _ in range(20):  # until each copy has taken an upload
            page = new_page(browser)
            visit(page, f"http://127.0.0.1:{port}/classifiers")
            upload(page, table)
            settle(page)
            assert "height" in page.locator(".player").first.text_content()
            page.context.close()
            if all(f"{copy} PUT" in (tmp_path / "log").read_text() for copy in (first, second)):
                return
    raise AssertionError("every visitor went to the same copy")
