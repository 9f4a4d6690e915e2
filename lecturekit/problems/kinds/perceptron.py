"""Lesson 02: the perceptron's updates, and its criterion."""

from itertools import islice

import numpy as np

from lecturekit.models.perceptron import perceptron_steps, threshold
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    dot,
    given,
    kind,
    need,
    table,
    vector,
    worked,
)


@kind("02", points=3)
def perceptron_updates(rng: Random) -> Problem:
    """Two perceptron updates."""
    X = np.c_[np.ones(3), rng.randint(-3, 4, (3, 2))]
    y = rng.permutation([1, -1, 1])
    start = rng.randint(-2, 3, 3)
    eta = rng.choice([0.5, 1, 2])
    run = [step for step, _ in islice(perceptron_steps(X, y, start, eta, lambda rows: rows[:1]), 3)]
    need(len(run) == 3 and len(np.unique(X, axis=0)) == 3)
    need(all((X @ step.w).all() for step in run[:2]))
    steps = []
    for before in run[:2]:
        i = np.flatnonzero(threshold(X @ before.w) != y)[0]
        scores = (f"{name} scores {worked(dot(before.w, x))}" for name, x in zip("ABC", X[: i + 1]))
        new = (worked(w + given(eta) * y[i] * x) for w, x in zip(before.w, X[i]))
        steps += [
            f"With w = {vector(before.w)}, {'; '.join(scores)}. The first mistake is {'ABC'[i]}.",
            "Add η y x. " + "; ".join(f"w{j} = {w}" for j, w in zip("₀₁₂", new)) + ".",
        ]
    once = run[1].w
    twice = run[2].w
    slips = {
        "That is the weight after one update.": once,
        "The update adds η y x. Check the signs.": 2 * start - twice,
    }
    return Problem(
        f"A perceptron starts at w = {vector(start)}, bias first, with η = {digits(eta)}. "
        "Each update uses the topmost example that is then misclassified. Make two updates."
        + table(["example", "x₁", "x₂", "y"], zip("ABC", X[:, 1], X[:, 2], y)),
        [
            Number("What is w₀ then?", twice[0]),  # A slip often gives this one right.
            Number("What is w₁ then?", twice[1], {advice: w[1] for advice, w in slips.items()}),
            Number("What is w₂ then?", twice[2], {advice: w[2] for advice, w in slips.items()}),
        ],
        steps,
    )


@kind("02")
def perceptron_criterion(rng: Random) -> Problem:
    """The perceptron criterion."""
    z = rng.randint(-9, 10, 5) / 2
    y = rng.choice([-1, 1], 5)
    wrong = threshold(z) != y
    need(z.all() and 2 <= wrong.sum() <= 3)
    slips = {
        "Add up the mistakes only.": -y @ z,
        "That is the number of mistakes. Add up their −y z.": wrong.sum(),
        "Each mistake adds −y z, which is positive.": y[wrong] @ z[wrong],
    }
    return Problem(
        "A perceptron gives five examples these scores."
        + table(["example", *"ABCDE"], [["score z", *z], ["label y", *y]]),
        [Number("What is the perceptron criterion E(w)?", -y[wrong] @ z[wrong], slips)],
        [
            f"Score and label differ in sign for {', '.join(np.array([*'ABCDE'])[wrong])}.",
            f"Add −y z for those: {worked(dot(-y[wrong], z[wrong]))}.",
        ],
    )
