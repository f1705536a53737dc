"""Likelihood Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from engine.errors import LabError
from ui import run, server, shell, site
from ui.layout import warn
from ui.turns import in_turn

ICON, STYLE = (
    (Path(__file__).parent / "ui" / name).read_text("utf-8") for name in ("icon.svg", "page.css")
)


@in_turn()
def main() -> None:
    st.set_page_config("Likelihood Lab", ICON, layout="wide")
    st.html(f"<style>{STYLE}</style>")
    pages = [
        st.Page(site.script(path), title=title, url_path=path, default=not path)
        for path, title in site.TITLES.items()
    ]
    try:
        st.navigation(pages, position="top").run()
    except LabError as error:
        with run.current().places.get("stage") or st.container():
            warn(error)
    shell.close_view()


def apologise(_error: Exception) -> bool:
    """Any other exception is the lab's fault. Its traceback goes to the server's log only."""
    st.error("The lab could not finish this view. Your settings and data are kept: try a change.")
    return True


app = st.App(main, routes=server.routes(), lifespan=server.lifespan, on_script_error=apologise)

if __name__ == "__main__":
    main()
