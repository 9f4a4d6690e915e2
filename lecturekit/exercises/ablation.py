"""Exercises for lesson 13."""

import numpy as np

from lecturekit.exercises import exercise

_X = np.arange(1.0, 17).reshape(4, 4)


def _one_at_a_time(X: np.ndarray, columns: list[int]) -> np.ndarray:
    for column in columns:
        X = np.delete(X, column, axis=1)
    return X


@exercise(
    cases=[(_X[:2, :3], [1]), (_X, [0, 2]), (_X[:3], [2, 1]), (_X[:2], []), (_X[:2] / 7, [0])],
    hints=[
        "First list the numbers of the columns that stay. There are `X.shape[1]` in all.",
        "`kept = [j for j in range(X.shape[1]) if j not in columns]`, then index with `kept`.",
    ],
    slips={
        "You kept the listed columns. Keep all the others.": lambda X, columns: X[:, columns],
        "You removed rows, which are examples. Features are columns: `X[:, kept]`.": (
            lambda X, columns: np.delete(X, columns, axis=0)
        ),
        "The columns are still there, as zeros. Return a narrower table.": (
            lambda X, columns: X * ~np.isin(range(X.shape[1]), columns)
        ),
        "After one column goes, the later ones shift left. Remove them all at once.": (
            _one_at_a_time
        ),
    },
)
def without(X: np.ndarray, columns: list[int]) -> np.ndarray:
    kept = [j for j in range(X.shape[1]) if j not in columns]
    return X[:, kept]


@exercise(
    cases=[
        (np.array([70.0, 80, 90]), np.array([69.0, 78, 87])),
        (np.array([64.0, 66, 61, 69]), np.array([66.0, 62, 62, 64])),
        (np.array([0.8, 0.6]), np.array([0.9, 0.7])),
    ],
    hints=[
        "Subtract first, to get one drop for each fold. Both results are about those drops.",
        "With `drops = full - ablated`, return `drops.mean()` and `drops.std(ddof=1)`.",
    ],
    slips={
        "The sign is flipped: a drop is the full score minus the ablated one.": (
            lambda full, ablated: ((ablated - full).mean(), (ablated - full).std(ddof=1))
        ),
        "The spread divides by the number of folds minus one. Pass `ddof=1`.": (
            lambda full, ablated: ((full - ablated).mean(), (full - ablated).std())
        ),
        "That is the spread of the scores. Subtract fold by fold, and take that of the drops.": (
            lambda full, ablated: ((full - ablated).mean(), ablated.std(ddof=1))
        ),
        "Two spreads cannot be subtracted. Subtract the scores, then take the drops' spread.": (
            lambda full, ablated: ((full - ablated).mean(), full.std(ddof=1) - ablated.std(ddof=1))
        ),
        "A fold that improves has a negative drop. Keep its sign.": (
            lambda full, ablated: (abs(full - ablated).mean(), abs(full - ablated).std(ddof=1))
        ),
    },
)
def drop_and_spread(full: np.ndarray, ablated: np.ndarray) -> tuple[float, float]:
    drops = full - ablated
    return drops.mean(), drops.std(ddof=1)


@exercise(
    cases=[
        ({"a": 0.1, "b": 0.2}, {("a", "b"): 6.0}, 1.0),
        (
            {"a": 0.1, "b": 4.0, "c": -0.2},
            {("a", "b"): 4.2, ("a", "c"): 3.0, ("b", "c"): 3.9},
            1.0,
        ),
        (
            {"w": 0.0, "x": 1.5, "y": 0.3, "z": 5.0},
            {("w", "x"): 7.0, ("w", "y"): 0.4, ("x", "y"): 2.5, ("y", "z"): 5.1},
            2.0,
        ),
        ({"a": 0.1, "b": 0.2}, {("a", "b"): 0.3}, 0.5),
        ({"a": 0.8, "b": 0.7, "c": 0.1}, {("a", "b"): 1.2, ("b", "c"): 0.9}, 1.0),
        (
            {"a": 1.0, "b": 0.0, "c": 1.0, "d": 0.5},
            {("a", "b"): 3.0, ("b", "c"): 3.0, ("b", "d"): 1.0},
            1.0,
        ),
    ],
    hints=[
        "Three things must hold for a pair: one about each feature alone, and one about both.",
        "Loop with `for (a, b), drop in pair_drops.items()`, and look up `drops[a]` and "
        "`drops[b]`.",
    ],
    slips={
        "A pair is also costly if one of the two is costly alone. Check each feature's own drop.": (
            lambda drops, pairs, limit: [pair for pair in pairs if pairs[pair] > limit]
        ),
        "Both features must be cheap to remove alone, not just one of them.": (
            lambda drops, pairs, limit: [
                (a, b) for a, b in pairs if min(drops[a], drops[b]) < limit < pairs[a, b]
            ]
        ),
        "Two useless features are cheap alone too. The pair's drop must be above the limit.": (
            lambda drops, pairs, limit: [
                (a, b) for a, b in pairs if max(drops[a], drops[b]) < limit
            ]
        ),
        "Compare the pair's drop with `limit`, not with the sum of the two single drops.": (
            lambda drops, pairs, limit: [
                (a, b)
                for a, b in pairs
                if max(drops[a], drops[b]) < limit and pairs[a, b] > drops[a] + drops[b]
            ]
        ),
    },
)
def redundant_pairs(
    drops: dict[str, float], pair_drops: dict[tuple[str, str], float], limit: float
) -> list[tuple[str, str]]:
    return [
        (a, b)
        for (a, b), drop in pair_drops.items()
        if drops[a] < limit and drops[b] < limit and drop > limit
    ]
