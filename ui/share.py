"""The Share menu: this view's link with its QR code, and its downloads."""

from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from ui import export, link, run, site
from ui.downloads import download, download_csv

LOCAL = ("localhost", "127.0.0.1", "::1")
LONGEST_QR = 1200  # characters; a denser code cannot be scanned from a screen


def current_link() -> str:
    """The link as others must type it: under `--room`, not the lecturer's own "localhost"."""
    seen = urlsplit(st.context.url or site.address())
    root = f"{seen.scheme}://{seen.netloc}{site.base_path()}"
    if seen.hostname in LOCAL and urlsplit(site.address()).hostname not in LOCAL:
        root = site.address()
    return f"{root}/{run.current().page}?{urlencode(link.settings())}".rstrip("?")


def share_menu() -> None:
    now = run.current()
    if not st.session_state["share"]:  # the menu is closed
        return
    with now.places["share"]:
        name = f"{now.page}-{now.view}"
        with st.container(horizontal=True):
            if now.charts:
                download("Offline page", f"{name}.html", lambda: export.offline_page(now))
            if found := export.outcome(now):
                call, result = found
                download_csv("Numbers", f"{name}.csv", result.numbers)
                download("Script", f"{name.replace('-', '_')}.py", lambda: export.script(now, call))
        if any(call.private for call, _ in now.calls):
            st.warning("A link cannot carry your upload. Send the file along with it.")
        _link(current_link())


def _link(url: str) -> None:
    if len(url) <= LONGEST_QR:
        code = segno.make_qr(url, error="L").png_data_uri(scale=8, border=3)
        st.html(f'<img src="{code}" alt="QR code of this link" class="qr">')
    else:
        st.caption("This link is too long for a QR code.")
    st.code(url, language=None, wrap_lines=len(url) < 200)
    if urlsplit(url).hostname in LOCAL:
        st.caption("This address works on this computer only. For a class: `likelihood-lab --room`")
