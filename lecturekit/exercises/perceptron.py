"""Exercises for lesson 02."""

from collections.abc import Callable, Iterator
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
        "The sign is flipped: add η y x, do not subtract it.": (
            lambda w, x, y, eta: w - eta * y * x * _wrong(x, y, w)
        ),
        "The learning rate is missing: multiply the step by `eta`.": (
            lambda w, x, y, eta: w + y * x * _wrong(x, y, w)
        ),
        "The label is missing: multiply by `y`, so that a −1 point pushes `w` away.": (
            lambda w, x, y, eta: w + eta * x * _wrong(x, y, w)
        ),
        "The bias was not updated. It is a weight like the others, with x₀ = 1.": (
            lambda w, x, y, eta: w + eta * y * np.r_[0, x[1:]] * _wrong(x, y, w)
        ),
        "A score of 0 predicts −1, so it is a mistake when y = +1.": (
            lambda w, x, y, eta: w + eta * y * x * (y * (w @ x) < 0)
        ),
        "A score of 0 predicts −1, so it is no mistake when y = −1.": (
            lambda w, x, y, eta: w + eta * y * x * (y * (w @ x) <= 0)
        ),
        "You update on correct points and skip the mistakes. Turn the condition around.": (
            lambda w, x, y, eta: w + eta * y * x * ~_wrong(x, y, w)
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


def _faulty(change: Callable[..., Any], pick: Any = slice(1)) -> Callable[..., Any]:
    """Return a loop that makes another change, or that picks other mistakes."""

    def loop(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float) -> Iterator[np.ndarray]:
        while len(mistakes := np.flatnonzero(_wrong(X, y, w))):
            w = w + sum(change(X[i], y[i], eta) for i in mistakes[pick])
            yield w

    return loop


def _sweeping(on_correct: bool) -> Callable[..., Any]:
    """Return a loop that goes on to the next point, and does not start again from the first."""

    def loop(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float) -> Iterator[np.ndarray]:
        while _wrong(X, y, w).any():
            for x, label in zip(X, y):
                if on_correct or _wrong(x, label, w):
                    w = w + eta * label * x
                    yield w

    return loop


def _one_pass(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float) -> Iterator[np.ndarray]:
    for x, label in zip(X, y):
        if _wrong(x, label, w):
            w = w + eta * label * x
            yield w


def _explain(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float) -> str:
    from lecturekit.views._words import number, vector

    i = np.flatnonzero(_wrong(X, y, w))[0]
    change = f"{number(eta)} · ({number(y[i], signed=True)}) · {vector(X[i])}"
    result = vector(w + eta * y[i] * X[i])
    return f"point {i} is the first mistake, so w = {vector(w)} + {change} = {result}."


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
        "The sign is flipped: add η y x, do not subtract it.": _faulty(
            lambda x, y, eta: -eta * y * x
        ),
        "The learning rate is missing: multiply the step by `eta`.": _faulty(
            lambda x, y, eta: y * x
        ),
        "The label is missing: multiply the step by `y[i]`.": _faulty(lambda x, y, eta: eta * x),
        "The bias was not updated. It is a weight like the others, with x₀ = 1.": _faulty(
            lambda x, y, eta: eta * y * np.r_[0, x[1:]]
        ),
        "That is the batch perceptron. Correct only the first mistake in each step.": _faulty(
            lambda x, y, eta: eta * y * x, pick=slice(None)
        ),
        "You update on correct points too. Only a mistake may change `w`.": _sweeping(True),
        "That is a sound perceptron, but it moves on to the next point after an update. To match "
        "ours step for step, look for the first mistake from row 0 again.": _sweeping(False),
        "You go through the points only once, but an update can spoil an earlier one. Look for "
        "the first mistake from row 0 again after each update, until there is none.": _one_pass,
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


def _film_accuracy(data: str = "film_reviews", held_out: bool = True) -> float:
    from sklearn import linear_model
    from sklearn.model_selection import train_test_split

    from lecturekit import datasets
    from lecturekit.features import listed_words

    reviews = datasets.load(data)
    X = listed_words(reviews["text"], datasets.load("opinion_lexicon")).map(len)
    X_train, X_test, y_train, y_test = train_test_split(X, reviews["sentiment"], random_state=0)
    model = linear_model.Perceptron(random_state=0).fit(X_train, y_train)
    return model.score(X_test, y_test) if held_out else model.score(X_train, y_train)


@task(
    hints=[
        'Start from the cell under "Real reviews", and load `"film_reviews"` in it.',
        "`train_test_split(X, y, random_state=0)` returns `X_train, X_test, y_train, y_test`. "
        "Call `fit` on the training part and `score` on the other.",
    ],
    slips={
        "That is the accuracy on the training part. Score the held-out part.": (
            lambda: _film_accuracy(held_out=False)
        ),
        'Those are the product reviews. Load `"film_reviews"`.': (
            lambda: _film_accuracy("product_reviews")
        ),
    },
)
def film_accuracy() -> float:
    from sklearn import linear_model
    from sklearn.model_selection import train_test_split

    from lecturekit import datasets
    from lecturekit.features import listed_words

    films = datasets.load("film_reviews")
    X = listed_words(films["text"], datasets.load("opinion_lexicon")).map(len)
    X_train, X_test, y_train, y_test = train_test_split(X, films["sentiment"], random_state=0)
    model = linear_model.Perceptron(random_state=0).fit(X_train, y_train)
    return model.score(X_test, y_test)
