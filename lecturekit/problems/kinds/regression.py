"""Lesson 03: the squared error of a line, and its descent."""

import numpy as np

from lecturekit.models.linear_regression import squared_gradient, squared_loss
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    dot,
    given,
    kind,
    table,
    total,
    vector,
    worked,
)


@kind("03")
def mean_squared_error(rng: Random) -> Problem:
    """The mean squared error of a line."""
    x = np.sort(rng.choice(8, 4, replace=False))
    w = rng.randint(1, 5, 2)
    X = np.c_[np.ones(4), x]
    y = X @ w + rng.randint(-3, 4, 4)
    residuals = y - X @ w
    loss = squared_loss(w, X, y)
    slips = {
        "That is the sum. Divide by the number of examples.": 4 * loss,
        "Square each residual before you take the mean.": np.abs(residuals).mean(),
    }
    return Problem(
        f"A line has the weights w = {vector(w)}, bias first."
        + table(["example", *"ABCD"], [["x", *x], ["y", *y]]),
        [Number("What is its mean squared error on these examples?", loss, slips)],
        [
            f"The predictions w₀ + w₁ x are {vector(X @ w)}.",
            f"The residuals y − ŷ are {vector(residuals)}.",
            f"The mean of their squares is {worked(total(given(r) ** 2 for r in residuals) / 4)}.",
        ],
    )


@kind("03", points=3)
def regression_step(rng: Random) -> Problem:
    """A step of gradient descent for a line."""
    x = np.sort(rng.choice(range(1, 5), 2, replace=False))
    y = rng.randint(0, 9, 2)
    X = np.c_[np.ones(2), x]
    w = rng.randint(-1, 3, 2)
    eta = rng.choice([0.05, 0.1, 0.2])
    gradient = squared_gradient(w, X, y)
    errors = X @ w - y
    slopes = [worked(2 * total(errors) / 2), worked(2 * dot(errors, x) / 2)]
    shares = {"Step against the gradient.": -1, "Take the mean of 2 (ŷ − y) x, not the sum.": 2}
    return Problem(
        f"A line has the weights w = {vector(w)}, bias first. Take one step of gradient descent "
        f"on the mean squared error of both examples, with η = {digits(eta)}."
        + table(["example", "x", "y"], zip("AB", x, y)),
        [
            Number(
                f"What is the new w{j}?", old - step, {s: old - k * step for s, k in shares.items()}
            )
            for j, old, step in zip("₀₁", w, eta * gradient)
        ],
        [
            f"The predictions are {vector(X @ w)}, so the errors ŷ − y are {vector(errors)}.",
            f"The slope is the mean of 2 (ŷ − y) x. Along w₀, where x₀ is 1, it is {slopes[0]}.",
            f"Along w₁ it is {slopes[1]}.",
            *(f"w{j} = {worked(old - eta * g)}." for j, old, g in zip("₀₁", w, slopes)),
        ],
    )
