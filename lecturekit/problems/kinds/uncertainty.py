"""Lesson 19: resamples and intervals."""

import numpy as np

from lecturekit import metrics
from lecturekit.problems import (
    Choice,
    Number,
    Problem,
    Random,
    digits,
    given,
    kind,
    need,
    table,
    total,
    vector,
    worked,
)


@kind("19")
def paired_resample(rng: Random) -> Problem:
    """One resample of the paired bootstrap."""
    a, b = (rng.rand(2, 8) < 0.7).astype(int)
    rows = np.sort(rng.randint(8, size=8))
    gains = a - b
    right = np.ones(8, int)
    lead = metrics.accuracy(right, a[rows]) - metrics.accuracy(right, b[rows])
    slips = {
        "That is the lead on the test set itself.": gains.mean(),
        "An example that is drawn twice counts twice.": gains[np.unique(rows)].mean(),
    }
    return Problem(
        "A 1 says that a model is right on an example."
        + table(["example", *"ABCDEFGH"], [["model a", *a], ["model b", *b]])
        + f"A resample draws {', '.join('ABCDEFGH'[i] for i in rows)}.",
        [Number("What is the accuracy of a minus that of b on this resample?", lead, slips)],
        [
            f"For the drawn examples, a minus b is {vector(gains[rows])}.",
            f"Their mean is {worked(total(gains[rows]) / 8)}.",
        ],
    )


@kind("19")
def reading_an_interval(rng: Random) -> Problem:
    """Reading a confidence interval."""
    lead = rng.randint(3, 40) / 10
    reach = rng.randint(6, 21) / 5
    factor = rng.randint(2, 5)
    m = rng.choice([200, 300, 500, 800])
    need(abs(lead - reach) > 0.25)
    advice = {
        "Model a is better.": "The interval includes 0.",
        "The difference is not settled.": "The interval excludes 0.",
        "The models are equally good.": "No interval this wide shows that two models are equal.",
    }
    right = "The difference is not settled." if lead < reach else "Model a is better."
    del advice[right]
    slips = {"The width shrinks with the square root of the size.": 2 * reach / factor**2}
    return Problem(
        f"On {m} test examples, model a leads model b. The 95% interval of its lead runs from "
        f"{digits(lead - reach)} to {digits(lead + reach)} points.",
        [
            Choice("What should you report?", right, advice),
            Number(
                f"How many points wide would you expect it to be with {m * factor**2} examples?",
                2 * reach / factor,
                slips,
                places=1,
            ),
        ],
        [
            f"The interval {'includes' if lead < reach else 'excludes'} 0. {right}",
            f"With {factor**2} times the examples, the width is divided by {factor}: "
            f"{worked((given(lead + reach) - (lead - reach)) / factor, 2)}.",
        ],
    )
