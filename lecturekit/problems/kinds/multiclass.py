"""Lesson 07: one-vs-one and one-vs-rest."""

from itertools import combinations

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
    worked,
)
from lecturekit.problems.kinds._shared import TOPICS


@kind("07")
def one_vs_one_votes(rng: Random) -> Problem:
    """One-vs-one votes."""
    pairs = np.array(list(combinations(range(4), 2)))
    z = rng.randint(-25, 26, 6) / 10
    winners = np.where(z > 0, pairs[:, 1], pairs[:, 0])
    K = rng.randint(5, 13)
    votes = np.bincount(winners, minlength=4)
    need(z.all() and np.sum(votes == votes.max()) == 1)
    others = {str(t): f"It wins {n} of its three duels." for t, n in zip(TOPICS, votes) if n < 3}
    slips = {"Each pair needs only one classifier.": K * (K - 1), "That is one-vs-rest.": K}
    return Problem(
        "One-vs-one gives a text these scores. A positive score is a vote for the second class."
        + table(["first", "second", "score"], zip(*TOPICS[pairs.T], z)),
        [
            Choice("Which class wins?", str(TOPICS[votes.argmax()]), others),
            Number(f"How many classifiers would {K} classes need?", K * (K - 1) / 2, slips, 0),
        ],
        [
            f"From the top, the votes go to {', '.join(TOPICS[winners])}.",
            f"So {TOPICS[votes.argmax()]} has the most, {votes.max()}.",
            f"There is a classifier for each pair of classes: {worked(given(K) * (K - 1) / 2)}.",
        ],
    )


@kind("07")
def one_vs_rest_claims(rng: Random) -> Problem:
    """One-vs-rest claims."""
    z = rng.choice(range(-30, 16), 4, replace=False) / 10
    best = z.argmax()
    claims = np.sum(z > 0)
    need(z.all() and claims != 1 and np.abs(z).argmax() != best)
    others = {str(t): "Take the highest score, with its sign." for t in np.delete(TOPICS, best)}
    return Problem(
        "The four classifiers of one-vs-rest give a text these scores."
        + table(["class", "score"], zip(TOPICS, z)),
        [
            Number(
                "How many of them claim the text for their class?",
                claims,
                {"Each classifier answers by itself, by the sign of its score.": 1},
                places=0,
            ),
            Choice("Which class is predicted?", str(TOPICS[best]), others),
        ],
        [
            f"A classifier claims the text if its score is above 0. Count those: {claims}.",
            f"The highest score decides in any case: {digits(z[best])}, for {TOPICS[best]}.",
        ],
    )
