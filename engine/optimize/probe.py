"""Look along rays from a point, to see how much further a function of few variables falls."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.optimize.objective import Objective

RADII = np.append(0, 2.0 ** np.arange(-44, 70, 0.5))


class Outlook(NamedTuple):
    drop: float  # the most that the function falls along a ray before it first rises
    endless: bool  # along some ray it falls as far as was looked


def look_around(objective: Objective, theta: Floats, heading: Floats) -> Outlook:
    """Probe along the axes, downhill, along the Hessian's own axes, and straight ahead."""
    g, H = np.nan_to_num(objective.gradient(theta)), objective.hessian(theta)
    own_axes = np.linalg.eigh(H)[1].T if np.isfinite(H).all() else np.eye(len(g))
    rays = np.vstack([np.eye(len(g)), own_axes, g, heading, np.sign(heading)])
    rays = rays[rays.any(axis=1)]
    rays = np.vstack([rays, -rays]) / np.tile(np.abs(rays).max(axis=1), 2)[:, None]
    points = theta + (1 + np.abs(theta).max()) * RADII[:, None] * rays[:, None]
    heights = objective.values(points.reshape(-1, len(g))).reshape(len(rays), -1)
    here = heights[0, 0]
    falls = -np.diff(np.maximum(heights, -1e300), axis=1)
    downhill = np.logical_and.accumulate(falls >= -1e-14 * abs(here), axis=1)
    drops = here - np.where(downhill, heights[:, 1:], here).min(axis=1)

    # A ray may level out by rounding, as e^x does. max(0, x) levels out with a bump.
    last_fall = falls[np.arange(len(rays)), -1 - (falls[:, ::-1] > 0).argmax(axis=1)]
    fades = (last_fall <= 1e-4 * np.maximum(drops, abs(here))) & (
        rays @ g < -1e-6 * np.abs(g).max()
    )
    plunges = (drops > 1e20 * (1 + abs(here))) & np.isneginf(heights).any(axis=1)
    endless = plunges | downhill[:, -1] & (fades | (falls[:, -1] > 1e-9 * abs(here)))
    return Outlook(float(drops.max()), bool(endless.any()))
