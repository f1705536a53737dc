"""Thirty visitors at once, and everyone else beside one visitor's heaviest run."""

import asyncio
import re
from collections.abc import Iterator
from statistics import mean, median
from time import monotonic
from uuid import uuid4

import numpy as np

from benchmarks.timing import Row
from benchmarks.visitors import Visitor, serve_page
from tests.lab import VIEWS

VISITORS = 30
ORDINARY = "classifiers?view=train"
SPIRALS = "classifiers?view=train&data=spirals"
HEAVY = {
    "a large network": f"{SPIRALS}&data.n=20000&model=mlp&layers=3&units=32&epochs=1000",
    "a hard optimum": f"{SPIRALS}&data.n=100000&data.classes=5&model=softmax&degree=5&solver=auto",
    "learning curves": "generative-vs-discriminative?view=learning-curves&data=digits&splits=1000",
}


def anew(link: str) -> str:
    """The same view, as if a control had changed."""
    return f"{link}&turn={uuid4().hex}"


async def bursts(url: str, links: list[str]) -> list[float]:
    """For each link, the 95th percentile of the waits when every visitor asks for it at once."""
    visitors = [await Visitor.arrive(url) for _ in range(VISITORS)]
    percentiles = []
    for link in links:
        await visitors[0].open(link)
        highs, began = list[float](), monotonic()
        while len(highs) < 3 and monotonic() - began < 10:
            waits = await asyncio.gather(*(v.open(anew(link), True) for v in visitors))
            highs.append(float(np.percentile(waits, 95)))
        percentiles.append(median(highs))
    assert not any(visitor.errors for visitor in visitors)
    return percentiles


async def beside(url: str, heavy: str) -> tuple[float, float]:
    """The mean wait for an ordinary view: alone, and while `heavy` runs for up to ten seconds."""
    light, other = await Visitor.arrive(url), await Visitor.arrive(url)
    await light.open(ORDINARY)
    alone = [await light.open(anew(ORDINARY)) for _ in range(10)]
    running, waits = asyncio.create_task(other.open(heavy)), list[float]()
    while len(waits) < 50 and not running.done():
        await asyncio.sleep(0.2)
        waits.append(await light.open(anew(ORDINARY)))
    assert not other.errors, "the heavy run was refused"
    running.cancel()
    await other.socket.close()
    return mean(waits), mean(alone)


def rows(only: str = "") -> Iterator[Row]:
    views = [view for view in VIEWS if re.search(only, view)]
    with serve_page("trivial_page") as url:
        trivial = median(asyncio.run(bursts(url, ["?"] * 3)))
    with serve_page("uncached_lab") as url:
        for view, seconds in zip(views, asyncio.run(bursts(url, views)), strict=True):
            yield Row(f"`{view}`, {VISITORS} at once", seconds, "trivial page", trivial, 1 / 5)
        for name, heavy in HEAVY.items():
            busy, alone = asyncio.run(beside(url, heavy))
            yield Row(f"Train, beside {name}", busy, "alone", alone, 1 / 5)
