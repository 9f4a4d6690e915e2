"""Lesson 12: naive Bayes as a linear model."""

import numpy as np

from lecturekit.models.logistic import sigmoid
from lecturekit.problems import Number, Problem, Random, digits, exp, given, kind, log, need, worked


@kind("12")
def bayes_weight(rng: Random) -> Problem:
    """A weight of naive Bayes, and a copied word."""
    P = rng.choice(range(2, 40), 2, replace=False) / 1000
    copies = rng.randint(2, 6)
    w = np.log(P[1]) - np.log(P[0])
    need(0.2 < abs(w) < 1.1)
    weight = worked(log(given(P[1]) / P[0]))
    z = worked(copies * weight)
    slips = {"Class 1 goes on top.": -w, "Take the log of that ratio.": P[1] / P[0]}
    p_slips = {
        "Naive Bayes counts every copy as fresh evidence.": sigmoid(w),
        "That is the score. Put it through the sigmoid.": copies * w,
    }
    return Problem(
        f'Naive Bayes has equal priors. The word "plot" has the probability {digits(P[1])} in '
        f'class 1 and {digits(P[0])} in class 0. A text is just "plot", {copies} times over.',
        [
            Number("What is the word's weight, in the model's linear form?", w, slips),
            Number("What is the text's probability of class 1?", sigmoid(copies * w), p_slips),
        ],
        [
            f"The weight is the difference of the logs, or the log of the ratio: {weight}.",
            f"Equal priors make the bias 0, so the score is {z}.",
            f"The sigmoid makes it {worked(1 / (1 + exp(-z.value)))}.",
        ],
    )
