"""Exercises for lesson 24."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task

_KEYS = np.array([[0.5, -1, 2], [1, 0, 0.3], [-2, 1, 1], [0, 0.7, -1]])
_VALUES = np.array([[1.0, 2], [0, -1], [3, 0.5], [-2, 4]])


@exercise(
    cases=[
        (np.array([2.0, 0]), np.array([[0.0, 1], [1, 0]]), np.array([[1.0, 0], [0, 3]])),
        (np.array([1.0, -1, 0.5]), _KEYS, _VALUES),
        (np.array([1.0, 2]), np.array([[1.0, 2], [-1, 0.5]]), _VALUES[:2]),
    ],
    hints=[
        "There are three steps: a score for each key, their softmax, and the values' weighted sum.",
        "The scores are `K @ q / np.sqrt(len(q))`. With their softmax in `shares`, the result is "
        "`shares @ V`.",
    ],
    slips={
        "Divide the dot products by √d, where d is the length of `q`.": (" / np.sqrt(len(q))", ""),
        "Divide the exponentials by their sum, so that they add up to 1.": (" / powers.sum()", ""),
        "d is the number of entries in a vector, not the number of words.": ("len(q)", "len(K)"),
    },
)
def attend(q: np.ndarray, K: np.ndarray, V: np.ndarray) -> np.ndarray:
    powers = np.exp(K @ q / np.sqrt(len(q)))
    shares = powers / powers.sum()
    return shares @ V


@exercise(
    cases=[(np.zeros((2, 2)),), (_KEYS[:3],), (_VALUES @ _VALUES.T / 9,)],
    hints=[
        "Take `np.exp` of all the scores, and set those above the diagonal to 0. Then divide each "
        "row by its sum.",
        "`np.tril(A)` keeps the diagonal and what is below it. A row's sum is "
        "`A.sum(axis=1, keepdims=True)`.",
    ],
    slips={
        "A word may read the earlier words, which are left of the diagonal.": ("tril", "triu"),
        "A score of 0 still gives e⁰ = 1. Zero the exponentials, not the scores.": (
            "np.tril(np.exp(scores))",
            "np.exp(np.tril(scores))",
        ),
        "Each row must add up to 1, not each column.": ("axis=1", "axis=0"),
    },
)
def causal_weights(scores: np.ndarray) -> np.ndarray:
    powers = np.tril(np.exp(scores))
    return powers / powers.sum(axis=1, keepdims=True)


@task(
    hints=[
        "Make the sentences with `datasets.two_clauses(3000)`, and cut each with "
        '`text.split(" but ")[1]`.',
        "`CountVectorizer(ngram_range=(1, 3))` before `LogisticRegression()` makes the pipeline.",
    ],
    slips={"Keep only the clause after “but”.": ('.str.split(" but ").str[1]', "")},
    tolerance=0.02,
)
def with_a_hint() -> Any:
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets
    from lecturekit.features import CountVectorizer
    from lecturekit.models import LogisticRegression

    made_up = datasets.two_clauses(3000)
    clauses = made_up["text"].str.split(" but ").str[1]
    labels = made_up["sentiment"]
    linear = make_pipeline(CountVectorizer(ngram_range=(1, 3)), LogisticRegression())
    return linear.fit(clauses[:2500], labels[:2500]).score(clauses[2500:], labels[2500:])
