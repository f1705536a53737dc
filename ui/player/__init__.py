"""The component that shows every chart, and plays it in the browser if it moves."""

from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import streamlit as st

from engine.figures.chart import Chart
from engine.figures.style import INK, PAPER
from ui import run, site

HTML, CSS, JS = (
    (Path(__file__).parent / f"player.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
)
_VERSION = version("plotly")


def plotly_path() -> str:
    return f"{site.base_path()}/lab/plotly-{_VERSION}.min.js"


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def show(
    chart: Chart,
    *,
    on_click: Callable[[float, float], None] | None = None,
    height: int | None = None,
    autoplay: bool = True,
    seconds: float = 4.0,
) -> None:
    """Draw a chart, filling the first screen unless `height` (in pixels) is given.

    `on_click(x, y)` hears clicks on the first panel, in data coordinates, before the next rerun.
    An animation lasts about `seconds`. Without `autoplay` it waits on its first frame.
    """
    now = run.current()
    key = f"player-{len(now.charts)}"
    now.charts.append(chart)

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")):
            on_click(float(point["x"]), float(point["y"]))

    # Registering is cheap, and each server or test runtime has a registry of its own.
    player = st.components.v2.component("player", html=HTML, css=CSS, js=JS, isolate_styles=False)
    options = {
        "chart": chart.to_json(),
        "ink": INK,
        "paper": PAPER,
        "height": height,
        "autoplay": autoplay and not now.asking,
        "seconds": seconds,
    }
    now.players.append(options)
    live = {"plotly": plotly_path(), "clickable": on_click is not None}
    player(key=key, data=options | live, on_click_change=clicked)
