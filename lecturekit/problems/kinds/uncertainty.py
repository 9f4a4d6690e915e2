"""Lessons 19 and 19b: resamples, intervals and calibration."""

import numpy as np

from lecturekit import metrics
from lecturekit.problems import (
    Choice,
    Number,
    Problem,
    Random,
    digits,
    dot,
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


@kind("19b")
def mean_gap(rng: Random) -> Problem:
    """The calibration error of three bins."""
    counts = rng.choice([20, 40, 50, 100], size=3)
    mean_p = np.array([rng.randint(1, 5), rng.randint(8, 13), rng.randint(16, 20)]) / 20
    shares = np.array([rng.randint(1, 5), rng.randint(3, 8), rng.randint(6, 10)]) / 10
    positives = np.rint(shares * counts).astype(int)
    gaps = np.abs(shares - mean_p)
    error = np.average(gaps, weights=counts)
    slips = {
        "Weight each gap by its bin's share of the examples.": gaps.mean(),
        "Gaps above and below the diagonal do not cancel.": abs(
            np.average(shares - mean_p, weights=counts)
        ),
    }
    need(abs(error - gaps.mean()) > 0.01)
    rows = zip(["low", "middle", "high"], counts, positives, mean_p)
    return Problem(
        "A model's test examples are sorted into three bins by their predicted probability p."
        + table(["bin", "examples", "positive ones", "mean p"], [list(row) for row in rows]),
        [Number("What is the calibration error, the mean gap?", error, slips, places=3)],
        [
            f"The shares of positives are {vector(shares)}.",
            f"Their distances from the mean p are {vector(gaps)}.",
            f"Weighted by the bins' sizes: {worked(dot(counts, gaps) / counts.sum(), 4)}.",
        ],
    )
