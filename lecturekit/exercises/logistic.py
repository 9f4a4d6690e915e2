"""Exercises for lessons 04 and 04b."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

logistic_gradient = deferred("lecturekit.models.logistic:logistic_gradient")
logistic_loss = deferred("lecturekit.models.logistic:logistic_loss")
sigmoid = deferred("lecturekit.models.logistic:sigmoid")

_X = np.array([[1.0, 2], [1, -1], [1, 0]])
_PAPER = (np.array([[1.0, 2], [1, -1], [1, 1], [1, 0]]), np.array([1, 0, 0, 1]), np.zeros(2))
_WIDE = (
    np.array([[1.0, -2, 1], [1, 2, 2], [1, -1, -1], [1, 3, 0], [1, 0, -2]]),
    np.array([0, 1, 0, 1, 0]),
    np.array([0.5, -1, 0.5]),
)
_ONE = (np.array([[1.0, -2, 1]]), np.array([0]), np.array([-0.5, 1, -0.5]))


@exercise(
    cases=[
        (_X[:2], np.array([0.0, 1])),
        (_X, np.array([1.0, -0.5])),
        (np.array([[1.0, 3, 1]]), np.array([-2.0, 0.5, 0.5])),
        (np.array([[1.0, 30], [1, -30]]), np.array([0.0, 1])),
    ],
    hints=[
        "There are two steps: a score for each row, as in lesson 02, and then its sigmoid.",
        "`z = X @ w` gives the scores, and `np.exp(-z)` is e⁻ᶻ for all of them at once.",
    ],
    slips={
        "That is 1 − p: the sign in the exponent is flipped. The formula has e⁻ᶻ.": (
            lambda X, w: 1 / (1 + np.exp(X @ w))
        ),
        "Those are the scores. Now put them through the sigmoid.": lambda X, w: X @ w,
        "Parentheses are missing: divide 1 by the whole of `(1 + np.exp(-z))`.": (
            lambda X, w: 1 + np.exp(-X @ w)
        ),
        "The bias is left out. `X` already has its column of ones, so use all of `w`.": (
            lambda X, w: 1 / (1 + np.exp(-X[:, 1:] @ w[1:]))
        ),
    },
)
def probability(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    z = X @ w
    return 1 / (1 + np.exp(-z))


@exercise(
    cases=[
        (np.array([0.8, 0.4]), np.array([1, 0])),
        (np.array([0.1, 0.5, 0.99]), np.array([1, 1, 0])),
        (np.array([0.001]), np.array([0])),
    ],
    hints=[
        "For each example, first find the probability that the model gave to its true label.",
        "`np.where(y == 1, p, 1 - p)` is that probability. Take `-np.log` of it, then the mean.",
    ],
    slips={
        "That is the sum. Divide by the number of examples to get the mean.": (
            lambda p, y: -np.log(np.where(y, p, 1 - p)).sum()
        ),
        "The minus sign is missing: the log of a probability is negative, and a loss is not.": (
            lambda p, y: np.log(np.where(y, p, 1 - p)).mean()
        ),
        "The examples with y = 0 are left out. Each of them costs −log(1 − p).": (
            lambda p, y: -(y * np.log(p)).mean()
        ),
        "The minus sign must cover both terms, the one for y = 0 too.": (
            lambda p, y: (-y * np.log(p) + (1 - y) * np.log(1 - p)).mean()
        ),
        "Use the natural logarithm, `np.log`, not base 2.": (
            lambda p, y: -np.log2(np.where(y, p, 1 - p)).mean()
        ),
    },
)
def mean_loss(p: np.ndarray, y: np.ndarray) -> float:
    p_true = np.where(y == 1, p, 1 - p)
    return -np.log(p_true).mean()


@exercise(
    cases=[(-6.0, 2.0, 0.5), (-6.0, 2.0, 0.9), (-41.2, 0.25, 0.2), (0.0, -1.0, 0.75)],
    hints=[
        "Which score z gives exactly the probability `threshold`? The logit undoes the sigmoid.",
        "That score is `np.log(threshold / (1 - threshold))`. Now solve w0 + w1 · x = z for x.",
    ],
    slips={
        "That is the midpoint, which is right for a threshold of 0.5 only. Use `threshold`.": (
            lambda w0, w1, threshold: -w0 / w1
        ),
        "The threshold is a probability, not a score. Take its logit first.": (
            lambda w0, w1, threshold: (threshold - w0) / w1
        ),
        "Those are the odds. The score is their logarithm.": (
            lambda w0, w1, threshold: (threshold / (1 - threshold) - w0) / w1
        ),
        "The sign of the bias is flipped: from w0 + w1 · x = z, subtract w0.": (
            lambda w0, w1, threshold: (np.log(threshold / (1 - threshold)) + w0) / w1
        ),
    },
)
def threshold_at(w0: float, w1: float, threshold: float) -> float:
    z = np.log(threshold / (1 - threshold))
    return (z - w0) / w1


@exercise(
    cases=[(0.5, 1.0, 2.0), (0.2, 0.25, 10.0), (0.9, -1.5, 1.0), (0.75, 0.4, -3.0)],
    hints=[
        "Go from the probability to the score, change the score, and go back.",
        "The score is `np.log(p / (1 - p))`, and it grows by `weight * change`.",
    ],
    slips={
        "The weight adds to the score, not to the probability. Take the logit first.": (
            lambda p, weight, change: p + weight * change
        ),
        "The odds are multiplied by that factor, not the probability.": (
            lambda p, weight, change: p * np.exp(weight * change)
        ),
        "Those are the new odds. Turn them back into a probability: odds / (1 + odds).": (
            lambda p, weight, change: p / (1 - p) * np.exp(weight * change)
        ),
        "`p` is a probability, not a score. Take its logit before you add to it.": (
            "np.log(p / (1 - p))",
            "p",
        ),
    },
)
def after_change(p: float, weight: float, change: float) -> float:
    z = np.log(p / (1 - p)) + weight * change
    return 1 / (1 + np.exp(-z))


@exercise(
    cases=[_PAPER, _WIDE, _ONE],
    hints=[
        "Get the probabilities `p`. Multiply each row of `X` by its `p - y`, and take the mean.",
        "`p = sigmoid(X @ w)`. Then `(p - y) @ X` multiplies and adds up the rows in one go.",
    ],
    slips={
        "The sign is flipped. The gradient points uphill, and has `p - y`.": (
            lambda X, y, w: -logistic_gradient(w, X, y)
        ),
        "That is the sum over the examples. Divide by `len(y)` for the mean.": (
            lambda X, y, w: logistic_gradient(w, X, y) * len(y)
        ),
        "The sigmoid is missing: compare the probability with the label, not the score.": (
            lambda X, y, w: (X @ w - y) @ X / len(y)
        ),
        "The factor 2 belongs to the squared error. The cross-entropy has none.": (
            lambda X, y, w: 2 * logistic_gradient(w, X, y)
        ),
        "`@ X` has already added up the rows, so `np.mean` averages over the weights. Divide by "
        "`len(y)` instead.": lambda X, y, w: np.mean((sigmoid(X @ w) - y) @ X),
    },
)
def gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    p = sigmoid(X @ w)
    return (p - y) @ X / len(y)


@exercise(
    cases=[(*_PAPER, 0.5), (*_WIDE, 0.25), (*_ONE, 1.0), (*_WIDE, 1e-5)],
    hints=[
        "Loop over the positions `j` of the weights. Nudge only weight `j`, once up and once down.",
        "`nudge = np.zeros(len(w))` and then `nudge[j] = h` give `w + nudge` and `w - nudge`. "
        "Divide the difference of their losses by `2 * h`.",
    ],
    slips={
        "The two spots are 2h apart. Divide by `(2 * h)`.": ("(2 * h)", "h"),
        "Parentheses are missing: `/ 2 * h` multiplies by h. Write `/ (2 * h)`.": (
            "(2 * h)",
            "2 * h",
        ),
        "You nudge only upward. Compare a nudge up with a nudge down, which is more exact.": [
            ("w - nudge", "w"),
            ("(2 * h)", "h"),
        ],
        "That is the formula's gradient, which cannot check itself. Use the loss and `h`.": (
            lambda X, y, w, h: logistic_gradient(w, X, y)
        ),
        "All the weights are nudged at once. Nudge one at a time, for one slope each.": (
            lambda X, y, w, h: (logistic_loss(w + h, X, y) - logistic_loss(w - h, X, y)) / (2 * h)
        ),
        "The arguments are swapped. The loss takes the weights first: `logistic_loss(w, X, y)`.": [
            ("w + nudge, X, y", "X, y, w + nudge"),
            ("w - nudge, X, y", "X, y, w - nudge"),
        ],
    },
    keeps=["w"],
)
def numeric_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, h: float) -> np.ndarray:
    slopes = []
    for j in range(len(w)):
        nudge = np.zeros(len(w))
        nudge[j] = h
        rise = logistic_loss(w + nudge, X, y) - logistic_loss(w - nudge, X, y)
        slopes.append(rise / (2 * h))
    return np.array(slopes)


@exercise(
    cases=[
        (np.array([160.0, 171, 175, 190]), -34.0, 0.2, 0.5),
        (np.array([-2.0, -1, 0, 1, 2, 3]), 0.5, -1.0, 0.2),
        (np.array([0.0, 2, 2.5, 4]), 0.0, 1.0, 0.9),
        (np.array([-0.5, 0, 0.5]), 0.0, 2.0, 0.5),
    ],
    hints=[
        "A threshold lies between 0 and 1. Does the number that you compare with it?",
        "Put `z` through the sigmoid first, and compare that probability with the threshold.",
    ],
    slips={
        "The bug is still there: the score is compared with a threshold for the probability.": (
            "p > threshold",
            "z > threshold",
        ),
        "That is right for a threshold of 0.5 only. Use `threshold`.": ("p > threshold", "z > 0"),
        "A probability equal to the threshold is not above it.": ("p > ", "p >= "),
    },
)
def mended_rule(x: np.ndarray, w0: float, w1: float, threshold: float) -> np.ndarray:
    z = w0 + w1 * x
    p = sigmoid(z)
    return np.where(p > threshold, 1, 0)


@exercise(
    cases=[_PAPER[:2], (_X, np.array([0, 1, 1]))],
    hints=[
        "What does a correctly labeled example add to this loop's gradient? What should it add?",
        "The gradient has `p - y`, with the probability `p = sigmoid(X @ w)`.",
    ],
    slips={
        "The bug is still there: with predicted labels, only the mistakes pull.": (
            "sigmoid(X @ w)",
            "np.where(X @ w > 0, 1, 0)",
        ),
        "Those are the scores. Put them through the sigmoid.": ("sigmoid(X @ w)", "X @ w"),
    },
)
def mended_fit(X: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    w = np.zeros(2)
    for _ in range(40):
        p = sigmoid(X @ w)
        w = w - (p - y) @ X / len(y)
        yield w


@task(
    hints=[
        "Count the listed words and fit. Then make up nine rows of counts: (0, 2), (1, 2), …",
        "`predict_proba(rows)[:, 1]` holds the probabilities of the later class, positive. Fit on "
        "`X.to_numpy()`, and the rows can be a plain list of lists.",
    ],
    slips={
        "That is the probability of negative. Take column 1 of `predict_proba`.": (
            "[:, 1]",
            "[:, 0]",
        ),
        "Those reviews have no negative word. Give each of them two.": ("count, 2", "count, 0"),
        'Those are the product reviews. Load `"film_reviews"`.': (
            "film_reviews",
            "product_reviews",
        ),
    },
    tolerance=0.01,
)
def praise_curve() -> Any:
    import matplotlib.pyplot as plt
    from sklearn import linear_model

    from lecturekit import datasets
    from lecturekit.features import listed_words

    films = datasets.load("film_reviews")
    X = listed_words(films["text"], datasets.load("opinion_lexicon")).map(len)
    model = linear_model.LogisticRegression().fit(X.to_numpy(), films["sentiment"])
    p = model.predict_proba([[count, 2] for count in range(9)])[:, 1]
    _, ax = plt.subplots()
    ax.plot(range(9), p, marker="o")
    ax.set(xlabel="positive words", ylabel="P(positive)")
    return ax


@task(
    hints=[
        "Count, split and fit as for the films. The loss needs probabilities, not labels.",
        "`log_loss(y_test, model.predict_proba(X_test))`, with `log_loss` from `sklearn.metrics`.",
    ],
    slips={
        "That is the loss on the training part. Measure it on the held-out part.": (
            "y_test, model.predict_proba(X_test)",
            "y_train, model.predict_proba(X_train)",
        ),
        "That is the accuracy. Give the probabilities to `log_loss`.": (
            "log_loss(y_test, model.predict_proba(X_test))",
            "model.score(X_test, y_test)",
        ),
        'Those are the film reviews. Load `"product_reviews"`.': (
            "product_reviews",
            "film_reviews",
        ),
    },
)
def product_loss() -> float:
    from sklearn import linear_model
    from sklearn.metrics import log_loss
    from sklearn.model_selection import train_test_split

    from lecturekit import datasets
    from lecturekit.features import listed_words

    reviews = datasets.load("product_reviews")
    X = listed_words(reviews["text"], datasets.load("opinion_lexicon")).map(len)
    X_train, X_test, y_train, y_test = train_test_split(X, reviews["sentiment"], random_state=0)
    model = linear_model.LogisticRegression().fit(X_train, y_train)
    return log_loss(y_test, model.predict_proba(X_test))
