"""Lesson 06: softmax, its loss and its slopes."""

import numpy as np

from lecturekit.models.logistic import sigmoid
from lecturekit.models.softmax import log_softmax, softmax, softmax_gradient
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
    worked,
)
from lecturekit.problems.kinds._shared import NATURAL_LOG, TOPICS


@kind("06")
def softmax_probability(rng: Random) -> Problem:
    """Softmax and its loss."""
    z = rng.choice(range(-3, 6), 3, replace=False) / 2
    c = rng.randint(3)
    need(softmax(z)[c] > 0.08)
    powers = [worked(exp(score)) for score in z]
    p = worked(powers[c] / total(powers), 4)
    loss = -log_softmax(z)[c]
    slips = {
        "Take e to the power of each score before you divide.": z[c] / z.sum(),
        "That is the sigmoid of one score. Softmax compares all three.": sigmoid(z[c]),
    }
    return Problem(
        f"Softmax regression gives a text these scores. Its true class is {TOPICS[c]}."
        + table(["class", "score"], zip(TOPICS, z)),
        [
            Number("What probability does the true class get?", softmax(z)[c], slips),
            Number(
                "What is the cross-entropy of this text?",
                loss,
                {NATURAL_LOG: loss / np.log(10), "The loss is minus the log.": -loss},
            ),
        ],
        [
            f"Take the exponentials: {'; '.join(map(str, powers))}.",
            f"Divide that of {TOPICS[c]} by their sum: {p}.",
            f"The loss is minus its log: {worked(-log(p))}.",
        ],
    )


@kind("06")
def softmax_slopes(rng: Random) -> Problem:
    """The gradient of softmax regression."""
    p = (1 + rng.multinomial(17, [1 / 3] * 3)) / 20
    x = rng.randint(2, 6)
    true, other, _ = rng.permutation(3)
    slopes = softmax_gradient(np.log(p)[:, None] / x, np.array([[x]]), np.eye(3)[[true]])[:, 0]
    return Problem(
        f'A text has the true class {TOPICS[true]}, and the word "new" {x} times. '
        "Softmax regression gives it these probabilities."
        + table(["class", "p"], zip(TOPICS, p))
        + "Find the slope of this text's loss along the weight of that word.",
        [
            Number(
                f"What is it for the class {TOPICS[c]}?",
                slopes[c],
                {"The error is p − y.": -slopes[c], "Multiply by the word's count.": slopes[c] / x},
            )
            for c in (true, other)
        ],
        [
            "Each slope is the class's error p − y times the input. Only the true class has y = 1.",
            f"For {TOPICS[true]} it is {worked((given(p[true]) - 1) * x)}.",
            f"For {TOPICS[other]} it is {worked((given(p[other]) - 0) * x)}.",
        ],
    )
