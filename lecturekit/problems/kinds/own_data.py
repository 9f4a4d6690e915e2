"""Lesson 18: a baseline."""

import numpy as np

from lecturekit import metrics
from lecturekit.problems import Number, Problem, Random, kind, table, total, worked


@kind("18", points=1)
def baseline(rng: Random) -> Problem:
    """A baseline."""
    train = rng.choice(range(20, 90), 3, replace=False)
    test = rng.randint(5, 40, 3)
    y = np.repeat(range(3), test)
    common = train.argmax()
    accuracy = metrics.accuracy(y, np.full_like(y, common))
    slips = {
        "The baseline picks its class on the training rows.": test.max() / test.sum(),
        "That is its accuracy on the training rows.": train.max() / train.sum(),
    }
    return Problem(
        "A table was split into these numbers of rows."
        + table(["class", "training", "test"], zip("ABC", train, test)),
        [Number("What is the baseline's test accuracy?", accuracy, slips)],
        [
            f"The most common training label is {'ABC'[common]}, so the baseline always says that.",
            f"Its share of the test rows is {worked(test[common] / total(test))}.",
        ],
    )
