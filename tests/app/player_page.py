"""A page with one known chart, for testing the player alone."""

import numpy as np
import streamlit as st

from engine.figures.chart import Chart, Panel, axis
from engine.figures.style import literal
from engine.figures.traces import trail
from ui import run, server
from ui.player import show

NAME = "<b>x</b> $a_b$ %{x} &amp; </script>"


def chart():
    y = np.r_[np.arange(37.0), 1e300, np.inf, np.nan]  # it diverges
    traces = trail(np.arange(40), y, np.arange(40), literal(NAME))
    panel = Panel("Test", axis("x", (0, 40)), axis("y", (0, 100)), traces)
    return Chart(panel, captions=[f"step {k}" for k in range(40)], showlegend=True)


def main():
    run.begin("")
    st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    st.subheader("Player")
    show(
        chart(), on_click=lambda x, y: st.session_state.update(click=f"{x:.0f} {y:.0f}"), seconds=4
    )
    st.text(f"runs {st.session_state['runs']}, click {st.session_state.get('click')}")


app = st.App(main, routes=server.routes())
