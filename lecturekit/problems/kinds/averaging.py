"""Lesson 02b: the mean of a perceptron's weights."""

import numpy as np

from lecturekit.problems import Number, Problem, Random, dot, kind, need, table, worked


@kind("02b")
def averaged_weight(rng: Random) -> Problem:
    """The mean of a perceptron's weights."""
    values = rng.randint(-4, 6) + np.cumsum(rng.choice([-2, -1, 1, 2], 3))
    lasted = rng.randint(1, 9, 3)
    mean = values @ lasted / lasted.sum()
    need(abs(mean - values.mean()) > 0.1 and abs(mean - values[-1]) > 0.1)
    slips = {
        "Each value counts once for every example that it lasted.": values.mean(),
        "That is the latest weight, not the mean.": values[-1],
    }
    total = dot(values, lasted)
    return Problem(
        "In one run of a perceptron, a weight had three values in turn. Each lasted for some "
        "examples." + table(["in turn", "value", "examples"], zip("ABC", values, lasted)),
        [Number("What is this weight in the averaged perceptron?", mean, slips)],
        [
            f"The run saw {lasted.sum()} examples. Add up the weight after each, and divide.",
            f"{worked(total / lasted.sum())}.",
        ],
    )
