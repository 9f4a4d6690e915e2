"""Lesson 01: scores and boundaries."""

import numpy as np

from lecturekit.models.perceptron import threshold
from lecturekit.problems import (
    Choice,
    Number,
    Problem,
    Random,
    dot,
    given,
    kind,
    need,
    vector,
    worked,
)


@kind("01")
def linear_score(rng: Random) -> Problem:
    """A score and its label."""
    w = rng.randint(-8, 9, 3) / 2
    x = np.r_[1, rng.randint(-4, 6, 2)]
    need(w.all() and x.all() and w @ x)
    names = {1: "positive", -1: "negative"}
    sign = int(threshold(w @ x))
    slips = {"You left out the bias w₀.": w[1:] @ x[1:], "The bias is added.": w @ x - 2 * w[0]}
    return Problem(
        f"A linear classifier has the weights w = {vector(w)}, bias first. "
        f"An example has the features x = {vector(x[1:])}.",
        [
            Number("What is its score?", w @ x, slips),
            Choice(
                "Which label does it get?", names[sign], {names[-sign]: "Look at the score's sign."}
            ),
        ],
        [
            f"Put x₀ = 1 in front, which gives {vector(x)}.",
            f"The score is {worked(dot(w, x))}.",
            f"That is {'above' if w @ x > 0 else 'below'} 0, so the label is {names[sign]}.",
        ],
    )


@kind("01")
def boundary_from_weights(rng: Random) -> Problem:
    """A boundary from its weights."""
    w0, w1, w2 = w = np.r_[rng.randint(-9, 10, 2), rng.choice([-5, -4, -2, 2, 4, 5])]
    need(w.all())
    sign = "A term changes its sign when it moves to the other side."
    return Problem(
        f"A linear classifier has the weights w = {vector(w)}, bias first. "
        "Its decision boundary is a line, x₂ = a · x₁ + b.",
        [
            Number(
                "What is the slope a?",
                -w1 / w2,
                {sign: w1 / w2, "Solve for x₂, so divide by w₂.": -w2 / w1},
            ),
            Number("What is b?", -w0 / w2, {sign: w0 / w2, "Divide the bias by w₂ too.": -w0}),
        ],
        [
            "On the boundary the score is zero: w₀ + w₁ x₁ + w₂ x₂ = 0.",
            f"Solve for x₂. The slope is −w₁ / w₂, or {worked(-given(w1) / w2)}.",
            f"The line meets the x₂ axis at −w₀ / w₂, or {worked(-given(w0) / w2)}.",
        ],
    )
