"""Exercises for lesson 13."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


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
        (
            {"a": -2.0, "b": 0.1, "c": 0.2},
            {("b", "c"): 4.0, ("a", "b"): 3.0, ("a", "c"): -3.0},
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


_TWINS = {"abc": 80, "ab": 70, "ac": 79, "bc": 80, "a": 69, "b": 68, "c": 60}
_SLOPE = {"xyz": 90, "xy": 88, "xz": 85, "yz": 70, "x": 86, "y": 60, "z": 55}


def _all_at_once(accuracy: dict[str, float], features: str, limit: float) -> str:
    full = accuracy[features]
    return "".join(f for f in features if full - accuracy[features.replace(f, "")] > limit)


@exercise(
    cases=[
        (_TWINS, "abc", 2),
        (_SLOPE, "xyz", 2),
        (_SLOPE, "xyz", 1),
        (_TWINS | {"c": 79.5}, "abc", 2),
        ({"pq": 70, "p": 60, "q": 75}, "pq", 0.5),
        ({"pq": 70, "p": 69.25, "q": 50}, "pq", 0.5),
    ],
    hints=[
        "In a loop, list the strings with one letter fewer, and find the most accurate of them. "
        "Then decide whether to go on from it or to stop.",
        '`[features.replace(f, "") for f in features]` lists them, and `max(…, key=accuracy.get)` '
        "picks the best. Loop `while len(features) > 1`.",
    ],
    slips={
        "You remove all the cheap features at once, but two may cover for each other. Ablate "
        "again after each removal.": _all_at_once,
        "You stop after one removal. Go on until the next would cost too much.": (
            "features = best",
            "return best",
        ),
        "Compare with the features that are left, not with the full model.": (
            "accuracy[features]",
            "accuracy[max(accuracy, key=len)]",
        ),
        "The feature that is missed least leaves the highest accuracy behind.": ("max(", "min("),
    },
)
def eliminate(accuracy: dict[str, float], features: str, limit: float) -> str:
    while len(features) > 1:
        candidates = [features.replace(feature, "") for feature in features]
        best = max(candidates, key=lambda fewer: accuracy[fewer])
        if accuracy[features] - accuracy[best] > limit:
            break
        features = best
    return features


@task(
    hints=[
        "Build `X` as in the first cell of the lesson, and cross-validate once with all of it.",
        "For each `name` in `X.columns`, cross-validate on `X.drop(columns=name)` with the same "
        "folds. The bar is `100 * (full - ablated).mean()`.",
    ],
    slips={
        "Those are shares. Multiply by 100 for percentage points.": ("100 * ", ""),
        "The sign is flipped: a drop is the full accuracy minus the ablated one.": (
            "full - ablated",
            "ablated - full",
        ),
    },
    tolerance=0.1,  # five reviews, which another version of the solver may call differently
)
def product_drops() -> Any:
    import matplotlib.pyplot as plt
    import pandas as pd
    from sklearn import linear_model
    from sklearn.model_selection import StratifiedKFold, cross_val_score

    from lecturekit import datasets
    from lecturekit.features import sentiment_features

    lexicon = datasets.load("opinion_lexicon")
    reviews = datasets.load("product_reviews")
    praise = set(lexicon["word"][lexicon["polarity"] == "positive"])
    blame = set(lexicon["word"][lexicon["polarity"] == "negative"])
    X = pd.DataFrame([sentiment_features(text, praise, blame) for text in reviews["text"]])
    y = reviews["sentiment"] == "positive"

    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    full = cross_val_score(linear_model.LogisticRegression(), X, y, cv=folds)
    drops = []
    for name in X.columns:
        ablated = cross_val_score(
            linear_model.LogisticRegression(), X.drop(columns=name), y, cv=folds
        )
        drops.append(100 * (full - ablated).mean())

    _, ax = plt.subplots()
    ax.barh(X.columns, drops)
    ax.set(xlabel="mean drop (percentage points)", ylabel="feature removed")
    return ax
