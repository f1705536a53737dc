"""What the lab is, and the way into each page."""

import streamlit as st

from ui import link, run

if __name__ == "__main__":
    run.begin("")
    link.follow([""])
    st.title("Likelihood Lab", anchor=False)
