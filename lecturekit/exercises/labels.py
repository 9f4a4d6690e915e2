"""Exercises for lesson 26."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        (np.array([[2, 1], [0, 1]]),),
        (np.array([[20, 5], [10, 15]]),),
        (np.array([[7, 1, 0], [2, 5, 3], [4, 0, 9]]),),
    ],
    hints=[
        "Divide the table by its sum. The observed agreement is the sum of its diagonal, "
        "`np.trace`.",
        "The chance agreement is the dot product of the row sums and the column sums of those "
        "shares. Then κ = (observed − chance) / (1 − chance).",
    ],
    slips={
        "That is the observed agreement. Take out what chance would give.": (
            lambda counts: np.trace(counts) / counts.sum()
        ),
        "Chance depends on how often each labeler uses each label.": (
            "shares.sum(axis=1) @ shares.sum(axis=0)",
            "1 / len(shares)",
        ),
    },
)
def kappa(counts: np.ndarray) -> float:
    shares = counts / counts.sum()
    observed = np.trace(shares)
    chance = shares.sum(axis=1) @ shares.sum(axis=0)
    return (observed - chance) / (1 - chance)


@exercise(
    cases=[
        (np.array([0.9, 0.2, 0.6]), np.array([0, 0, 1]), 1),
        (np.array([0.1, 0.95, 0.7, 0.4, 0.02]), np.array([1, 1, 0, 0, 0]), 2),
        (np.array([0.55, 0.3, 0.8, 0.35, 0.99]), np.array([1, 1, 0, 0, 1]), 4),
    ],
    hints=[
        "An example's own label has the probability `p` if `y` is 1, and `1 - p` if it is 0.",
        "`np.where` makes that array, and `np.argsort` lists its positions from the lowest up.",
    ],
    slips={
        "Those are the labels that the model believes most.": (
            "np.argsort(own)",
            "np.argsort(-own)",
        ),
        "Where `y` is 0, the label's probability is `1 - p`.": ("1 - p", "p"),
    },
)
def most_doubtful(p: np.ndarray, y: np.ndarray, count: int) -> np.ndarray:
    own = np.where(y == 1, p, 1 - p)
    return np.argsort(own)[:count]


@task(
    hints=[
        "Stack the texts of both training sets with `pd.concat`, and their labels likewise.",
        "Fit one pipeline of `CountVectorizer()` and `LogisticRegression()` on those, and score it "
        "on each test set.",
    ],
    slips={"Train on both domains together.": ("pd.concat(trains)", "trains[0]")},
    tolerance=0.007,
)
def both_domains() -> Any:
    import pandas as pd
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets
    from lecturekit.features import CountVectorizer
    from lecturekit.models import LogisticRegression

    trains = []
    held_out = []
    for name in ["product_reviews", "film_reviews"]:
        whole = datasets.load(name)
        parts = train_test_split(whole, test_size=500, stratify=whole["sentiment"], random_state=0)
        trains.append(parts[0])
        held_out.append(parts[1])
    mixed = pd.concat(trains)
    reader = make_pipeline(CountVectorizer(), LogisticRegression())
    reader.fit(mixed["text"], mixed["sentiment"])
    return [reader.score(part["text"], part["sentiment"]) for part in held_out]
