"""Small drawn or typed tables, as text short enough for a link: "x1,x2,y;0.5,1,a;2,-1,b".

The first row names the columns unless it starts with a number. The label comes last.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.limits import MOST_LINK_CHARACTERS
from engine.data.names import spell
from engine.data.roles import is_number
from engine.errors import LabError

MOST_POINTS = 500
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d\d?)?", re.ASCII)
_ESCAPES = {ord(c): f"%{ord(c):02X}" for c in "%,;"}


def write_points(frame: pd.DataFrame) -> str:
    rows = [
        ",".join("" if pd.isna(cell) else spell(cell).translate(_ESCAPES) for cell in row)
        for row in [frame.columns, *frame.head(MOST_POINTS + 1).itertuples(index=False)]
    ]
    text = ";".join(rows)
    if _NUMBER.match(text):  # a name such as 2020 must not pass for data
        text = f"%{ord(text[0]):02X}{text[1:]}"
    _check_length(text)
    return text


def read_points(text: str) -> pd.DataFrame:
    _check_length(text)
    rows = [row.split(",") for row in text.split(";") if row.strip()] or [["x1", "x2", "y"]]
    width = len(rows[0])
    if _NUMBER.fullmatch(rows[0][0].strip()):
        rows.insert(0, [*(f"x{j}" for j in range(1, width)), "y"])
    names, *body = ([unquote(cell).strip() for cell in row] for row in rows)
    if any(len(row) != width for row in body) or len(set(names) - {""}) < width:
        raise LabError("The points in this link are damaged. Draw or type them again.")
    return pd.DataFrame({name: _typed([row[j] for row in body]) for j, name in enumerate(names)})


def points_dataset(text: str, standardize: bool = False) -> Dataset:
    """Every column but the last is a feature, since someone took the trouble to enter it."""
    frame = read_points(text)
    *features, label = frame.columns
    if not features:
        raise LabError("Each row needs at least one feature before its label.")
    if frame[label].nunique() < 2:
        raise LabError("Draw or type points of at least two classes, under Upload or adjust.")
    return Dataset.from_frame(frame, label, features, standardize)


@dataclass(frozen=True, eq=False)
class Sketch:
    """Points on a canvas, which may still be too few to learn from."""

    frame: pd.DataFrame

    @classmethod
    def of(cls, text: str) -> "Sketch":
        frame = read_points(text)
        if frame.shape[1] != 3 or not all(is_number(frame[c]) for c in frame.columns[:2]):
            raise LabError("These rows are not two numbers and a label. Clear them to draw afresh.")
        return cls(frame)

    @property
    def labels(self) -> pd.Series:
        return self.frame.iloc[:, -1].map(spell)

    @property
    def classes(self) -> list[str]:
        return [spell(value) for value in sorted(self.frame.iloc[:, -1].dropna().unique())]

    @property
    def brushes(self) -> list[str]:
        """The classes so far, and enough new ones to leave a choice."""
        return sorted(
            [*self.classes, *_spare(self.classes)][: min(max(len(self.classes) + 1, 3), 10)]
        )

    def extent(self, name: str) -> tuple[float, float]:
        """From -3 to 3, or further if the points go further."""
        values = self.frame[name].dropna()
        low, high = float(min([-3, *values])), float(max([3, *values]))
        return low - 0.05 * (high - low) * (low < -3), high + 0.05 * (high - low) * (high > 3)

    def clicked(self, x: float, y: float, label: str) -> str:
        """The text of these points after a click."""
        spans = [float(np.ptp(self.extent(c))) for c in self.frame.columns[:2]]
        return write_points(_toggle(self.frame, (x, y), label, spans))


def _spare(classes: list[str]) -> list[str]:
    return [str(k) for k in range(len(classes) + 3) if str(k) not in classes]


def _toggle(
    frame: pd.DataFrame, point: Sequence[float], label: str, spans: Sequence[float]
) -> pd.DataFrame:
    """Remove the row under a click, or else add one. `spans` is the extent of each axis."""
    offsets = (frame.iloc[:, :-1].to_numpy(float) - np.asarray(point)) / np.asarray(spans)
    distances = np.nan_to_num(np.linalg.norm(offsets, axis=1), nan=np.inf)
    if len(frame) and distances.min() < 0.018:
        return frame.drop(index=frame.index[distances.argmin()])
    row = [*(_rounded(x, span) for x, span in zip(point, spans, strict=True)), label]
    return pd.DataFrame([*frame.to_numpy(object).tolist(), row], columns=frame.columns)


def can_edit(data: Dataset) -> bool:
    """Whether clicks can add and remove this set's points."""
    plain = list(data.roles.values()) in (["number"], ["number", "number"])
    return plain and data.weights is None and len(data.y) <= MOST_POINTS


def edited_points(data: Dataset, x: float, y: float, class_index: int) -> str:
    """The text of `data` after a click at (x, y), in the units of its X."""
    if not can_edit(data):
        raise LabError(f"Clicks edit sets of one or two numbers and up to {MOST_POINTS} rows.")
    encoding, frame = data.encoding, data.frame[data.features].reset_index(drop=True)
    point = np.array([x, y])[: frame.shape[1]] * encoding.scale + encoding.center
    spans = [float(1.16 * (frame[c].max() - frame[c].min())) or 2.0 for c in frame]
    for name, span in zip(data.features, spans, strict=True):
        if frame[name].map(spell).str.len().max() > 8:  # simulated digits would swell the link
            frame[name] = [_rounded(value, span / 10) for value in frame[name]]
    frame[data.label] = np.array(data.classes, object)[data.y]
    label = [*data.classes, _spare(data.classes)[0]][min(class_index, len(data.classes))]
    edited = _toggle(frame, point.tolist(), label, spans)
    if edited[data.label].nunique() < 2:
        raise LabError("That is the last point of its class, and two classes are needed.")
    return write_points(edited)


def _rounded(value: float, span: float) -> float:
    return round(float(value), 2 - int(np.floor(np.log10(span))))


def _typed(cells: list[str]) -> pd.Series:
    column = pd.Series([cell or None for cell in cells], dtype="str")
    numeric = all(_NUMBER.fullmatch(cell) for cell in cells if cell)
    codes = any(re.fullmatch(r"0\d+|\d{19,}", cell) for cell in cells)
    numbers = pd.to_numeric(column) if numeric and not codes else column
    return numbers if is_number(numbers) else column


def _check_length(text: str) -> None:
    if len(text) > MOST_LINK_CHARACTERS or text.count(";") > MOST_POINTS:
        raise LabError(
            f"A link holds up to {MOST_POINTS} rows and {MOST_LINK_CHARACTERS:,} characters. "
            "Upload or paste a larger table."
        )
