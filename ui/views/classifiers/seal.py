"""The seal on the test rows, and this visit's record of looks and rounds.

The seal opens for one model. Any change to that model closes it, so each look is asked for.
"""

from typing import Any, cast

import streamlit as st

from ui import link, run


def fingerprint(result: object) -> str:
    """Names a result of `compute` by all that went into it."""
    return next(call.key for call, made in run.current().calls if made is result)


def record(name: str, data: object) -> dict[str, Any]:
    """Notes that last as long as the visit, for one data set however it is split."""
    books = st.session_state.setdefault(f"build.{name}", {})
    return cast(dict[str, Any], books.setdefault(fingerprint(data), {}))


def is_open(model: str) -> bool:
    opened_for = st.session_state.pop("build.opened", model)
    if link.get("unseal") == "1" and opened_for == model:
        st.session_state["build.opened"] = model
        return True
    if link.get("unseal"):
        link.put("unseal", None)
    return False


def offer() -> None:
    st.button(
        "Unseal the test rows",
        type="primary",
        icon=":material/lock_open:",
        on_click=link.put,
        args=("unseal", "1"),
    )
