"""Exercises for lesson 16."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task

_X = np.array([[1.0, 1], [2, 4], [5, 2], [6, 6], [-1, 3], [4, -2], [8, 1]])
_FRUIT = np.array(["pear", "fig", "fig", "plum", "pear", "plum", "fig"])
# Nearest to the origin: row 0 along the axes, row 1 in a straight line, row 2 by its longer side.
_RING = np.array([[5.0, 0], [4, 2], [3.5, 3.5]])
_PRICES = np.array([3.0, 10, 5, 20, 1, 8, 13])


@exercise(
    cases=[
        (np.array([[3.0, 4], [0, 2], [1, 0]]), np.array([0.0, 0])),
        (_X[:3], np.array([2.0, 1])),
        (np.array([[1.0, 2, 2], [-1, 0, 5]]), np.array([1.0, -1, 6])),
        (np.array([[7.0], [-2]]), np.array([3.0])),
    ],
    hints=[
        "Subtract, square, add up along each row, and take the root.",
        "`X - q` subtracts `q` from every row. `.sum(axis=1)` adds along rows; then `np.sqrt`.",
    ],
    slips={
        "These are the squared distances. The square root is missing.": (
            lambda X, q: ((X - q) ** 2).sum(axis=1)
        ),
        "That is one number per feature, but each example needs one. Use `axis=1`.": (
            lambda X, q: np.linalg.norm(X - q, axis=0)
        ),
        "You add up the whole table. Each row needs its own sum: `axis=1`.": (
            lambda X, q: np.linalg.norm(X - q)
        ),
        "That is the way along the axes, not the straight line. Square, add, then take the root.": (
            lambda X, q: np.abs(X - q).sum(axis=1)
        ),
        "Square each difference before you add, or a gain and a loss cancel.": (
            lambda X, q: np.abs((X - q).sum(axis=1))
        ),
        "These are the distances from the origin. Subtract `q` first.": (
            lambda X, q: np.linalg.norm(X, axis=1)
        ),
    },
)
def distances(X: np.ndarray, q: np.ndarray) -> np.ndarray:
    return np.sqrt(((X - q) ** 2).sum(axis=1))


@exercise(
    cases=[
        (_X, _FRUIT, np.array([0.0, 0]), 1),
        (_X, _FRUIT, np.array([2.5, 1.8]), 3),
        (_X, _FRUIT, np.array([5.0, 5]), 3),
        (_X, _FRUIT, np.array([6.0, 5]), 2),
        (_X, _FRUIT, np.array([2.0, 3.5]), 2),
        (_X, np.array([4, 7, 7, 4, 4, 7, 4]), np.array([1.0, 0]), 5),
        (_RING, _FRUIT[2:5], np.array([0.0, 0]), 1),
        (
            np.array([[1.0], [2], [3], [4], [9]]),
            np.array(["pear", "fig", "plum", "plum", "fig"]),
            np.zeros(1),
            5,
        ),
    ],
    hints=[
        "Find the labels of the k nearest rows, nearest first. Then count them.",
        "`labels = list(y[np.argsort(d)[:k]])`, where `d` holds the distances. "
        "`max(labels, key=labels.count)` returns the first of the most common ones.",
    ],
    slips={
        "Only the nearest neighbor is asked. Let all `k` vote.": ("[:k]", "[:1]"),
        "These are the farthest points. `np.argsort` puts the smallest first, so take `[:k]`.": (
            "[:k]",
            "[-k:]",
        ),
        "A tie goes to the first label in sorted order. Give it to the nearer neighbor's.": (
            "list(",
            "sorted(",
        ),
        "Every example votes. Keep only the `k` nearest.": ("[:k]", ""),
        "That measures the way along the axes. Use the straight line, as in exercise 1.": (
            "(X - q) ** 2",
            "abs(X - q)",
        ),
    },
)
def classify(X: np.ndarray, y: np.ndarray, q: np.ndarray, k: int) -> Any:
    order = np.argsort(((X - q) ** 2).sum(axis=1))
    labels = list(y[order[:k]])
    return max(labels, key=labels.count)


@exercise(
    cases=[
        (np.array([[0.0], [1], [9]]), np.array([10.0, 20, 90]), np.array([2.0]), 2),
        (_X, _PRICES, np.array([2.5, 1.8]), 3),
        (_X, _PRICES, np.array([7.0, 2]), 1),
        (_X, _PRICES, np.array([1.0, 0]), 5),
        (_RING, _PRICES[:3] / 7, np.array([0.0, 0]), 1),
        (_X, _PRICES, _X[2], 2),
    ],
    hints=[
        "The neighbors are found as in exercise 2. Only the last step differs.",
        "With the distances in `d`, `y[np.argsort(d)[:k]]` holds the neighbors' numbers.",
    ],
    slips={
        "That is the sum of the neighbors' values. Divide by `k`.": (".mean()", ".sum()"),
        "That is the median. Take the mean.": ("y[order[:k]].mean()", "np.median(y[order[:k]])"),
        "That is the mean distance. Average the neighbors' values in `y` instead.": (
            lambda X, y, q, k: np.sort(np.linalg.norm(X - q, axis=1))[:k].mean()
        ),
        "That is the mean of the row numbers. Use them to look up `y`.": (
            "y[order[:k]]",
            "order[:k]",
        ),
    },
)
def estimate(X: np.ndarray, y: np.ndarray, q: np.ndarray, k: int) -> float:
    order = np.argsort(((X - q) ** 2).sum(axis=1))
    return y[order[:k]].mean()


@task(
    hints=[
        '`penguins.select_dtypes("number")` keeps the numeric columns.',
        "Collect `cross_val_score(pipeline, X, y).mean()` for each k in a list. Then "
        "`fig, ax = plt.subplots()` and `ax.plot(ks, accuracies)`.",
    ],
    slips={
        "The grams decide these distances. Standardize in the pipeline.": ("StandardScaler(), ", "")
    },
)
def sex_curve() -> Any:
    import matplotlib.pyplot as plt
    from sklearn.model_selection import cross_val_score
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from lecturekit import datasets

    penguins = datasets.load("penguins").dropna()
    sizes = penguins.select_dtypes("number")
    sex = penguins["sex"]
    tried = [1, 5, 15, 45, 135]
    accuracies = []
    for k in tried:
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        accuracies.append(cross_val_score(model, sizes, sex).mean())

    fig, ax = plt.subplots()
    ax.plot(tried, accuracies, marker="o")
    ax.set(xlabel="neighbors k", ylabel="cross-validated accuracy", xscale="log")
    return ax
