"""Visitors without browsers: each holds a websocket to a server on loopback, as a browser does."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.browser import ROOT, STREAMLIT, serve


@contextmanager
def serve_page(name: str) -> Iterator[str]:
    """Serve one of this folder's Streamlit scripts with the lab's configuration."""
    command = [*STREAMLIT[:-1], str(ROOT / "benchmarks" / f"{name}.py")]
    with serve(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(ROOT)}) as url:
        server = psutil.Process().children()[-1]
        while server.cpu_percent(1) > 10 or server.children():  # until it has warmed up
            pass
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
            failed = message.delta.new_element.alert.format in (Alert.ERROR, Alert.WARNING)
            self.errors += failed or element == "exception"
            if first_chart and not drawn and element == "bidi_component":
                drawn = perf_counter()
            finished = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            if message.WhichOneof("type") == "script_finished" and finished:
                return (drawn or perf_counter()) - began
