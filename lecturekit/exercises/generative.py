"""Exercises for lesson 12."""

import numpy as np

from lecturekit.exercises import exercise
from lecturekit.models.logistic import sigmoid

_WORDS = {"a": 0.5, "fine": 0.3, "film": 0.2}


@exercise(
    cases=[
        (0.5, _WORDS, ["a", "film"]),
        (0.25, _WORDS, ["a", "fine", "fine", "film"]),
        (0.4, _WORDS, []),
        (0.5, _WORDS, ["film"] * 500),
    ],
    hints=[
        "The model chooses the class, then each word. A product of probabilities is a sum of logs.",
        "Start from `np.log(prior)`, and add `np.log(p_word[word])` for every word in turn.",
    ],
    slips={
        "The prior is missing. The model chooses the class before it writes.": (
            lambda prior, p, words: sum(np.log(p[word]) for word in words)
        ),
        "A word that occurs twice was drawn twice, so it counts twice.": (
            lambda prior, p, words: np.log(prior) + sum(np.log(p[word]) for word in set(words))
        ),
        "That is the probability itself. Return its log, as a sum of logs.": (
            lambda prior, p, words: prior * np.prod([p[word] for word in words])
        ),
        "For a long text the product rounds to 0. Add the logs instead of multiplying first.": (
            lambda prior, p, words: np.log(prior * np.prod([p[word] for word in words]))
        ),
    },
)
def log_joint(prior: float, p_word: dict[str, float], words: list[str]) -> float:
    return np.log(prior) + sum(np.log(p_word[word]) for word in words)


@exercise(
    cases=[
        (np.array([0.4, 0.6]), np.array([[0.5, 0.5], [0.25, 0.75]])),
        (np.array([0.9, 0.1]), np.array([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]])),
    ],
    hints=[
        "Every weight is the log of a ratio: class 1's probability over class 0's.",
        "The bias is `np.log(priors[1] / priors[0])`. Do the same with `P[1]` and `P[0]`, and "
        "join them as `[bias, *weights]`.",
    ],
    slips={
        "The bias is a difference of the priors' logs, not of the priors themselves.": (
            lambda priors, P: np.r_[priors[1] - priors[0], np.log(P[1] / P[0])]
        ),
        "The ratios are upside down. Class 1 goes on top.": (
            lambda priors, P: np.log(np.r_[priors[0] / priors[1], P[0] / P[1]])
        ),
        "The bias is missing. It comes first, and is made from the priors.": (
            lambda priors, P: np.log(P[1] / P[0])
        ),
        "Those are the ratios. The weights are their logs.": (
            lambda priors, P: np.r_[priors[1] / priors[0], P[1] / P[0]]
        ),
    },
)
def bayes_weights(priors: np.ndarray, P: np.ndarray) -> np.ndarray:
    bias = np.log(priors[1] / priors[0])
    return np.array([bias, *np.log(P[1] / P[0])])


@exercise(
    cases=[(0.5, 3.0, 2), (0.2, 2.0, 1), (0.2, 2.0, 5), (0.9, 0.5, 4)],
    hints=[
        "Work in odds, p / (1 − p). Naive Bayes multiplies them by the ratio once per column.",
        "`odds = prior / (1 - prior) * ratio**columns`, and p is `odds / (1 + odds)`.",
    ],
    slips={
        "Each column multiplies the odds again, so raise the ratio to a power.": (
            lambda prior, ratio, n: sigmoid(np.log(prior / (1 - prior) * ratio * n))
        ),
        "Those are the odds. Turn them into a probability: odds / (1 + odds).": (
            lambda prior, ratio, n: prior / (1 - prior) * ratio**n
        ),
        "The prior is missing. Start from its odds.": (
            lambda prior, ratio, n: sigmoid(n * np.log(ratio))
        ),
        "That counts the word once, which would be wise. Naive Bayes counts every column.": (
            lambda prior, ratio, n: sigmoid(np.log(prior / (1 - prior) * ratio))
        ),
    },
)
def double_counted(prior: float, ratio: float, columns: int) -> float:
    odds = prior / (1 - prior) * ratio**columns
    return odds / (1 + odds)
