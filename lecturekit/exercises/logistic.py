"""Exercises for lesson 04."""

import numpy as np

from lecturekit.exercises import exercise

_X = np.array([[1.0, 2], [1, -1], [1, 0]])


@exercise(
    cases=[
        (_X[:2], np.array([0.0, 1])),
        (_X, np.array([1.0, -0.5])),
        (np.array([[1.0, 3, 1]]), np.array([-2.0, 0.5, 0.5])),
        (np.array([[1.0, 800], [1, -800]]), np.array([0.0, 1])),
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
        "The formula is right, but eᶻ overflows for a large z, and inf / inf is nan. "
        "The form 1 / (1 + e⁻ᶻ) survives.": lambda X, w: np.exp(X @ w) / (1 + np.exp(X @ w)),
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
        "Which score z gives exactly the probability `cutoff`? The logit undoes the sigmoid.",
        "That score is `np.log(cutoff / (1 - cutoff))`. Now solve w0 + w1 · x = z for x.",
    ],
    slips={
        "That is the midpoint, which is right for a cut-off of 0.5 only. Use `cutoff`.": (
            lambda w0, w1, cutoff: -w0 / w1
        ),
        "The cut-off is a probability, not a score. Take its logit first.": (
            lambda w0, w1, cutoff: (cutoff - w0) / w1
        ),
        "Those are the odds. The score is their logarithm.": (
            lambda w0, w1, cutoff: (cutoff / (1 - cutoff) - w0) / w1
        ),
        "The sign of the bias is flipped: from w0 + w1 · x = z, subtract w0.": (
            lambda w0, w1, cutoff: (np.log(cutoff / (1 - cutoff)) + w0) / w1
        ),
    },
)
def threshold_at(w0: float, w1: float, cutoff: float) -> float:
    z = np.log(cutoff / (1 - cutoff))
    return (z - w0) / w1
