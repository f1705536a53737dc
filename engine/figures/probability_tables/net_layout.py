"""Where a net's variables and arrows go: in layers, so that every arrow points the same way.

Coordinates are pixels from the top left corner, at the size that the picture is expected to have.
Of a net that does not fit, the variables nearest to a chosen few are kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from engine.probability.network import BayesNet

TITLE, ROW, FOOT = 23, 19, 3  # the heights of a card's parts
MOST_ROWS = 6
BEND = 8  # the room that a passing arrow takes in a layer

Point = tuple[float, float]
Arrow = tuple[str, str]
_Stop = str | tuple[str, str, int]  # a variable, or where an arrow passes a layer


class Box(NamedTuple):
    x: float  # of the centre
    y: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Layout:
    net: BayesNet
    size: Point
    boxes: dict[str, Box]
    routes: dict[Arrow, list[Point]]
    zoom: float  # small nets get larger cards

    def rows(self, v: str) -> list[Box]:
        """A card's bars, one for each of its first states."""
        x, y, width, height = self.boxes[v]
        top, step = y - height / 2 + TITLE * self.zoom, ROW * self.zoom
        count = min(len(self.net.states[v]), MOST_ROWS)
        return [Box(x, top + (i + 0.5) * step, width - 8, step - 2) for i in range(count)]

    def hit(self, x: float, y: float) -> tuple[str | None, int | None]:
        """The variable under a click, and the bar under it."""
        for v, box in self.boxes.items():
            if abs(x - box.x) <= box.width / 2 and abs(y - box.y) <= box.height / 2:
                rows = enumerate(self.rows(v))
                return v, next((i for i, r in rows if abs(y - r.y) <= r.height / 2 + 1), None)
        return None, None

    def undrawn(self, v: str) -> int:
        """How many of v's arrows lead to variables that are not drawn."""
        return sum(u not in self.boxes for u in (*self.net.parents[v], *self.net.children[v]))


def arrange(
    net: BayesNet, around: Sequence[str], size: Point, bars: bool = False, most: int = 24
) -> Layout:
    """As much of the net as fits, nearest to `around`. With `bars`, each state gets a row."""
    near = _nearest(net, around, most)
    heights = {v: TITLE + FOOT + bars * ROW * min(len(net.states[v]), MOST_ROWS) for v in near}
    widths = (108.0, 250.0) if bars else (76.0, 200.0)
    while True:
        layers, chains = _layers(net, set(near))
        for downwards in (True, False):
            if fit := _fit(layers, heights, widths, size, downwards):
                return _place(net, layers, chains, heights, size, downwards, *fit)
        near.pop()


def arrange_tall(net: BayesNet, around: Sequence[str], width: float) -> Layout:
    """Cards with bars, in a picture that is as tall as they need, within reason."""
    for height in (500, 700, 950, 1250, 1600):
        layout = arrange(net, around, (width, height), bars=True, most=48)
        if len(layout.boxes) == min(len(net), 48):
            break
    return layout


def _nearest(net: BayesNet, around: Sequence[str], most: int) -> list[str]:
    found = list(dict.fromkeys(around or net.order[:1]))
    for v in found:
        if len(found) >= most:
            break
        found += [u for u in (*net.parents[v], *net.children[v]) if u not in found[:most]]
    apart = [v for v in net if v not in found] if len(net) <= most else []
    return [*found, *apart][:most]


def _layers(net: BayesNet, shown: set[str]) -> tuple[list[list[_Stop]], dict[Arrow, list[_Stop]]]:
    order, depth = [v for v in net.order if v in shown], dict[str, int]()
    for v in order:
        depth[v] = max((depth[u] + 1 for u in net.parents[v] if u in shown), default=0)
    for v in reversed(order):  # move down to the children where that shortens the arrows
        below = [depth[u] for u in net.children[v] if u in shown]
        if len(below) > len(shown.intersection(net.parents[v])):
            depth[v] = min(below) - 1
    layers: list[list[_Stop]] = [[] for _ in range(max(depth.values()) + 1)]
    chains: dict[Arrow, list[_Stop]] = {}
    for v in (v for v in net if v in shown):
        layers[depth[v]].append(v)
        for u in (u for u in net.parents[v] if u in shown):
            chains[u, v] = [u, *((u, v, d) for d in range(depth[u] + 1, depth[v])), v]
            for d in range(depth[u] + 1, depth[v]):
                layers[d].append((u, v, d))
    return layers, chains


