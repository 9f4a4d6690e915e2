"""Lesson 15: the impurity of a split."""

from lecturekit.models.tree import gini
from lecturekit.problems import Number, Problem, Random, dot, given, kind, table, total, worked


@kind("15", points=3)
def split_gini(rng: Random) -> Problem:
    """The Gini impurity of a split."""
    counts = rng.randint(1, 13, (2, 2))
    sizes = counts.sum(axis=1)
    sides = gini(counts)
    shown = [worked(1 - total((given(c) / own.sum()) ** 2 for c in own)) for own in counts]
    slips = {
        "Weight each side by its share of the examples.": sides.mean(),
        "That is the impurity before the split.": gini(counts.sum(axis=0)),
    }
    return Problem(
        "A tree's question sends these numbers of examples to its two sides."
        + table(["side", "class A", "class B"], zip(["yes", "no"], *counts.T)),
        [
            Number(
                "What is the Gini impurity of the yes side?",
                sides[0],
                {"Subtract the sum of the squared shares from 1.": 1 - sides[0]},
            ),
            Number("What impurity remains after the split?", sides @ sizes / sizes.sum(), slips),
        ],
        [
            f"The yes side has {shown[0]}.",
            f"The no side has {shown[1]}.",
            f"Weight them by their sizes: {worked(dot(sizes, shown) / sizes.sum())}.",
        ],
    )
