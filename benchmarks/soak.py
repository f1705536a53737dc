"""A hundred visitors on loopback for ten minutes. It stops by itself: python -m benchmarks.soak"""

import argparse
import asyncio
from time import monotonic

import numpy as np
import psutil

from benchmarks.timing import fresh_rng
from benchmarks.visitors import Visitor
from tests.browser import serve
from tests.lab import VIEWS

THINKING = 10.0  # mean seconds between one visitor's changes


async def browse(url: str, until: float, waits: list[float]) -> int:
    """Open views with seeds that no cache has seen, and count the errors."""
    rng, visitor = fresh_rng(), await Visitor.arrive(url)
    while (pause := rng.exponential(THINKING)) < until - monotonic():
        await asyncio.sleep(pause)
        seeds = "&".join(
            f"{key}={rng.integers(10**6)}" for key in ("seed", "data.seed", "sample.seed")
        )
        waits.append(await visitor.open(f"{rng.choice(VIEWS)}&{seeds}", first_chart=True))
    await asyncio.sleep(until - monotonic())
    return visitor.errors


async def soak(url: str, visitors: int, minutes: int) -> None:
    server = psutil.Process().children()[0]
    until, waits = monotonic() + 60 * minutes, list[float]()
    crowd = asyncio.gather(*(browse(url, until, waits) for _ in range(visitors)))
    for minute in range(1, minutes + 1):
        await asyncio.sleep(60)
        print(f"minute {minute}: {server.memory_info().rss / 1e6:.0f} MB", flush=True)
    errors, (middle, high) = sum(await crowd), np.percentile(waits, [50, 95])
    print(f"{len(waits):,} views, {errors} errors, median {middle:.3f} s, p95 {high:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10, choices=range(1, 31), metavar="1..30")
    with serve() as address:
        asyncio.run(soak(address, 100, parser.parse_args().minutes))
