"""Time the lab and its peers in turns, so that both meet the same machine."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import median
from time import perf_counter

import numpy as np


@dataclass(frozen=True)
class Row:
    work: str
    seconds: float
    peer: str
    peer_seconds: float
    goal: float  # times faster than the peer; 1/3 means "within 3x"

    def __str__(self) -> str:
        ratio = self.peer_seconds / self.seconds
        said = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x as long"
        goal = f"{self.goal:g}x faster" if self.goal >= 1 else f"within {1 / self.goal:g}x"
        times = f"{1e3 * self.seconds:,.2f} | {self.peer} | {1e3 * self.peer_seconds:,.2f}"
        return (
            f"| {self.work} | {times} | {said} | {goal}{'' if ratio >= self.goal else ', missed'} |"
        )


def fresh_rng() -> np.random.Generator:
    """A new seed every run, so that nothing is tuned to one input."""
    return np.random.default_rng(secrets.randbits(32))


def side_by_side(
    work: str, ours: Callable[[], object], peers: Mapping[str, Callable[[], object]], goal: float
) -> Row:
    """Median times after a warm-up, against the fastest peer, over three turns or more."""
    rivals = [ours, *peers.values()]
    for rival in rivals:
        rival()
    times: list[list[float]] = [[] for _ in rivals]
    while len(times[0]) < 3 or sum(map(sum, times)) < 1:
        for rival, seconds in zip(rivals, times, strict=True):
            began = perf_counter()
            rival()
            seconds.append(perf_counter() - began)
    mine, *theirs = map(median, times)
    best, peer = min(zip(theirs, peers, strict=True))
    return Row(work, mine, peer, best, goal)


def print_table(rows: Iterable[Row]) -> None:
    print("| Work | Lab, ms | Peer | Peer, ms | Ratio | Goal |\n|---|--:|---|--:|---|---|")
    for row in rows:
        print(row, flush=True)
