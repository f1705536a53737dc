"""The visitor's data as a plain table, with what they have said about it on other pages."""

from contextlib import suppress

import orjson
import pandas as pd

from engine.data.roles import propose_label, propose_threshold, propose_weight
from engine.probability.counting import split_at
from ui import controls, link
from ui.cache import compute
from ui.layout import more


def choose_label(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The label, and the frame with that column split in two if a threshold has been set."""
    label = link.get("data.label") or ""
    label = label if label in frame else compute(propose_label, frame)
    thresholds = propose_threshold(frame[label]) if link.get("data") == "upload" else None
    if thresholds:
        with more():
            chosen = link.get("data.threshold") is not None
            if controls.switch("Split the label at a threshold", "data.split", chosen):
                at = controls.number(
                    "Split the label at", "data.threshold", *thresholds, format="%g"
                )
                frame = compute(split_at, frame, label, at)
    return frame, label


def usual_weight(frame: pd.DataFrame) -> str | None:
    """The column that the visitor made the weight, or else the lab's guess."""
    with suppress(ValueError, AttributeError, StopIteration):
        roles = orjson.loads(link.get("data.roles") or "{}")
        return next(str(c) for c, role in roles.items() if role == "weight" and c in frame)
    return compute(propose_weight, frame)


def choose_weight(frame: pd.DataFrame, key: str) -> str | None:
    numeric = {str(name): str(name) for name in frame.select_dtypes("number")}
    usual = usual_weight(frame)
    return controls.menu("Weight", key, {"": "Each row counts once", **numeric}, usual) or None


def choose_smoothing(key: str, default: float) -> float:
    return controls.ladder("Added to every count", key, [0.0, 0.1, 0.5, 1.0, 5.0], default)
