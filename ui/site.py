"""The lab's pages, by URL path in teaching order, and where they are served."""

from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st

TITLES = {
    "": "Home",
    "optimization": "Optimization",
    "classifiers": "Classifiers",
    "probability-tables": "Probability Tables",
    "maximum-likelihood": "Maximum Likelihood",
    "generative-vs-discriminative": "Generative vs Discriminative",
}


def script(path: str) -> Path:
    return Path(__file__).parent.parent / "pages" / f"{path.replace('-', '_') or 'home'}.py"


def views(path: str) -> dict[str, Any]:
    """A page's views, by id."""
    return dict(getattr(import_module(f"pages.{script(path).stem}"), "VIEWS", {}))


def base_path() -> str:
    """Empty, or the "/prefix" that the server was told to answer under."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def address() -> str:
    """Where this server says that it can be reached."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host, port = st.get_option("browser.serverAddress"), st.get_option("server.port")
    return f"{scheme}://{host}:{port}{base_path()}"
