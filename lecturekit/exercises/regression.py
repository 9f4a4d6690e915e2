"""Exercises for lesson 03."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lecturekit.exercises import exercise, loop_exercise
from lecturekit.exercises._checker.deferred import deferred
from lecturekit.exercises._checker.loop import faulty_descent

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
    cases=[_PAPER, _LINE, _PLANE],
    hints=[
        "Three moves: the residuals, their squares, and the mean of those.",
        "`y - X @ w` holds the residuals. `** 2` squares each, and `np.mean` does the rest.",
    ],
    slips={
        "That is the sum of the squares. Divide by the number of examples.": (
            lambda X, y, w: squared_loss(w, X, y) * len(y)
        ),
        "You square the mean, so residuals cancel. Square first, then take the mean.": (
            lambda X, y, w: np.mean(y - X @ w) ** 2
        ),
        "The square is missing, so residuals cancel.": lambda X, y, w: np.mean(y - X @ w),
        "That is the mean absolute error. Square each residual instead.": (
            lambda X, y, w: np.mean(np.abs(y - X @ w))
        ),
        "That is the root of the mean squared error. Leave the root out.": (
            lambda X, y, w: squared_loss(w, X, y) ** 0.5
        ),
    },
)
def mse(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    return np.mean((y - X @ w) ** 2)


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


_faulty = partial(faulty_descent, squared_gradient)


def _explain(X: np.ndarray, y: np.ndarray, w: np.ndarray, eta: float, _epochs: int) -> str:
    from lecturekit.views._words import number, vector

    slopes = squared_gradient(w, X, y)
    change = f"{number(eta)} · {vector(slopes, 3)}"
    return f"w = {vector(w, 3)} − {change} = {vector(w - eta * slopes, 3)}."


@loop_exercise(
    cases=[(*_LINE, 0.05, 15), (*_PAPER, 0.1, 3), (*_LINE, 0.2, 1)],
    hints=[
        "In each epoch: compute the gradient at the current `w`, step against it, and `yield w`.",
        "The gradient is `2 * (X @ w - y) @ X / len(y)`. The step is `w = w - eta * gradient`.",
    ],
    slips={
        "The sign is flipped, so the loss climbs. Subtract η times the gradient of `ŷ - y`.": (
            _faulty(lambda g, eta, m: -eta * g)
        ),
        "Your steps are half as long as ours. The slope of a square has a factor 2.": (
            _faulty(lambda g, eta, m: eta * g / 2)
        ),
        "The gradient is summed over the examples. Divide by `len(y)` for the mean.": (
            _faulty(lambda g, eta, m: eta * g * m)
        ),
        "The learning rate is missing: multiply the gradient by `eta`.": (
            _faulty(lambda g, eta, m: g)
        ),
        "The gradient is computed only once. It depends on `w`, so put it inside the loop.": (
            _faulty(lambda g, eta, m: eta * g, stale=True)
        ),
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
