"""Exercises for lesson 03."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecturekit.exercises import exercise, loop_exercise, task
from lecturekit.exercises._checker.deferred import deferred

squared_gradient = deferred("lecturekit.models.linear_regression:squared_gradient")
squared_loss = deferred("lecturekit.models.linear_regression:squared_loss")

_PAPER = (np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 2, 6]), np.array([0.0, 1]))
_LINE = (
    np.array([[1.0, -2], [1, -1], [1, 0], [1, 1], [1, 2], [1, 3]]),
    np.array([-1.5, 0.5, 0, 2.5, 2, 4.5]),
    np.array([2.0, -1]),
)
_PLANE = (
    np.array([[1.0, 2, -1], [1, 0, 3], [1, -2, 1], [1, 1, 1]]),
    np.array([4.0, -2, 0.5, 1]),
    np.array([1.0, -0.5, 2]),
)


@exercise(
    cases=[
        (np.array([0.0, 1, 2]), np.array([1.0, 2, 6])),
        (np.array([1.0, 3]), np.array([10.0, 4])),
        (np.array([160.0, 170, 175, 190]), np.array([61.0, 80, 72, 95])),
        (np.array([0.0, 1, 3]), np.array([1.0, 3, 2])),
    ],
    hints=[
        "Use the two formulas of the analytic solution: the slope first, then the bias.",
        "With `dx = x - x.mean()` and `dy = y - y.mean()`, the slope is `(dx @ dy) / (dx @ dx)`.",
    ],
    slips={
        "The two are swapped. The bias comes first.": lambda x, y: np.polyfit(x, y, 1),
        "The slope is right. The bias is the mean of y minus slope times the mean of x.": (
            lambda x, y: (y.mean(), np.polyfit(x, y, 1)[0])
        ),
        "Subtract the means from x and y before you multiply them.": (
            lambda x, y: (y.mean() - x @ y / (x @ x) * x.mean(), x @ y / (x @ x))
        ),
    },
)
def best_line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    dx, dy = x - x.mean(), y - y.mean()
    w1 = (dx @ dy) / (dx @ dx)
    return np.array([y.mean() - w1 * x.mean(), w1])


def _explain(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float, _epochs: int) -> str:
    from lecturekit.views.kit.arithmetic import calculation, step_against

    slopes = squared_gradient(w, X, y)
    return calculation("w = {} − {} · {} = {}.", step_against, w, eta, slopes, digits=3)


@loop_exercise(
    cases=[(*_LINE, 0.05, 15), (*_PAPER, 0.1, 3), (*_LINE, 0.2, 1)],
    hints=[
        "In each epoch: compute the gradient at the current `w`, step against it, and `yield w`.",
        "The gradient is `2 * (X @ w - y) @ X / len(y)`. The step is `w = w - eta * gradient`.",
    ],
    slips={
        "The sign is flipped, so the loss climbs. Subtract η times the gradient of `ŷ - y`.": (
            "w - eta",
            "w + eta",
        ),
        "Your steps are half as long as ours. The derivative of a square has a factor 2.": (
            "2 * ",
            "",
        ),
        "The gradient is summed over the examples. Divide by `len(y)` for the mean.": (
            " / len(y)",
            "",
        ),
        "The learning rate is missing: multiply the gradient by `eta`.": ("eta * ", ""),
        "The gradient is computed only once. It depends on `w`, so put it inside the loop.": [
            ("    for", "    start = w\n    for"),
            ("X @ w", "X @ start"),
        ],
    },
    explain=_explain,
    regression=True,
)
def train(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float, epochs: int
) -> Iterator[np.ndarray]:
    for _ in range(epochs):
        gradient = 2 * (X @ w - y) @ X / len(y)
        w = w - eta * gradient
        yield w


@exercise(
    cases=[(*_PAPER, 0.01), (*_LINE, 0.5), (*_PLANE, 0.001)],
    hints=[
        "Loop over `j in range(len(w))`. Each time, start from a fresh copy of `w`, and add `h` "
        "to its element `j`.",
        "That weight's entry is `(squared_loss(nudged, X, y) - squared_loss(w, X, y)) / h`.",
    ],
    slips={
        "Those are the changes in the loss. Divide each by `h`.": (" / h", ""),
        "The sign is flipped. Subtract the old loss from the nudged one.": (" / h", " / -h"),
        "The earlier nudges are still in your weights. Take a fresh copy for each one.": (
            "nudged[j]",
            "nudged[: j + 1]",
        ),
        "Both losses come from the same weights. `nudged = w` makes no copy; `w.copy()` does.": (
            lambda X, y, w, h: np.zeros(len(w))
        ),
        "That is the exact gradient. A nudge of size `h` gives slightly other numbers.": (
            lambda X, y, w, h: squared_gradient(w, X, y)
        ),
        "The arguments are swapped. The loss takes the weights first: `squared_loss(w, X, y)`.": [
            ("nudged, X, y", "X, y, nudged"),
            ("w, X, y", "X, y, w"),
        ],
    },
)
def nudged_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, h: float) -> list[float]:
    gradient = []
    for j in range(len(w)):
        nudged = w.copy()
        nudged[j] += h
        gradient.append((squared_loss(nudged, X, y) - squared_loss(w, X, y)) / h)
    return gradient


@exercise(
    cases=[(X[:, 1:] / 2, y) for X, y, _ in (_PAPER, _LINE)],
    hints=[
        "Print `gradient`. How many numbers should it hold, and how many does it?",
        "`errors[:, None] * X` has a row for each example. Average down each column: `axis=0`.",
    ],
    slips={
        "The bug is still there: one mean of the whole table gives both weights the same step.": (
            ", axis=0",
            "",
        ),
        "That is the sum over the examples. Take the mean of each column.": ("np.mean", "np.sum"),
    },
)
def mended(X: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    X = np.c_[np.ones(len(X)), X]
    w = np.array([90, -25])
    for _ in range(30):
        errors = X @ w - y
        gradient = 2 * np.mean(errors[:, None] * X, axis=0)
        w = w - 0.15 * gradient
        yield w


@task(
    hints=[
        'scikit-learn wants a table of features, even for one: `women[["height_cm"]]`, with two '
        "pairs of brackets.",
        "The residuals are `y - model.predict(X)`. Start the plot with `fig, ax = plt.subplots()`, "
        "as in lesson 01.",
    ],
    slips={
        "The plot is upside down. A residual is y − ŷ.": ("residuals, s", "-residuals, s"),
        "The men are still in. Keep only the women's rows, before you fit.": (
            '[people["sex"] == "female"]',
            "",
        ),
    },
)
def residual_plot() -> Any:
    import matplotlib.pyplot as plt
    from sklearn import linear_model

    from lecturekit import datasets

    people = datasets.load("height_weight")
    women = people[people["sex"] == "female"]
    X, y = women[["height_cm"]], women["weight_kg"]
    residuals = y - linear_model.LinearRegression().fit(X, y).predict(X)
    _, ax = plt.subplots()
    ax.scatter(women["height_cm"], residuals, s=5)  # The largest misses lie above the line.
    ax.set(xlabel="height (cm)", ylabel="residual (kg)")
    return ax
