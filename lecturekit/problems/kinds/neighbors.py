"""Lesson 16: distances and votes."""

import numpy as np

from lecturekit.models import KNearestNeighbors
from lecturekit.problems import (
    Choice,
    Number,
    Problem,
    Random,
    given,
    kind,
    need,
    sqrt,
    table,
    total,
    vector,
    worked,
)


@kind("16")
def neighbors_vote(rng: Random) -> Problem:
    """A vote of the nearest neighbors."""
    X = rng.randint(0, 9, (6, 2))
    query = rng.randint(2, 7, 2)
    y = rng.permutation(["fig", "pear"] * 3)
    squares = np.sum((X - query) ** 2, axis=1)
    need(len(set(squares)) == 6 and squares.all())
    model = KNearestNeighbors(3).fit(X, y)
    nearest = np.argsort(squares)[:3]
    right = str(model.predict([query])[0])
    gaps = X[nearest[0]] - query
    distance = worked(sqrt(total(given(gap) ** 2 for gap in gaps)))
    wrong = {"pear" if right == "fig" else "fig": "All three of the nearest points get a vote."}
    slips = {"Take the square root.": squares.min(), "Square the differences.": np.abs(gaps).sum()}
    return Problem(
        f"The query is q = {vector(query)}, and these are the training points."
        + table(["point", "x₁", "x₂", "label"], zip("ABCDEF", *X.T, y)),
        [
            Number("How far away is the nearest point?", model.kneighbors([query])[0][0, 0], slips),
            Choice("Which label does a vote with k = 3 give?", right, wrong),
        ],
        [
            f"The squared distances, from A to F, are {vector(squares)}.",
            f"The nearest is {'ABCDEF'[nearest[0]]}, at {distance}.",
            f"The three nearest have the labels {', '.join(y[nearest])}. So {right} wins.",
        ],
    )
