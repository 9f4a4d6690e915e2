"""Lesson 25: label words."""

import numpy as np

from lecturekit.models.softmax import softmax
from lecturekit.problems import Number, Problem, Random, digits, given, kind, need, table, worked


@kind("25")
def label_words(rng: Random) -> Problem:
    """Label words, and a threshold."""
    no, yes = P = rng.randint([[2], [10]], [[20], [50]], (2, 5)) / 100
    p = softmax(np.log(P.T))[:, 1]
    need(np.diff(np.sort(p)).min() > 0.03 and np.median(p) > 0.6)
    shares = [worked(b / (given(a) + b)) for a, b in zip(no, yes)]
    slips = {"Divide by the sum of both label words' probabilities.": yes[0]}
    return Problem(
        'A prompt has the label words "no" and "yes". A language model gives them these '
        "probabilities, for five texts." + table(["text", *"ABCDE"], [["no", *no], ["yes", *yes]]),
        [
            Number("What is text A's probability of the class yes?", p[0], slips),
            Number(
                "As the threshold, take the median of all five such probabilities. What is it?",
                np.median(p),
                {"Take the median of the shares of yes.": np.median(yes)},
            ),
        ],
        [
            *(f"The share of yes for {name} is {share}." for name, share in zip("ABCDE", shares)),
            f"The middle one of these is {digits(np.median([s.value for s in shares]))}.",
        ],
    )
