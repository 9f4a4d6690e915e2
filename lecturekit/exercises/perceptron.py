"""Exercises for lesson 02."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecturekit.exercises import exercise, loop_exercise, task

_X = np.array([[1.0, 2, 1], [1, -1, 2], [1, -2, -1], [1, 1, -2], [1, 0, 1]])
_Y = np.array([1, -1, -1, 1, -1])


@exercise(
    cases=[
        (np.array([[1.0, 2, 0], [1, 0, 3]]), np.array([0.5, 1, -1])),
        (np.array([[1.0, 1, 1], [1, 4, 1], [1, 0, 0]]), np.array([-3.0, 1, 0.5])),
        (np.array([[1.0, 2, 3], [1, 3, 1]]), np.array([1.0, 1, -1])),
        (np.array([[1.0, -4]]), np.array([5.0, 1])),
    ],
    hints=[
        "First get one score for each row of `X`. Then turn each score into +1 or −1.",
        "`X @ w` gives all the scores. `np.where(condition, a, b)` picks `a` wherever the "
        "condition holds and `b` elsewhere.",
    ],
    slips={
        "A score of exactly 0 must give −1. Compare with `>`, not `>=`.": (
            lambda X, w: np.where(X @ w >= 0, 1, -1)
        ),
        "`np.sign` gives 0 for a score of 0, but that must be −1.": lambda X, w: np.sign(X @ w),
        "Those are the scores. Now turn each into +1 or −1.": lambda X, w: X @ w,
        "The perceptron's labels are +1 and −1, not 1 and 0.": lambda X, w: X @ w > 0,
        "The bias is left out. `X` already has its column of ones, so use all of `w`.": (
            lambda X, w: np.where(X[:, 1:] @ w[1:] > 0, 1, -1)
        ),
    },
)
def predict(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    z = X @ w
    return np.where(z > 0, 1, -1)


@exercise(
    cases=[
        (np.array([0.0, 1, -1]), np.array([1.0, 2, 4]), 1, 0.5),
        (np.array([1.0, 2, 1]), np.array([1.0, 2, -1]), -1, 0.5),
        (np.array([0.0, 1, 1]), np.array([1.0, 2, 3]), 1, 0.5),
        (np.array([0.0, 0]), np.array([1.0, 3]), 1, 2.0),
        (np.array([0.0, 0]), np.array([1.0, 3]), -1, 2.0),
        (np.array([0.1, 0.2]), np.array([1.0, 2]), -1, 1 / 3),
    ],
    hints=[
        "There are two cases. What does the perceptron do when its prediction is already right?",
        "The prediction is +1 if `w @ x > 0`, else −1. If it differs from `y`, return "
        "`w + eta * y * x`.",
    ],
    slips={
        "This point is already correct, so `w` must stay as it is. Update on mistakes only.": (
            lambda w, x, y, eta: w + eta * y * x
        ),
        "The sign is flipped: add η y x, do not subtract it.": ("w + eta", "w - eta"),
        "The learning rate is missing: multiply the step by `eta`.": ("eta * y", "y"),
        "The label is missing: multiply by `y`, so that a −1 point pushes `w` away.": (
            "y * x",
            "x",
        ),
        "The bias was not updated. It is a weight like the others, with x₀ = 1.": (
            "y * x",
            "y * np.r_[0, x[1:]]",
        ),
        "A score of 0 predicts −1, so it is a mistake when y = +1.": (
            lambda w, x, y, eta: w + eta * y * x * (y * (w @ x) < 0)
        ),
        "A score of 0 predicts −1, so it is no mistake when y = −1.": (
            lambda w, x, y, eta: w + eta * y * x * (y * (w @ x) <= 0)
        ),
        "You update on correct points and skip the mistakes. Turn the condition around.": (
            "==",
            "!=",
        ),
    },
)
def update(w: np.ndarray, x: np.ndarray, y: int, eta: float) -> np.ndarray:
    prediction = 1 if w @ x > 0 else -1
    if prediction == y:
        return w
    return w + eta * y * x


def _wrong(X: np.ndarray, y: Any, w: np.ndarray) -> Any:
    return np.where(X @ w > 0, 1, -1) != y


def _explain(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float) -> str:
    from lecturekit.views.kit.arithmetic import calculation

    i = np.flatnonzero(_wrong(X, y, w))[0]
    total = calculation(
        "{} + {} · ({:+}) · {} = {}", lambda w, eta, y, x: w + eta * y * x, w, eta, y[i], X[i]
    )
    return f"point {i} is the first mistake, so w = {total}."


@loop_exercise(
    cases=[
        (_X, _Y, np.array([1.0, -2, 1.5]), 0.5),
        (_X[::-1], -_Y[::-1], np.array([2.0, 3, 2]), 0.25),
        (np.array([[1.0, 1, 0], [1, 3, 1], [1, 2, -1]]), np.array([-1, 1, 1]), np.zeros(3), 2.0),
        (_X, _Y, np.array([0.0, 1, -1]), 0.5),
        (_X, _Y, np.array([0.11, -0.52, 0.77]), 1 / 3),
    ],
    hints=[
        "Repeat: list the mistakes; stop if there are none; correct the first one; `yield w`.",
        "`np.flatnonzero(np.where(X @ w > 0, 1, -1) != y)` lists the rows that are wrong. "
        "Compute it anew after every update, inside `while True:`, and leave with `return`.",
    ],
    slips={
        "The sign is flipped: add η y x, do not subtract it.": ("w + eta", "w - eta"),
        "The learning rate is missing: multiply the step by `eta`.": ("eta * y", "y"),
        "The label is missing: multiply the step by `y[i]`.": ("y[i] * ", ""),
        "The bias was not updated. It is a weight like the others, with x₀ = 1.": (
            "X[i]",
            "np.r_[0, X[i, 1:]]",
        ),
        "That is the batch perceptron. Correct only the first mistake in each step.": (
            "y[i] * X[i]",
            "y[mistakes] @ X[mistakes]",
        ),
        "You update on correct points too. Only a mistake may change `w`.": [
            ("    while", "    i = -1\n    while"),
            ("mistakes[0]", "(i + 1) % len(y)"),
        ],
        "That is a sound perceptron, but it moves on to the next point after an update. To match "
        "ours step for step, look for the first mistake from row 0 again.": [
            ("    while", "    i = -1\n    while"),
            ("mistakes[0]", "[*mistakes[mistakes > i], *mistakes][0]"),
        ],
        "You go through the points only once, but an update can spoil an earlier one. Look for "
        "the first mistake from row 0 again after each update, until there is none.": [
            ("    while", "    i = -1\n    while"),
            ("        if len", "        mistakes = mistakes[mistakes > i]\n        if len"),
        ],
        "`y * z <= 0` calls a score of 0 a mistake even when y = −1, which is its prediction.": (
            "np.where(X @ w > 0, 1, -1) != y",
            "y * (X @ w) <= 0",
        ),
        "`y * z < 0` lets a score of 0 pass when y = +1, although it predicts −1.": (
            "np.where(X @ w > 0, 1, -1) != y",
            "y * (X @ w) < 0",
        ),
    },
    explain=_explain,
)
def train(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float) -> Iterator[np.ndarray]:
    while True:
        mistakes = np.flatnonzero(np.where(X @ w > 0, 1, -1) != y)
        if len(mistakes) == 0:
            return
        i = mistakes[0]
        w = w + eta * y[i] * X[i]
        yield w


@exercise(
    cases=[
        (np.array([[1.0, 0], [3, 1]]), np.array([-1, 1])),
        (_X[:, 1:] + (4, 0), _Y),
        (np.array([[1 / 3, 0], [-0.25, 1], [0, 0]]), np.array([1, -1, -1])),
        (np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]]), np.array([-1, 1, 1, -1])),
    ],
    hints=[
        "After a mistake on a −1 point, should the bias go up or down?",
        "The bias is the weight of a feature that is always 1. Update it as you update `w`.",
    ],
    slips={
        "The bug is still there: the bias grows after every mistake, whatever the label.": (
            "b + y[i]",
            "b + 1",
        ),
        "The bias moves the wrong way. A +1 point must raise it.": ("b + y[i]", "b - y[i]"),
        "The bias never changes, so the line is stuck to the origin.": ("b + y[i]", "b"),
    },
)
def mended(X: np.ndarray, y: np.ndarray) -> Iterator[list[float]]:
    b, w = 0, np.zeros(2)
    for _ in range(30):
        mistakes = np.flatnonzero(np.where(X @ w + b > 0, 1, -1) != y)
        if len(mistakes) == 0:
            return
        i = mistakes[0]
        w = w + y[i] * X[i]
        b = b + y[i]
        yield [b, *w]


@task(
    hints=[
        'Start from the cell under "Real reviews", and load `"film_reviews"` in it.',
        "`train_test_split(X, y, random_state=0)` returns `X_train, X_test, y_train, y_test`. "
        "Call `fit` on the training part and `score` on the other.",
    ],
    slips={
        "That is the accuracy on the training part. Score the held-out part.": (
            "score(X_test, y_test)",
            "score(X_train, y_train)",
        ),
        'Those are the product reviews. Load `"film_reviews"`.': (
            "film_reviews",
            "product_reviews",
        ),
        "That is lecturekit's `Perceptron`. The task asks for `linear_model.Perceptron`.": (
            "from sklearn import linear_model",
            "from lecturekit import models as linear_model",
        ),
    },
)
def film_accuracy() -> float:
    from sklearn import linear_model
    from sklearn.model_selection import train_test_split

    from lecturekit import datasets
    from lecturekit.features import listed_words

    films = datasets.load("film_reviews")
    counts = listed_words(films["text"], datasets.load("opinion_lexicon")).map(len)
    X_train, X_test, y_train, y_test = train_test_split(counts, films["sentiment"], random_state=0)
    model = linear_model.Perceptron(random_state=0).fit(X_train, y_train)
    return model.score(X_test, y_test)
