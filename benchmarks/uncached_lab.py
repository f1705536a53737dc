"""The lab, made to forget every result that it shows. The data that it has loaded stays cached."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import app as lab
from ui import cache, server


class Forgetful(cache.Recent):
    def get(self, key: str, make: Callable[[], Any]) -> Any:
        result = super().get(key, make)
        if hasattr(type(result), "numbers") and type(result).__name__ != "Table":
            self.results.pop(key, None)
        return result


cache._SHARED.__class__ = Forgetful
vars(cache).update(Recent=Forgetful)


def main() -> None:
    lab.main()


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
