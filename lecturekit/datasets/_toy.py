"""Small two-feature sets. Each returns X and y, the same ones for the same seed."""

from collections.abc import Sequence

import numpy as np

Examples = tuple[np.ndarray, np.ndarray]


def blobs(
    m: int = 60,
    centers: Sequence[Sequence[float]] = ((-1, -1), (1, 1)),
    noise: float = 0.5,
    seed: int = 0,
) -> Examples:
    """Return a round cloud for each center; the classes take turns, row by row."""
    y = np.arange(m) % len(centers)
    return np.random.default_rng(seed).normal(np.asarray(centers)[y], noise), y


def xor(m: int = 4, noise: float = 0.0, seed: int = 0) -> Examples:
    """Return points at the corners (±1, ±1): class 1 where the two signs differ."""
    X, corner = blobs(m, [(-1, -1), (-1, 1), (1, -1), (1, 1)], noise, seed)
    return X, np.array([0, 1, 1, 0])[corner]


def moons(m: int = 100, noise: float = 0.2, seed: int = 0) -> Examples:
    """Return two interlocking arcs."""
    from sklearn.datasets import make_moons  # slow to import

    return make_moons(m, noise=noise, random_state=seed)


def circles(m: int = 100, noise: float = 0.1, seed: int = 0) -> Examples:
    """Return one ring inside another."""
    from sklearn.datasets import make_circles  # slow to import

    return make_circles(m, noise=noise, factor=0.45, random_state=seed)
