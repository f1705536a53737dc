"""Colours, shapes and type shared by every figure."""

from typing import Any

# Okabe and Ito's colour-blind-safe set, extended from Tol's. Each reads on white and on black.
PALETTE = (
    "#2a85c7", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56b4e9", "#999933", "#8f7ad6", "#aa4499", "#8a8f98",
)  # fmt: skip
BLUE, ORANGE, GREEN, PINK, RED, SKY, OLIVE, VIOLET, PLUM, GREY = PALETTE
SYMBOLS = (
    "circle", "triangle-up", "square", "diamond", "x",
    "triangle-down", "star", "cross", "pentagon", "hourglass",
)  # fmt: skip

# The player swaps these two for the page's own text and background colours.
INK, PAPER = "#1f2933", "#fefefd"
FAINT = "rgba(128,136,148,0.2)"

AXIS: dict[str, Any] = {
    "gridcolor": FAINT,
    "linecolor": GREY,
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 3,
    "showline": True,
    "automargin": True,
    "exponentformat": "power",
}
LAYOUT: dict[str, Any] = {
    "font": {"family": "Source Sans, system-ui, sans-serif", "size": 14, "color": INK},
    "paper_bgcolor": PAPER,
    "plot_bgcolor": PAPER,
    "colorway": PALETTE,
    "margin": {"l": 56, "r": 12, "t": 30, "b": 48},
    "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
    "hovermode": "closest",
    "hoverlabel": {"namelength": -1},
    "dragmode": False,
}


def color(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def symbol(index: int) -> str:
    return SYMBOLS[(index + index // len(SYMBOLS)) % len(SYMBOLS)]


def translucent(hex_color: str, alpha: float) -> str:
    r, g, b = bytes.fromhex(hex_color[1:])
    return f"rgba({r},{g},{b},{alpha:.3g})"


def literal(text: object) -> str:
    """A user's text, such that Plotly reads no tag, template or TeX in it."""
    return str(text).translate(_ENTITIES)


_ENTITIES = {ord(c): f"&#{ord(c)};" for c in "&<>%$"}
