"""Lesson 11: penalties, and the choice of C."""

import numpy as np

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


@kind("11")
def penalties(rng: Random) -> Problem:
    """The L2 and L1 penalties."""
    w = rng.choice([-3, -2, -1.5, -0.5, 0.5, 1, 2, 3], 4)
    strength = rng.choice([0.1, 0.2, 0.5, 2])
    l2 = strength * w[1:] @ w[1:]
    l1 = strength * np.abs(w[1:]).sum()
    bias = "The bias is not penalized."
    squares = total(given(v) ** 2 for v in w[1:])
    return Problem(
        f"A model has the weights w = {vector(w)}, bias first, and λ = {digits(strength)}.",
        [
            Number("What is the L2 penalty?", l2, {bias: strength * w @ w, "That is L1.": l1}),
            Number(
                "What is the L1 penalty?",
                l1,
                {bias: strength * np.abs(w).sum(), "Drop the signs.": strength * w[1:].sum()},
            ),
            Number(
                "Which C gives this L2 penalty?", 0.5 / strength, {"That is L1's.": 1 / strength}
            ),
        ],
        [
            f"Leave out the bias. L2 adds the squares: {worked(strength * squares)}.",
            f"L1 adds the sizes: {worked(strength * total(np.abs(w[1:])))}.",
            f"For L2, C is 1 / (2 λ): {worked(1 / (2 * given(strength)))}.",
        ],
    )


@kind("11", points=1)
def choosing_c(rng: Random) -> Problem:
    """Choosing a penalty."""
    names = ["C = 0.01", "C = 0.1", "C = 1", "C = 10", "C = 100"]
    best = rng.randint(1, 4)
    train = 99 - np.cumsum(rng.randint(2, 6, 5))[::-1]
    away = np.abs(np.arange(5) - best)
    peak = train[best] - rng.randint(2, 5)
    fall = away * rng.randint(3, 6)
    noise = np.where(away > 0, rng.randint(0, 2, 5), 0)
    validation = peak - fall - noise
    need(np.all(validation < train))
    others = dict.fromkeys(np.delete(names, best).tolist(), "Go by the validation accuracy.")
    end = rng.choice([0, 4])
    if end == 0:
        right, wrong = "It underfits.", "It overfits."
        reason = "A small C is a strong penalty: it does poorly even on its training data."
    else:
        right, wrong = "It overfits.", "It underfits."
        reason = "A large C is a weak penalty: it does best in training, and worse on new data."
    return Problem(
        "These are the accuracies of five models, in percent."
        + table(["model", "training", "validation"], zip(names, train, validation)),
        [
            Choice("Which model should you keep?", names[best], others),
            Choice(f"What is wrong at {names[end]}?", right, {wrong: reason}),
        ],
        [f"The validation accuracy is highest at {names[best]}.", f"{reason} {right}"],
    )
