"""Lesson 26: agreement between two people."""

from lecturekit.metrics import cohen_kappa
from lecturekit.problems import Number, Problem, Random, dot, kind, table, total, vector, worked
from lecturekit.problems.kinds._shared import labels_of


@kind("26", points=3)
def agreement(rng: Random) -> Problem:
    """Cohen's kappa."""
    m = rng.choice([20, 50, 100])
    counts = 1 + rng.multinomial(m - 4, [0.6, 0.1, 0.1, 0.2]).reshape(2, 2)
    a = counts.sum(axis=1) / m
    b = counts.sum(axis=0) / m
    observed = worked(total(counts.diagonal()) / m)
    chance = worked(dot(a, b), 4)
    against_half = (observed.value - 0.5) / (1 - 0.5)
    slips = {
        "That is the observed agreement.": observed.value,
        "Chance depends on how often each uses each label. It is not one half.": against_half,
    }
    return Problem(
        "Two people have labeled the same mails."
        + table(["", "B: not spam", "B: spam"], zip(["A: not spam", "A: spam"], *counts.T)),
        [
            Number(
                "What is their chance agreement?",
                a @ b,
                {"Add the chance that both say spam.": a[0] * b[0]},
            ),
            Number("What is Cohen's κ?", cohen_kappa(*labels_of(counts)), slips),
        ],
        [
            f"The observed agreement is {observed}.",
            f"A's rates are {vector(a)}, and B's {vector(b)}. So chance gives {chance}.",
            f"κ is {worked((observed - chance) / (1 - chance))}.",
        ],
    )
