"""Exercises for lesson 05."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from lecturekit.exercises import exercise, loop_exercise, task
from lecturekit.exercises._checker.deferred import deferred

logistic_gradient = deferred("lecturekit.models.logistic:logistic_gradient")
sigmoid = deferred("lecturekit.models.logistic:sigmoid")

_X = np.array([[1.0, -2, 1], [1, 2, 2], [1, -1, -1], [1, 3, 0], [1, 0, -2], [1, 1, 1], [1, 1, -1]])
_Y = np.array([0, 1, 0, 1, 0, 1, 1])
_W = np.array([0.5, -1, 0.5])
_PAPER = (np.array([[1.0, 2], [1, -1], [1, 1], [1, 0]]), np.array([1, 0, 0, 1]), np.zeros(2))


@exercise(
    cases=[(100, 10, 5), (100, 1, 2), (100, 100, 7), (10, 4, 3), (5, 32, 4)],
    hints=[
        "Count the batches in one epoch first. Leftover examples make one more, smaller batch.",
        "`np.ceil` rounds up. Round `m / size`, and only then multiply by the epochs.",
    ],
    slips={
        "The leftover examples are dropped. They make one more batch in each epoch.": (
            lambda m, size, epochs: m // size * epochs
        ),
        "There is no fraction of an update. Round the batches in one epoch up.": (
            lambda m, size, epochs: m / size * epochs
        ),
        "There is an extra batch only when some examples are left over.": (
            lambda m, size, epochs: (m // size + 1) * epochs
        ),
        "Round up before you multiply: every epoch has its own last batch.": (
            lambda m, size, epochs: np.ceil(m * epochs / size)
        ),
    },
)
def count_updates(m: int, size: int, epochs: int) -> int:
    return int(np.ceil(m / size)) * epochs


def _explain(X: np.ndarray, y: np.ndarray, w: np.ndarray, *settings: Any) -> str:
    from lecturekit.views.kit.arithmetic import calculation, step_against
    from lecturekit.views.words import listed

    # The batch depends on how far the run has come, which is found by running it again.
    (start,) = (case[2] for case in _RUNS if case[3:] == settings)
    eta, size, _epochs = settings
    earlier = [start, *train.reference(X, y, start, *settings)]
    done = int(np.abs(np.array(earlier) - w).sum(axis=1).argmin())
    batches_per_epoch = ceil(len(y) / size)
    first = done % batches_per_epoch * size
    rows = list(range(len(y))[first : first + size])
    slopes = logistic_gradient(w, X[rows], y[rows])
    total = calculation("{} − {} · {} = {}", step_against, w, eta, slopes, digits=3)
    return f"on {'row' if len(rows) == 1 else 'rows'} {listed(rows)}, w = {total}."


_RUNS = [(_X, _Y, _W, 0.5, 3, 4), (*_PAPER, 1.0, 1, 2), (_X, _Y, -_W, 0.3, 7, 3)]


@loop_exercise(
    cases=_RUNS,
    hints=[
        "Use two loops: over the epochs, and inside it over the batches. Yield after each batch.",
        "`range(0, len(y), size)` gives each batch's first row. `X[first : first + size]` is the "
        "batch, and is simply shorter at the end; cut `y` in the same way.",
    ],
    slips={
        "The sign is flipped, so the loss climbs. Step against the gradient.": (
            "w - eta",
            "w + eta",
        ),
        "The gradient is summed over the batch. Divide by the number of rows in the batch.": (
            " / len(y_batch)",
            "",
        ),
        "You divide by the number of all examples. Take the mean over the batch alone.": (
            "len(y_batch)",
            "len(y)",
        ),
        "The last batch is smaller than `size`. Divide by its own length.": (
            "len(y_batch)",
            "size",
        ),
        "The leftover rows are skipped. They make a last, smaller batch.": (
            "len(y), size",
            "len(y) - size + 1, size",
        ),
        "Every step uses all the examples. Take the gradient on the batch alone.": (
            "X[first : first + size], y[first : first + size]",
            "X, y",
        ),
    },
    explain=_explain,
)
def train(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float, size: int, epochs: int
) -> Iterator[np.ndarray]:
    for _ in range(epochs):
        for first in range(0, len(y), size):
            X_batch, y_batch = X[first : first + size], y[first : first + size]
            p = sigmoid(X_batch @ w)
            w = w - eta * (p - y_batch) @ X_batch / len(y_batch)
            yield w


@exercise(
    cases=[
        (*_PAPER, 1.0, 2, np.array([2, 0, 3, 1])),
        (_X, _Y, _W, 0.5, 3, np.array([4, 1, 6, 0, 5, 3, 2])),
        (_X, _Y, -_W, 0.3, 1, np.array([6, 2, 3, 5, 0, 1, 4])),
    ],
    hints=[
        "Cut `order` into batches, and not `X`. Each piece then names the rows of one batch.",
        "`rows = order[first : first + size]` is a piece. Take the step on `X[rows]` and "
        "`y[rows]`, and return `w` after the loop.",
    ],
    slips={
        "The rows are taken as they stand. Take them as `order` lists them.": (
            "order[first",
            "np.sort(order)[first",
        ),
        "Only `X` is shuffled, so the rows have lost their labels. Pick the same rows of `y`.": (
            "y[rows]",
            "y[first : first + size]",
        ),
        "That is `w` after the first batch. Put the `return` after the loop.": (
            "    return",
            "        return",
        ),
    },
)
def shuffled_epoch(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float, size: int, order: np.ndarray
) -> np.ndarray:
    for first in range(0, len(y), size):
        rows = order[first : first + size]
        p = sigmoid(X[rows] @ w)
        w = w - eta * (p - y[rows]) @ X[rows] / len(rows)
    return w


@exercise(
    cases=[
        (np.c_[np.ones(11), np.arange(-5, 6) / 2], np.repeat([0, 1], [5, 6])),
        (np.c_[np.ones(20), np.arange(-10, 10) / 5], np.repeat([0, 1, 0, 1], [8, 2, 2, 8])),
    ],
    hints=[
        "Which person is in the first row of `X_batch`, and whose label comes first in `y_batch`?",
        "Put `y` in the same `order` as `X`, before you cut a batch from it.",
    ],
    slips={
        "The bug is still there: only `X` is shuffled, so the rows have lost their labels.": (
            "y[rows]",
            "y[first : first + 10]",
        ),
        "Now nothing is shuffled. Keep the shuffle, and apply it to `y` too.": (
            "rng.permutation",
            "np.arange",
        ),
    },
)
def mended(X: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(0)
    w = np.array([3, -1])
    for _ in range(5):
        order = rng.permutation(len(y))
        for first in range(0, len(y), 10):
            rows = order[first : first + 10]
            w = w - 0.5 * (sigmoid(X[rows] @ w) - y[rows]) @ X[rows] / len(rows)
            yield w


@task(
    hints=[
        "Count the listed words as in lesson 04. Make the model once, before the loop.",
        "`for end in range(500, 5001, 500)` visits the pieces `X[end - 500 : end]`. After each "
        "`partial_fit`, append `log_loss(y, sgd.predict_proba(X))` to a list.",
    ],
    slips={
        "Those are the losses on each piece. Measure the loss on all 5,000 reviews.": (
            "truth, sgd.predict_proba(X)",
            "truth[end - 500 : end], sgd.predict_proba(X[end - 500 : end])",
        ),
        "The horizontal axis counts pieces. Let it count reviews: 500, 1,000 and so on.": (
            "plot(seen",
            "plot(range(1, 11)",
        ),
    },
)
def streaming_curve() -> Any:
    import matplotlib.pyplot as plt
    from sklearn.linear_model import SGDClassifier
    from sklearn.metrics import log_loss

    from lecturekit import datasets
    from lecturekit.features import listed_words

    reviews = datasets.load("product_reviews")
    X = listed_words(reviews["text"], datasets.load("opinion_lexicon")).map(len)
    truth = reviews["sentiment"]
    sgd = SGDClassifier("log_loss", alpha=0, learning_rate="constant", eta0=0.01, shuffle=False)
    seen = range(500, 5001, 500)
    losses = []
    for end in seen:
        sgd.partial_fit(
            X[end - 500 : end], truth[end - 500 : end], classes=["negative", "positive"]
        )
        losses.append(log_loss(truth, sgd.predict_proba(X)))
    _, ax = plt.subplots()
    ax.plot(seen, losses, marker="o")
    ax.set(xlabel="reviews seen", ylabel="cross-entropy")
    return ax
