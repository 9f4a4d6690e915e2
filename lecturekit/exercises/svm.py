"""Exercises for lesson 14."""

import numpy as np

from lecturekit.exercises import exercise, task

_X = np.array([[1.0, 1, 1], [1, 0, 1], [1, 3, 3], [1, 5, 3]])
_Y = np.array([-1, -1, 1, 1])
_WEIGHTS = [np.array(w) for w in ([-2, 0.5, 0.5], [-17.0, 3, 4], [-4.0, 1, 0], [0.5, -0.25, 0.5])]
_length = np.linalg.norm


@exercise(
    cases=[(_X, _Y, w) for w in _WEIGHTS],
    hints=[
        "Find each point's y z. Dividing by the length of the weights turns that into a distance.",
        "`y * (X @ w)` holds every y z; take its `.min()`. The length leaves out the bias: "
        "`np.sqrt(np.sum(w[1:] ** 2))`.",
    ],
    slips={
        "That is a score, not yet a distance. Divide by the length of `w[1:]`.": (
            lambda X, y, w: np.min(y * (X @ w))
        ),
        "The bias is no part of the length. Use `w[1:]`.": (
            lambda X, y, w: np.min(y * (X @ w)) / _length(w)
        ),
        "A point on the wrong side must count as negative. Multiply by `y` in place of `abs`.": (
            lambda X, y, w: np.abs(X @ w).min() / _length(w[1:])
        ),
        "The labels are missing. Multiply each score by its `y`.": (
            lambda X, y, w: np.min(X @ w) / _length(w[1:])
        ),
        "The length is the square root of the sum of squares.": (
            lambda X, y, w: np.min(y * (X @ w)) / (w[1:] @ w[1:])
        ),
        "1 / ‖w‖ holds only if the closest point has y z = 1. Find the smallest y z first.": (
            lambda X, y, w: 1 / _length(w[1:])
        ),
    },
)
def margin(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    distances = y * (X @ w) / np.sqrt(np.sum(w[1:] ** 2))
    return distances.min()


@exercise(
    cases=[(_X, _Y, w, C) for w, C in zip(_WEIGHTS, [1.0, 2.0, 10.0, 0.5])],
    hints=[
        "There are two parts: half the sum of the squared weights without the bias, and C times "
        "the sum of the hinge losses.",
        "`np.maximum(0, 1 - y * (X @ w))` holds the hinge loss of every point.",
    ],
    slips={
        "The bias is not penalized. Use `w[1:]`.": ("w[1:]", "w"),
        "`C` is missing: it multiplies the summed hinge loss.": ("C * ", ""),
        "Sum the hinge losses; do not take their mean.": ("hinge.sum", "hinge.mean"),
        "That is the perceptron's loss. The hinge loss is zero only from y z = 1 on.": (
            "1 - y",
            "-y",
        ),
        "Safe points get a negative loss here. Cut it off with `np.maximum(0, ...)`.": (
            lambda X, y, w, C: w[1:] @ w[1:] / 2 + C * np.sum(1 - y * (X @ w))
        ),
        "The penalty is half the sum of the squares.": (" / 2", ""),
    },
)
def cost(X: np.ndarray, y: np.ndarray, w: np.ndarray, C: float) -> float:
    hinge = np.maximum(0, 1 - y * (X @ w))
    return np.sum(w[1:] ** 2) / 2 + C * hinge.sum()


@exercise(
    cases=[
        (np.array([0.0, 0]), np.array([[0.0, 0], [1, 1]]), np.array([1.0, -1]), 0.5, 1.0),
        (np.array([1.0, 2]), _X[:3, 1:], np.array([-2, 0.5, 1.5]), -0.25, 0.2),
        (np.array([1.0, 0, 2]), _X, np.array([-1.0, -1, 0.5, 1.5]), 0.0, 0.5),
    ],
    hints=[
        "Find the squared distance from `x` to each row, turn each into a similarity, and add "
        "them up with the weights `a`.",
        "`np.sum((vectors - x) ** 2, axis=1)` holds the squared distances.",
    ],
    slips={
        "The bias is missing.": lambda x, V, a, b, g: a @ np.exp(-g * _length(V - x, axis=1) ** 2),
        "The distance must be squared, so take no square root.": (
            lambda x, V, a, b, g: a @ np.exp(-g * _length(V - x, axis=1)) + b
        ),
        "The minus sign is missing: similarity must fall with distance.": (
            lambda x, V, a, b, g: a @ np.exp(g * _length(V - x, axis=1) ** 2) + b
        ),
        "`gamma` is missing: it multiplies the squared distance.": (
            lambda x, V, a, b, g: a @ np.exp(-(_length(V - x, axis=1) ** 2)) + b
        ),
        "Each support vector needs its own distance. Sum with `axis=1`.": (
            lambda x, V, a, b, g: a.sum() * np.exp(-g * _length(V - x) ** 2) + b
        ),
    },
)
def kernel_score(
    x: np.ndarray, vectors: np.ndarray, a: np.ndarray, bias: float, gamma: float
) -> float:
    similarities = np.exp(-gamma * np.sum((vectors - x) ** 2, axis=1))
    return a @ similarities + bias


@task(
    hints=[
        "A fitted `SVC` lists the row numbers of its support vectors in `support_`.",
        "Loop over the three values of `C`, and append `len(model.support_) / 2000` to a list.",
    ],
    slips={
        "You count repeated words. Pass `binary=True`.": ("binary=True", "binary=False"),
    },
    tolerance=0.003,
)
def support_shares() -> list[float]:
    from sklearn.svm import SVC

    from lecturekit import datasets
    from lecturekit.features import CountVectorizer

    reviews = datasets.load("product_reviews").head(2000)
    bags = CountVectorizer(binary=True).fit_transform(reviews["text"])
    shares = []
    for C in [0.01, 0.1, 1]:
        model = SVC(kernel="linear", C=C).fit(bags, reviews["sentiment"])
        shares.append(len(model.support_) / len(reviews))
    return shares
