"""Lessons 04 and 04b: odds, the sigmoid and the likelihood."""

import numpy as np

from lecturekit.models.logistic import cross_entropy, sigmoid
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    exp,
    given,
    kind,
    log,
    need,
    table,
    total,
    vector,
    worked,
)
from lecturekit.problems.kinds._shared import NATURAL_LOG


@kind("04")
def odds_and_logit(rng: Random) -> Problem:
    """Odds and the logit."""
    m = rng.choice([20, 25, 40, 50, 60, 80])
    spam = rng.randint(m // 6, m - m // 6)
    p = spam / m
    odds = worked(given(spam) / (m - spam))
    z = np.log(p / (1 - p))
    slips = {"That is the probability.": p, "Those are the odds against spam.": (1 - p) / p}
    return Problem(
        f"Of {m} mails that look alike to a model, {spam} are spam. "
        "The model's probability of spam is just this share.",
        [
            Number("What are the odds of spam?", p / (1 - p), slips),
            Number(
                "What is the model's score, the logit?",
                z,
                {NATURAL_LOG: z / np.log(10), "Take the log of the odds, not of p.": np.log(p)},
            ),
        ],
        [
            f"The odds p / (1 − p) compare spam with the rest: {odds}.",
            f"The logit is their natural logarithm: {worked(log(odds))}.",
        ],
    )


@kind("04")
def sigmoid_probability(rng: Random) -> Problem:
    """A sigmoid's probability and midpoint."""
    w0 = -rng.randint(2, 13) / 2
    w1 = rng.choice([0.2, 0.4, 0.5, 0.8, 2])
    x = rng.randint(1, 16)
    z = worked(w0 + given(w1) * x)
    need(0 < abs(z.value) < 3)
    slips = {
        "That is the other class's probability. The exponent is −z.": sigmoid(-z.value),
        "That is the score. Put it through the sigmoid.": z.value,
    }
    return Problem(
        f"Logistic regression with one feature has the weights w = {vector([w0, w1])}, bias first. "
        f"An example has x = {x}.",
        [
            Number("What is its probability of class 1?", sigmoid(w0 + w1 * x), slips),
            Number(
                "At which x is the probability one half?",
                -w0 / w1,
                {"Check the sign: w₁ x = −w₀.": w0 / w1, "Solve for z = 0.": (0.5 - w0) / w1},
            ),
        ],
        [
            f"The score is {z}.",
            f"The sigmoid makes it {worked(1 / (1 + exp(-z.value)))}.",
            f"The probability is one half where the score is 0, at {worked(-given(w0) / w1)}.",
        ],
    )


@kind("04b")
def likelihood_and_loss(rng: Random) -> Problem:
    """Likelihood and cross-entropy."""
    p = rng.randint(2, 19, 3) / 20
    y = rng.permutation([0, 1, rng.randint(2)])
    true = np.where(y == 1, p, 1 - p)
    loss = cross_entropy(np.log(p / (1 - p)), y).mean()
    flip = "An example with y = 0 has the probability 1 − p."
    slips = {flip: -np.log(p).mean(), "Take the mean.": 3 * loss, NATURAL_LOG: loss / np.log(10)}
    return Problem(
        "A model gives three examples these probabilities of class 1."
        + table(["example", "p", "label y"], zip("ABC", p, y)),
        [
            Number("What is the likelihood?", np.exp(-3 * loss), {flip: p.prod()}, places=3),
            Number("What is the mean cross-entropy?", loss, slips),
        ],
        [
            f"The true label gets p if y is 1, and 1 − p if it is 0: {vector(true)}.",
            f"The likelihood is their product, {worked(given(true[0]) * true[1] * true[2], 4)}.",
            f"The mean of their negative logs is {worked(-total(map(log, true)) / 3)}.",
        ],
    )
