"""Lesson 05: steps, epochs and learning rates."""

import numpy as np

from lecturekit.models.linear_regression import squared_gradient, squared_loss
from lecturekit.models.logistic import logistic_gradient
from lecturekit.problems import (
    Choice,
    Number,
    Problem,
    Random,
    digits,
    dot,
    exp,
    given,
    kind,
    need,
    table,
    vector,
    worked,
)


@kind("05", points=3)
def logistic_step(rng: Random) -> Problem:
    """A step of stochastic gradient descent."""
    w = rng.randint(-3, 4, 3) / 2
    x = np.r_[1, rng.choice([-3, -2, 2, 3], 2)]
    y = rng.randint(2)
    eta = rng.choice([0.2, 0.5, 1])
    z = worked(dot(w, x))
    need(0 < abs(z.value) <= 2)
    p = worked(1 / (1 + exp(-z.value)))
    error = worked(p - y)
    step = eta * logistic_gradient(w, x[None], np.array([y]))
    slips = {
        "Step against the gradient.": w + step,
        "The error is p − y. Put the score through the sigmoid.": w - eta * (z.value - y) * x,
    }
    return Problem(
        f"Logistic regression has the weights w = {vector(w)}, bias first. Make one update with "
        f"η = {digits(eta)}, on the example x = {vector(x[1:])} with the label y = {y}.",
        [
            Number(f"What is the new w{name}?", (w - step)[j], {s: v[j] for s, v in slips.items()})
            for j, name in enumerate("₀₁")
        ],
        [
            f"With x₀ as 1, the score is {z}, and p is {p}.",
            f"The error p − y is {error}.",
            f"Subtract η times error times input. w₀ = {worked(w[0] - eta * error * 1)}.",
            f"w₁ = {worked(w[1] - eta * error * x[1])}.",
        ],
    )


@kind("05", points=1)
def updates_in_a_run(rng: Random) -> Problem:
    """Epochs and updates."""
    size = rng.choice([8, 16, 20, 32, 50])
    batches = rng.randint(6, 31)
    epochs = rng.randint(3, 13)
    m = size * batches
    slips = {
        "That is one epoch's number of updates.": batches,
        "That would be batch descent, with one update in each epoch.": epochs,
        "That would be stochastic descent, with an update for every example.": m * epochs,
    }
    return Problem(
        f"Mini-batch descent runs for {epochs} epochs on {m} examples, in batches of {size}.",
        [Number("How many updates does it make?", batches * epochs, slips, places=0)],
        [
            f"An epoch reads every example once, in {worked(given(m) / size)} batches.",
            f"Each batch gives one update, so there are {worked(given(batches) * epochs)}.",
        ],
    )


@kind("05", points=1)
def reading_loss_curves(rng: Random) -> Problem:
    """Three learning rates."""
    X = np.ones((2, 1))
    y = rng.randint(4, 10) + np.array([-1, 1]) * rng.randint(2, 9) / 10
    rates = [rng.randint(1, 4) / 100, rng.randint(20, 36) / 100, rng.randint(102, 111) / 100]
    curves = []
    for eta in rates:
        w = np.zeros(1)
        losses = []
        for _ in range(5):
            losses.append(digits(squared_loss(w, X, y), 1))
            w = w - eta * squared_gradient(w, X, y)
        curves.append(losses)
    slow, good, wild = names = [f"run {name}" for name in rng.permutation([*"ABC"])]
    falls = "Its loss falls quickly and levels off, so that rate is fine."
    crawls = "Its loss falls, though slowly."
    grows = "Its loss grows, so its steps overshoot."
    return Problem(
        "Three runs of batch descent differ only in their learning rate. These are their losses."
        + table(["updates", *"01234"], sorted([n, *curve] for n, curve in zip(names, curves))),
        [
            Choice("Which run's rate is too large?", wild, {slow: crawls, good: falls}),
            Choice("Which run's rate is too small?", slow, {wild: grows, good: falls}),
        ],
        [f"Look at {wild}. {grows}", f"Look at {slow}. {crawls} A larger rate would save time."],
    )
