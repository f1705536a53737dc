"""The data sets that come with the lab."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.truth import Truth


def gaussians(n: int = 300, noise: float = 1.0, classes: int = 2, seed: int = 0) -> Dataset:
    angles = 2 * np.pi * np.arange(classes) / classes + np.pi / 4
    means = -0.6 * classes * np.column_stack([np.cos(angles), np.sin(angles)])
    spreads = np.tile(noise**2 * np.eye(2), (classes, 1, 1))
    truth = Truth(np.full(classes, 1 / classes), means, spreads)
    X, y = truth.sample(n, np.random.default_rng(seed))
    frame = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "y": y})
    return replace(Dataset.from_frame(frame, "y", standardize=False), truth=truth)


def eight_rows() -> Dataset:
    frame = pd.DataFrame({"x": [0, 0, 0, 0, 1, 1, 1, 1], "y": [1, 0, 0, 0, 1, 1, 1, 0]})
    return Dataset.from_frame(frame, "y", standardize=False)


DATASETS: dict[str, Callable[..., Dataset]] = {"gaussians": gaussians, "eight-rows": eight_rows}


def load_dataset(name: str, **settings: float) -> Dataset:
    return DATASETS[name](**settings)
