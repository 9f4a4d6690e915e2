"""Made-up data, the same for the same seed: points with two features, as X and y, and sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

Examples = tuple[np.ndarray, np.ndarray]

_BLAME = ["bad", "poor", "awful", "weak"]
_PRAISE = ["good", "great", "fine", "excellent"]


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


def two_clauses(m: int = 3000, seed: int = 0) -> pd.DataFrame:
    """Return made-up sentences, "the X is … but the Y is …", labeled by the clause after "but".

    >>> two_clauses(1).columns.tolist()
    ['text', 'sentiment']
    """
    rng = np.random.default_rng(seed)
    things = ["screen", "sound", "battery", "camera", "keyboard", "price"]
    adjectives = [_BLAME, _PRAISE]

    def clause() -> tuple[str, str]:
        is_praise, is_denied, is_stressed = (int(x) for x in rng.random(3) < [0.5, 0.5, 0.3])
        thing = things[rng.integers(6)]
        adjective = adjectives[is_praise][rng.integers(4)]
        words = ["the", thing, "is"]
        if is_denied:
            words.append("not")
        if is_stressed:
            words.append("really")
        words.append(adjective)
        return " ".join(words), "positive" if is_praise != is_denied else "negative"

    pairs = [(clause(), clause()) for _ in range(m)]
    rows = [(f"{first} but {second}", label) for (first, _), (second, label) in pairs]
    return pd.DataFrame(rows, columns=["text", "sentiment"])


def distant_denials(m: int = 2500, seed: int = 0) -> pd.DataFrame:
    """Return made-up sentences of two clauses, labeled by the clause after "but".

    In a clause, three or four other words keep a "not" away from its adjective.

    >>> distant_denials(1).columns.tolist()
    ['text', 'sentiment']
    """
    rng = np.random.default_rng(seed)

    def clause() -> tuple[str, str]:
        is_praise, is_denied = rng.random(2) < 0.5
        words = rng.choice(["really", "very", "quite", "so"], size=rng.integers(3, 5)).tolist()
        words.append(rng.choice(_PRAISE if is_praise else _BLAME))
        if is_denied:
            words.insert(0, "not")
        return " ".join(words), "positive" if is_praise != is_denied else "negative"

    pairs = [(clause(), clause()) for _ in range(m)]
    rows = [(f"{first} but {second}", label) for (first, _), (second, label) in pairs]
    return pd.DataFrame(rows, columns=["text", "sentiment"])
