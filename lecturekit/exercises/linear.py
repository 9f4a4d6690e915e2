"""Exercises for lesson 01."""

import numpy as np

from lecturekit.exercises import exercise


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
        (np.array([1.0, 5]), np.array([3.0, 7])),
        (np.array([36.0, 36, 44, 44]), np.array([38.0, 40, 50])),
        (np.array([-3.0, 0, 1, 10]), np.array([2.0, -8, 4, 4.5, 0])),
    ],
    hints=[
        "Subtract a mean, then divide by a standard deviation. Both come from `train`.",
        "They are `train.mean()` and `train.std()`. Put parentheses around the subtraction.",
    ],
    slips={
        "You used the mean and spread of `new`. Held-out data is measured by those of `train`.": (
            lambda train, new: (new - new.mean()) / new.std()
        ),
        "You standardized `train` itself. Use its mean and spread on `new`.": (
            lambda train, new: (train - train.mean()) / train.std()
        ),
        "Division comes before subtraction. Put parentheses around `new - train.mean()`.": (
            lambda train, new: new - train.mean() / train.std()
        ),
        "The values are centered, but not yet divided by the standard deviation.": (
            lambda train, new: new - train.mean()
        ),
        "You divide by the variance. The standard deviation is its square root: `.std()`.": (
            lambda train, new: (new - train.mean()) / train.var()
        ),
        "Your standard deviation divides by one less than the count. Use `train.std()`.": (
            lambda train, new: (new - train.mean()) / train.std(ddof=1)
        ),
    },
)
def standardize(train: np.ndarray, new: np.ndarray) -> np.ndarray:
    return (new - train.mean()) / train.std()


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
