"""Lesson 15b: a round of boosting."""

from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    given,
    kind,
    need,
    table,
    total,
    worked,
)


@kind("15b", points=2)
def boosted_leaf(rng: Random) -> Problem:
    """One leaf in a round of boosting."""
    y = rng.permutation([0, 1, rng.randint(2), rng.randint(2)])
    p = rng.randint(1, 10, 4) / 10
    eta = rng.choice([0.5, 2, 3])
    z = rng.choice([-2, -1.5, -1, 1, 1.5, 2])
    answer = (y - p).mean()
    need(abs(answer) > 0.06)
    mean = total(given(label) - chance for label, chance in zip(y, p)) / 4
    answer_slips = {
        "The residual is y − p, not p − y.": -answer,
        "That is the sum of the residuals. The leaf answers with their mean.": 4 * answer,
    }
    score_slips = {
        "Multiply the leaf's answer by the learning rate.": z + answer,
        "Add the step to the score so far.": eta * answer,
    }
    return Problem(
        f"In a round of boosting with the learning rate {eta:g}, these training points fall into "
        "one leaf of the new tree. Each has its label y, and its probability p so far."
        + table(["point", "y", "p"], zip("ABCD", y, p)),
        [
            Number("What does the leaf answer?", answer, answer_slips),
            Number(
                f"A new point in this leaf had the score {digits(z)}. What is it now?",
                z + eta * answer,
                score_slips,
            ),
        ],
        [
            f"The leaf answers with the mean of the residuals y − p: {worked(mean)}.",
            f"The score becomes {worked(z + eta * given(answer))}.",
        ],
    )
