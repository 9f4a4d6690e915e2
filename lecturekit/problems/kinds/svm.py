"""Lesson 14: the hinge loss and the margin."""

import numpy as np

from lecturekit.models.svm import hinge_loss
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    dot,
    given,
    kind,
    need,
    sqrt,
    table,
    total,
    vector,
    worked,
)


@kind("14", points=3)
def hinge_and_margin(rng: Random) -> Problem:
    """The hinge loss and the margin."""
    w = rng.randint(-4, 5, 3) / 2
    X = np.c_[np.ones(3), rng.randint(-2, 3, (3, 2))]
    y = rng.permutation([1, -1, 1])
    z = X @ w
    length = np.hypot(*w[1:])
    need(w.all() and z.all() and np.any(y * z > 1) and np.any((y * z > 0) & (y * z < 1)))
    need(len(np.unique(X, axis=0)) == 3)
    losses = hinge_loss(z, y)
    margin = worked(1 / sqrt(total(given(v) ** 2 for v in w[1:])))
    slips = {
        "A loss is never below 0.": np.sum(1 - y * z),
        "A point inside the margin has a loss, even on the right side.": losses[y * z < 0].sum(),
    }
    widths = {
        "Leave the bias out of the length.": 1 / np.linalg.norm(w),
        "That is the band's whole width. The margin is half of it.": 2 / length,
    }
    return Problem(
        f"A linear SVM has the weights w = {vector(w)}, bias first."
        + table(["example", "x₁", "x₂", "y"], zip("ABC", X[:, 1], X[:, 2], y)),
        [
            Number("What is the sum of the three hinge losses?", losses.sum(), slips),
            Number("How far is it from the boundary to where the score is 1?", 1 / length, widths),
        ],
        [
            *(f"{name} scores {worked(dot(w, x))}." for name, x in zip("ABC", X)),
            f"So y z is {vector(y * z)}. Add what each lacks to reach 1: {worked(total(losses))}.",
            f"The margin is 1 / ‖w‖, without the bias: {margin}.",
        ],
    )
