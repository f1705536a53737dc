"""The least that a Streamlit page can do, under the lab's own server set-up."""

import streamlit as st

from ui import server


def main() -> None:
    st.subheader("Trivial")
    st.text(st.slider("Number", 0, 1000))


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
