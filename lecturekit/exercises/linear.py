"""Exercises for lesson 01."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        (np.array([1, 1, -1, -1]), np.array([1, -1, -1, -1])),
        (np.array([1, -1, -1, -1, 1]), np.array([1, 1, 1, 1, 1])),
        (np.array([-1, 1]), np.array([-1, 1])),
        (np.array([-1, -1, 1]), np.array([1, 1, -1])),
        (np.array([1, -1, 1]), np.array([1, -1, -1])),
    ],
    hints=[
        "Count the places where the two arrays agree, and divide by how many places there are.",
        "`y == y_hat` is an array of True and False. True counts as 1, so its mean is the answer.",
    ],
    slips={
        "That is the number of right answers. Divide it by `len(y)` to get their share.": (
            lambda y, y_hat: np.sum(y == y_hat)
        ),
        "That is the share of mistakes. Count where the arrays agree, with `==`.": (
            lambda y, y_hat: np.mean(y != y_hat)
        ),
        "That is a percentage. Return a share from 0 to 1.": (
            lambda y, y_hat: 100 * np.mean(y == y_hat)
        ),
        "A good start: that says which answers are right. Now take the mean of it.": (
            lambda y, y_hat: y == y_hat
        ),
    },
)
def accuracy(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.mean(y == y_hat)


@exercise(
    cases=[
        (np.array([[2.0, 1], [0, 3]]), np.array([-1.0, 2, -1])),
        (np.array([[4.0], [-2], [0.5]]), np.array([3.0, -2])),
        (np.array([[1.0, 0, 2], [-1, 5, 0.5]]), np.array([0.5, 1, 2, -4])),
        (np.array([[1.0, 2], [4, -1]]), np.array([1, 2, -3]) / 7),
    ],
    hints=[
        "`w` is one longer than a row of `X`: `w[0]` is the bias, and `w[1:]` is the rest.",
        "`X @ w[1:]` gives one number for each row. Add the bias to all of them.",
    ],
    slips={
        "The bias is missing. Add `w[0]` to every score.": lambda X, w: X @ w[1:],
        "The bias comes first in `w`, not last.": lambda X, w: X @ w[:-1] + w[-1],
        "The bias is added, not subtracted.": lambda X, w: X @ w[1:] - w[0],
        "`*` multiplies but does not add up. Use `@`.": lambda X, w: w[0] + X * w[1:],
        "The bias is added once for each feature. Add it once for each row.": (
            lambda X, w: (w[0] + X * w[1:]).sum(axis=1)
        ),
    },
)
def scores(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return w[0] + X @ w[1:]


@exercise(
    cases=[
        (np.array([5.0, 2, 7, 3, 9, 6]), np.array([1, -1, 1, -1, 1, -1])),
        (np.array([0.3, 0.1, 0.4, 0.2]), np.array([1, -1, 1, -1])),
        (np.array([-4.0, -3, -2, -1, 6]), np.array([1, 1, 1, -1, 1])),
        (np.array([1.0, 2, 3, 4, 5, 6]), np.array([1, 1, -1, -1, -1, -1])),
        (np.array([2.0, 2, 2, 2, 1, 8]), np.array([-1, -1, 1, 1, -1, 1])),
        (np.array([1.0, 2, 3, 4, 50]), np.array([-1, 1, 1, 1, 1])),
    ],
    hints=[
        "The count changes only when the threshold passes a value of `x`. So try each of those "
        "values, and one more below them all.",
        "`np.sum(np.where(x > t, 1, -1) != y)` counts the mistakes of one `t`. Collect the counts "
        "in a list, and take its `min`.",
    ],
    slips={
        "Also try a threshold below all the values, which says +1 for every example.": (
            "-np.inf, ",
            "",
        ),
        "Also try a threshold that says −1 for every example. With `x > t`, the largest value "
        "does that.": ("[-np.inf, *x]", "x - 1e-9"),
        "That is the share of mistakes. Return their number.": (
            "min(counts)",
            "min(counts) / len(x)",
        ),
        "That counts the right answers, or has the sides swapped. A mistake is where "
        "`np.where(x > t, 1, -1) != y`.": ("!=", "=="),
    },
)
def fewest_mistakes(x: np.ndarray, y: np.ndarray) -> int:
    counts = []
    for t in [-np.inf, *x]:
        y_hat = np.where(x > t, 1, -1)
        counts.append(np.sum(y_hat != y))
    return min(counts)


@task(
    hints=[
        "Count the listed words as in the first picture, and make the guesses as in the cell that "
        "prints mistakes. Do that in a loop over `range(-2, 4)`.",
        'Append `np.mean(guesses == films["sentiment"])` to a list for each lead. Then call '
        "`ax.plot(leads, accuracies)`.",
    ],
    slips={
        "A lead of exactly that much is enough. Compare with `>=`, not `>`.": (">=", ">"),
        'Those are the product reviews. Load `"film_reviews"`, and count their words.': (
            "film_reviews",
            "product_reviews",
        ),
    },
    tolerance=0.005,  # lets accuracies be rounded to two places
)
def film_leads() -> Any:
    import matplotlib.pyplot as plt
    import numpy as np

    from lecturekit import datasets
    from lecturekit.features import listed_words

    films = datasets.load("film_reviews")
    film_counts = listed_words(films["text"], datasets.load("opinion_lexicon")).map(len)
    lead = film_counts["positive words"] - film_counts["negative words"]
    leads = range(-2, 4)
    accuracies = []
    for least in leads:
        guesses = np.where(lead >= least, "positive", "negative")
        accuracies.append(np.mean(guesses == films["sentiment"]))
    _, ax = plt.subplots()
    ax.plot(leads, accuracies, marker="o")
    ax.set(xlabel="least lead of the positive words", ylabel="accuracy")
    return ax