def _fit(
    layers: list[list[_Stop]], heights: dict[str, int], widths: Point, size: Point, downwards: bool
) -> Point | None:
    """The cards' width and zoom, if the layers fit when stacked this way."""
    cards = [[heights[v] for v in layer if isinstance(v, str)] for layer in layers]
    bends = [BEND * (len(layer) - len(own)) for layer, own in zip(layers, cards, strict=True)]
    if downwards:
        width = min((size[0] - b) / len(c) - 14 for c, b in zip(cards, bends, strict=True) if c)
        tall = sum(max(own, default=0) for own in cards)
        if size[1] < tall + 24 * (len(layers) - 1):
            return None
        zoom = (size[1] - 46 * (len(layers) - 1)) / tall
    else:
        width = (size[0] + 34) / len(layers) - 34
        room = ((size[1] - b - 8 * len(c)) / sum(c) for c, b in zip(cards, bends, strict=True) if c)
        if (zoom := min(room)) < 1:
            return None
        width = max(0.8 * width, min(width, 1.2 * widths[0]))
    if width < widths[0]:
        return None
    return min(width, widths[1]), max(min(zoom, 1.35, width / widths[0] / 1.25), 1.0)


def _place(
    net: BayesNet, layers: list[list[_Stop]], chains: dict[Arrow, list[_Stop]],
    heights: dict[str, int], size: Point, downwards: bool, width: float, zoom: float,
) -> Layout:  # fmt: skip
    """Work in (across, along) the layers, and turn that into (x, y) at the end."""

    def turn(a: float, b: float) -> Point:
        return (a, b) if downwards else (b, a)

    extent = {
        stop: turn(width, heights[stop] * zoom) if isinstance(stop, str) else (0.0, 0.0)
        for layer in layers
        for stop in layer
    }
    room, length = turn(*size)
    across = _spread(layers, chains, {stop: e[0] for stop, e in extent.items()}, room)
    bands = [max(extent[stop][1] for stop in layer) for layer in layers]
    gap = min((length - sum(bands)) / max(len(layers) - 1, 1), 110)
    start = (length - sum(bands) - gap * (len(layers) - 1)) / 2
    along, band = {}, {}
    for layer, thickness in zip(layers, bands, strict=True):
        for stop in layer:
            along[stop], band[stop] = start + thickness / 2, thickness
        start += thickness + gap

    def port(stop: _Stop, towards: _Stop, side: int) -> list[Point]:
        """Where an arrow meets a card, and where it leaves that card's layer."""
        reach, lean = 0.38 * extent[stop][0], 0.3 * (across[towards] - across[stop])
        at = across[stop] + max(-reach, min(lean, reach))
        own = extent[stop][1]
        depths = [own, band[stop]] if band[stop] - own > 30 or not own else [own]
        return [turn(at, along[stop] + side * depth / 2) for depth in depths]

    routes = {
        arrow: [p for a, b in pairwise(chain) for p in port(a, b, 1) + port(b, a, -1)[::-1]]
        for arrow, chain in chains.items()
    }
    boxes = {v: Box(*turn(across[v], along[v]), *turn(*extent[v])) for v in net if v in extent}
    return Layout(net, size, boxes, routes, zoom)


def _spread(
    layers: list[list[_Stop]],
    chains: dict[Arrow, list[_Stop]],
    thick: dict[_Stop, float],
    room: float,
) -> dict[_Stop, float]:
    """Sweep down and up, moving each stop towards its neighbours. Keep the tidiest sweep."""
    links = [pair for chain in chains.values() for pair in pairwise(chain)]
    neighbours = {
        s: ([a for a, b in links if b == s], [b for a, b in links if a == s]) for s in thick
    }
    between = [[(a, b) for a, b in links if a in layer] for layer in layers]
    at = {s: room * (i + 0.5) / len(layer) for layer in layers for i, s in enumerate(layer)}
    tried = []
    for sweep in range(8):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            pulls = {
                s: neighbours[s][sweep % 2] if sweep < 4 else [*neighbours[s][0], *neighbours[s][1]]
                for s in layer
            }
            wanted = {s: fmean(at[n] for n in pulls[s] or [s]) for s in layer}
            at |= _apart(wanted, thick, room)
        pairs = (pair for own in between for pair in combinations(own, 2))
        crossings = sum((at[a] - at[c]) * (at[b] - at[d]) < 0 for (a, b), (c, d) in pairs)
        tried.append((crossings, sum((at[a] - at[b]) ** 2 for a, b in links), dict(at)))
    at = min(tried, key=lambda attempt: attempt[:2])[2]
    low, high = (
        ends(at[s] + side * thick[s] / 2 for s in at) for ends, side in ((min, -1), (max, 1))
    )
    return {s: x + (room - low - high) / 2 for s, x in at.items()}


def _apart(
    wanted: dict[_Stop, float], thick: dict[_Stop, float], room: float
) -> dict[_Stop, float]:
    """Positions close to those wanted, in the same order, with no overlap."""
    stops = sorted(wanted, key=wanted.__getitem__)
    gap = min((room - sum(thick[s] for s in stops)) / len(stops), 0.05 * room)
    ends = np.cumsum([thick[s] + gap for s in stops])
    packed = ends - [(thick[s] + gap) / 2 for s in stops]
    shift = isotonic_regression([wanted[s] for s in stops] - packed).x.clip(
        0, max(room - ends[-1], 0)
    )
    return dict(zip(stops, (packed + shift).tolist(), strict=True))
