"""The least that a Streamlit page can do, under the lab's own server set-up."""

import streamlit as st

from ui import server


def main() -> None:
    st.subheader("Trivial")
    number = st.slider("Number", 0, 1000)
    st.container(key="trivial").text(number)


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
