"""Visitors without browsers: each holds a websocket to a server on loopback, as a browser does."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from urllib.parse import urlencode

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.browser import ROOT, STREAMLIT, serve
from tests.lab import last_run, open_link


@contextmanager
def serve_trivial() -> Iterator[str]:
    command = [*STREAMLIT[:-1], str(ROOT / "benchmarks" / "trivial_page.py")]
    with serve(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(ROOT)}) as url:
        yield url


class Visitor:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.errors = socket, 0

    @classmethod
    async def arrive(cls, url: str) -> "Visitor":
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        return cls(
            await connect(address, max_size=None, proxy=None, open_timeout=60, ping_interval=None)
        )

    async def open(self, link: str, first_chart: bool = False) -> float:
        """Seconds until the page has finished, or has sent its first chart."""
        request, began, drawn = BackMsg(), perf_counter(), None
        request.rerun_script.page_name, _, request.rerun_script.query_string = link.partition("?")
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(False), 300))
            element = message.delta.new_element.WhichOneof("type")
            self.errors += element == "exception"
            if first_chart and not drawn and element == "bidi_component":
                drawn = perf_counter()
            finished = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            if message.WhichOneof("type") == "script_finished" and finished:
                return (drawn or perf_counter()) - began


class Variations:
    """Links to one view that no cache has seen: its seeds, or else its numbers, are drawn afresh."""

    def __init__(self, view: str) -> None:
        self.view, self.controls = view, last_run(open_link(view)).controls

    def fresh(self, rng: np.random.Generator) -> str:
        keys = [key for key in self.controls if key.endswith("seed")]
        if keys:
            return f"{self.view}&{urlencode({key: rng.integers(10**6) for key in keys})}"
        changes = {}
        for key, control in self.controls.items():
            if "." in control.value and control.value.strip("-").replace(".", "").isdigit():
                changes[key] = (float(control.value) or 0.1) * rng.uniform(0.8, 1)
        return f"{self.view}&{urlencode(changes or TYPED.get(self.view, {}))}".replace(
            "NNN", str(rng.integers(1, 10**6))
        )


TYPED: dict[str, dict[str, str]] = {}
