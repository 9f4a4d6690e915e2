"""Exercises for lesson 00."""

import numpy as np

from lecturekit.exercises import exercise


@exercise(
    cases=[
        (np.array([0.5, 0.25]),),
        (np.array([0.1, 1.0, 0.3]),),
        (np.array([0.9]),),
        (np.full(400, 0.1),),
    ],
    hints=[
        "The log of a product is the sum of the logs, so you need not multiply at all.",
        "`np.log(p)` takes the log of every element, and `np.sum` adds up an array.",
    ],
    slips={
        "That is the product itself. Return its log.": lambda p: np.prod(p),
        "So many factors make the product round to 0, which has no log. Take the logs first, "
        "and add them.": lambda p: np.log(np.prod(p)) if np.prod(p) else -np.inf,
        "That is the log of the sum. Take the logs first, and then add them.": (
            lambda p: np.log(np.sum(p))
        ),
        "You multiply the logs. Add them.": lambda p: np.prod(np.log(p)),
        "Those are the single logs. Now add them up.": lambda p: np.log(p),
    },
)
def log_product(p: np.ndarray) -> float:
    return np.sum(np.log(p))


@exercise(
    cases=[
        (np.array([True, True, True, False, False]), np.array([True, False, False, True, False])),
        (np.array([True, False, True, False]), np.array([True, True, False, True])),
        (np.array([True, True, False]), np.array([False, True, False])),
        (np.array([True, False, False]), np.array([False, True, True])),
    ],
    hints=[
        "Set aside the messages without the word. What share of the others is spam?",
        "`spam[has_word]` keeps the places where `has_word` is true. True counts as 1, so the "
        "mean of such an array is a share.",
    ],
    slips={
        "That is P(word | spam). Divide by the number of messages with the word.": (
            lambda spam, has_word: np.mean(has_word[spam])
        ),
        "That is a share of all the messages. Divide by the number that have the word.": (
            lambda spam, has_word: np.mean(spam & has_word)
        ),
        "That is P(spam). Count only among the messages with the word.": (
            lambda spam, has_word: np.mean(spam)
        ),
    },
)
def spam_given_word(spam: np.ndarray, has_word: np.ndarray) -> float:
    return np.mean(spam[has_word])


@exercise(
    cases=[
        (np.array([[1.0, 2, 6], [4, 4, 7], [0, 9, 3]]),),
        (np.array([[1.0, 5, 2, 3], [-2, 0, 8, 1]]),),
        (np.array([[0.0, 1, 1]]),),
    ],
    hints=[
        "You need one mean for each row, standing as a column. `mean` takes the same arguments "
        "as `sum`.",
        "`X.mean(axis=1, keepdims=True)` has one row for each row of `X`, and one column.",
    ],
    slips={
        "Those are the means of the columns. A row's mean runs along `axis=1`.": (
            lambda X: X - X.mean(axis=0)
        ),
        "The row means lie flat, so each was subtracted from a column. Add `keepdims=True`.": (
            lambda X: X - X.mean(axis=1)
        ),
        "That is the mean of the whole table. Give `mean` an `axis`.": lambda X: X - X.mean(),
    },
)
def center_rows(X: np.ndarray) -> np.ndarray:
    return X - X.mean(axis=1, keepdims=True)
