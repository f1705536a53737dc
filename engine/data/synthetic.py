"""Seeded point clouds. A shape places the rows of given classes; `generate` does the rest.

`noise` is a multiple of the shape's usual scatter.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.truth import Mixture, Truth, mislabel

Shape = Callable[[Ints, int, float, Generator], Floats]  # (y, classes, noise, rng) -> X
Family = Callable[[int, int], tuple[Floats, Floats]]  # (classes, dimensions) -> means, covariances

LEAST_NOISE = 0.01  # a density needs some spread
MOST_CENTRES = 2000  # in the mixture that stands for a shape's curves


@dataclass(frozen=True)
class Blurred:
    """A shape that is round Gaussian noise about a curve for each class."""

    curve: Callable[[Ints, int, Floats], Floats]  # (y, classes, t) -> X, for t from 0 to 1
    scatter: float
    ends_only: bool = False  # t is then 0 or 1, which makes two blobs

    def __call__(self, y: Ints, k: int, noise: float, rng: Generator) -> Floats:
        t = 1.0 * rng.integers(2, size=len(y)) if self.ends_only else rng.random(len(y))
        return self.curve(y, k, t) + rng.normal(0, self.scatter * noise, (len(y), 2))

    def truth(self, shares: Floats, noise: float, label_noise: float) -> Mixture:
        """The integral along each curve becomes a sum, over centres closer than the scatter."""
        k, spread, each = len(shares), self.scatter * max(noise, LEAST_NOISE), 2
        if not self.ends_only:
            strides = np.diff(self._centres(k, 100), axis=1)
            length = 100 * np.linalg.norm(strides, axis=2).max()
            each = int(np.clip(np.ceil(length / spread), 32, MOST_CENTRES // k))
            spread = max(spread, length / each / 2)  # or the sum would fall apart into beads
        means = self._centres(k, each).reshape(-1, 2)
        return Mixture(shares, means, spread**2 * np.eye(2)[None], label_noise)

    def _centres(self, k: int, each: int) -> Floats:
        t = (np.arange(each) + 0.5) / each
        return self.curve(np.arange(k).repeat(each), k, np.tile(t, k)).reshape(k, each, 2)


def class_shares(classes: int, imbalance: float) -> Floats:
    """Falling evenly in ratio, so that the last class is 1 - imbalance times the first."""
    shares = np.geomspace(1, 1 - imbalance, classes)
    return np.asarray(shares / shares.sum())


def draw_labels(n: int, shares: Floats, label_noise: float, rng: Generator) -> tuple[Ints, Ints]:
    """True classes in these shares, and the labels as recorded. Both include every class."""
    k = len(shares)
    counts = np.diff(np.round(np.cumsum(shares) * n), prepend=0).astype(int)
    while counts.min() == 0:
        counts[[counts.argmin(), counts.argmax()]] += [1, -1]
    y = rng.permutation(np.repeat(np.arange(k), counts))
    labels = mislabel(y, k, label_noise, rng)
    if len(np.unique(labels)) < k:
        labels[np.unique(y, return_index=True)[1]] = np.arange(k)
    return y, labels


def generate(
    shape: Shape,
    n: int = 300,
    noise: float = 1.0,
    classes: int = 2,
    imbalance: float = 0.0,
    label_noise: float = 0.0,
    seed: int = 0,
) -> Dataset:
    rng = np.random.default_rng(seed)
    shares = class_shares(classes, imbalance)
    y, labels = draw_labels(n, shares, label_noise, rng)
    data = Dataset.from_points(shape(y, classes, noise, rng), labels)
    if isinstance(shape, Blurred):
        return replace(data, truth=shape.truth(shares, noise, label_noise))
    return data


def generate_gaussian(
    family: Family,
    n: int = 300,
    noise: float = 1.0,
    classes: int = 2,
    dimensions: int = 2,
    imbalance: float = 0.0,
    label_noise: float = 0.0,
    seed: int = 0,
) -> Dataset:
    means, covariances = family(classes, dimensions)
    variance = max(noise, LEAST_NOISE) ** 2
    truth = Truth(class_shares(classes, imbalance), means, variance * covariances, label_noise)
    data = generate(
        lambda y, _classes, _noise, rng: truth.features(y, rng),
        n, noise, classes, imbalance, label_noise, seed,
    )  # fmt: skip
    return replace(data, truth=truth)


def gaussians(k: int, d: int) -> tuple[Floats, Floats]:
    """Round classes on a ring. More dimensions share out the same distance between the means."""
    if d == 1:
        return 2.4 * (np.arange(k)[:, None] - (k - 1) / 2), np.ones((k, 1, 1))
    ring = _polar(-0.6 * k, 2 * np.pi * np.arange(k) / k + np.pi / 4)
    spread = np.eye(2)[:, np.arange(d) % 2]
    spread /= np.linalg.norm(spread, axis=1, keepdims=True)
    return ring @ spread, np.tile(np.eye(d), (k, 1, 1))


def correlated(k: int, d: int) -> tuple[Floats, Floats]:
    """Correlation 0.85 between every pair of features, while only x1 differs by class."""
    means = np.outer(1.6 * (np.arange(k) - (k - 1) / 2), np.eye(d)[0])
    return means, np.tile(0.85 + 0.15 * np.eye(d), (k, 1, 1))


def unequal(k: int, d: int) -> tuple[Floats, Floats]:
    """Each class has its own size and tilt, so the best boundary is curved."""
    means, covariances = gaussians(k, d)
    for c, size in enumerate(np.linspace(0.55, 1.35, k)):
        tilt = np.resize(_polar(1.0, np.array([np.pi * (c / k + 0.3)]))[0], d)
        covariances[c] = size**2 * (0.4 * np.eye(d) + 1.6 * np.outer(tilt, tilt) / (tilt @ tilt))
    return 0.8 * means, covariances


def separable(y: Ints, k: int, noise: float, rng: Generator) -> Floats:
    """Slices of a disc, pulled apart. Noise narrows the gap and never closes it."""
    middle = 2 * np.pi * y / k + 1.2 * np.pi
    angle = middle + np.pi / k * rng.uniform(-1, 1, len(y))
    gap = 0.6 / (1 + noise**2) / np.sin(np.pi / k)
    return _polar(2.5 * np.sqrt(rng.random(len(y))), angle) + _polar(gap, middle) + [0.4, 0.3]


def _moon(y: Ints, k: int, t: Floats) -> Floats:
    X = _polar(1.0, np.pi * t)
    X[:, 0] += 1.0 * y + 0.3 * (y // 2) - (k - 1 + 0.3 * ((k - 1) // 2)) / 2
    X[:, 1] = (X[:, 1] - 0.25) * (-1) ** y
    return 1.5 * X


def _circle(y: Ints, _k: int, t: Floats) -> Floats:
    return _polar(0.8 + 1.2 * y, 2 * np.pi * t)


def _opposite_corners(y: Ints, k: int, t: Floats) -> Floats:
    return _polar(0.85 * k, np.pi * (y / k + (t > 0.5) + 0.25))


def _spiral(y: Ints, k: int, t: Floats) -> Floats:
    along = np.sqrt(0.01 + 0.99 * t)
    return _polar(3 * along, 2 * np.pi * (2.5 * along + y) / k)


moons = Blurred(_moon, 0.22)
circles = Blurred(_circle, 0.22)
xor = Blurred(_opposite_corners, 0.5, ends_only=True)
spirals = Blurred(_spiral, 0.12)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
