"""Lesson 21: perplexity, smoothing and temperature."""

import numpy as np

from lecturekit.models.naive_bayes import smoothed
from lecturekit.models.softmax import softmax
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    exp,
    given,
    kind,
    log,
    table,
    total,
    vector,
    worked,
)


@kind("21")
def perplexity(rng: Random) -> Problem:
    """Perplexity."""
    p = rng.choice([0.05, 0.1, 0.2, 0.25, 0.4, 0.5, 0.6, 0.8], 4)
    loss = worked(-total(map(log, p)) / 4, 4)
    slips = {
        "That is the cross-entropy. Take its exponential.": loss.value,
        "Average the logs of the probabilities, not the probabilities.": 1 / p.mean(),
        "Take the mean of the losses, not their sum.": 1 / p.prod(),
    }
    return Problem(
        f"A language model gives the four symbols of a text the probabilities p = {vector(p)}.",
        [
            Number(
                "What is its perplexity on this text?", np.exp(-np.log(p).mean()), slips, places=1
            )
        ],
        [f"The cross-entropy is {loss}.", f"The perplexity is {worked(exp(loss), 2)}."],
    )


@kind("21", points=3)
def next_symbol(rng: Random) -> Problem:
    """Smoothed counts, and a temperature."""
    counts = rng.permutation([0, *rng.randint(1, 12, 2)])
    T = rng.choice([0.5, 2])
    c = counts.argmax()
    P = smoothed(counts[None], 1)[0]
    shown = [worked((given(n) + 1) / (given(counts.sum()) + 3)) for n in counts]
    powers = [p ** (1 / T) for p in shown]
    slips = {
        "Divide the log probabilities by T. You multiplied.": softmax(np.log(P) * T)[c],
        "Bring the sum back to 1.": P[c] ** (1 / T),
    }
    return Problem(
        "A language has three symbols. In training, some context was followed by each this often."
        + table(["symbol", "count"], zip("abc", counts))
        + f"The model smooths with α = 1. Text is then sampled at the temperature T = {digits(T)}.",
        [
            Number(
                f'What is the model\'s probability of "{"abc"[c]}"?',
                P[c],
                {"Add α to every count.": counts[c] / counts.sum()},
            ),
            Number(
                f'With what probability is "{"abc"[c]}" drawn?', softmax(np.log(P) / T)[c], slips
            ),
        ],
        [
            f"The smoothed probabilities are {'; '.join(map(str, shown))}.",
            f"Dividing their logs by T raises each to the power {digits(1 / T)}.",
            f"Divide by the new sum: {worked(powers[c] / total(powers))}.",
        ],
    )
