"""Exercises for lesson 07."""

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

LogisticRegression = deferred("lecturekit.models:LogisticRegression")

_PAIRS = [(0, 1), (0, 2), (1, 2)]


@exercise(
    cases=[
        (np.array([[2.0, -1, 0.5], [-3, -0.5, -2]]),),
        (np.array([[0.5, 3, -4], [-1, -2, -0.1], [-5, 1, 2]]),),
        (np.array([[-2.0, -9, -1, -4]]),),
    ],
    hints=[
        "Whether none, one or several scores are above 0 makes no difference to the rule.",
        "`argmax` gives the position of the largest value. Which `axis` gives one for each row?",
    ],
    slips={
        "That is the wrong axis: one answer per class. Use `axis=1` for one per example.": (
            lambda Z: Z.argmax(axis=0)
        ),
        "That takes the first class that says yes. Compare the scores themselves.": (
            lambda Z: (Z > 0).argmax(axis=1)
        ),
        "A large negative score is a confident no. Do not take the absolute value.": (
            lambda Z: np.abs(Z).argmax(axis=1)
        ),
        "Those are the best scores. Return their positions, with `argmax`.": lambda Z: Z.max(
            axis=1
        ),
    },
)
def most_confident(Z: np.ndarray) -> np.ndarray:
    return Z.argmax(axis=1)


@exercise(
    cases=[
        (_PAIRS, np.array([2.0, 0.5, -1]), 3),
        (_PAIRS, np.array([-2.0, 0.5, -1]), 3),
        ([(0, 1)], np.array([0.0]), 2),
        ([*_PAIRS, (0, 3), (1, 3), (2, 3)], np.array([-1.0, -1, 3, -2, -2, -0.5]), 4),
    ],
    hints=[
        "Start with K zeros. Go through the duels, and add 1 for the winner of each.",
        "`for (a, b), score in zip(pairs, z):` gives each duel. `b` wins if `score > 0`, else `a`.",
    ],
    slips={
        "The winners are swapped: a positive score is a vote for `b`, the second of the pair.": (
            "b if score > 0 else a",
            "a if score > 0 else b",
        ),
        "The test is reversed: a score above 0 is a vote for `b`, and any other for `a`.": (
            "score > 0",
            "score < 0",
        ),
        "Only the second class of a pair ever gets a vote. Otherwise, the first one wins.": (
            "+= 1",
            "+= score > 0",
        ),
        "That is the summed confidence. A plain vote counts 1, however large the score.": (
            "votes[winner] += 1",
            "votes[a], votes[b] = votes[a] - score, votes[b] + score",
        ),
        "A score of exactly 0 is a vote for `a`. Compare with `>`, not `>=`.": ("> 0", ">= 0"),
    },
)
def count_votes(pairs: list[tuple[int, int]], z: np.ndarray, K: int) -> list[int]:
    votes = [0] * K
    for (a, b), score in zip(pairs, z):
        winner = b if score > 0 else a
        votes[winner] += 1
    return votes


_FOUR = [*_PAIRS, (0, 3), (1, 3), (2, 3)]


@exercise(
    cases=[
        (_PAIRS, np.array([-0.5, 2, -1]), 3),
        (_PAIRS, np.array([-0.1, -0.2, -9]), 3),
        (_PAIRS, np.array([-2.0, 0.5, -1]), 3),
        (_PAIRS, np.array([1.0, -0.5, 0.7]), 3),
        (_PAIRS, np.array([3.0, -4, 2.5]), 3),
        (_PAIRS, np.array([-1.0, 3, -4]), 3),
        (_PAIRS, np.array([0.0, 0, 5]), 3),
        ([(0, 1)], np.array([0.4]), 2),
        (_FOUR, np.array([0.1, 9, 0.3, -0.2, -0.1, 0.4]), 4),
        (_FOUR, np.array([-0.1, -0.2, -0.5, 0.3, -0.4, -9]), 4),
        (_PAIRS, np.array([-3, 2.9, -0.1]), 3),
        (_PAIRS, np.array([-0.1, -0.2, -5000]), 3),
    ],
    hints=[
        "Keep two lists, of votes and of margins. Each duel adds its score to the margin of `b`, "
        "and subtracts it from that of `a`.",
        "Python compares pairs by their first element, and by the second only on a tie. So take "
        "the class `c` with the largest `(votes[c], margins[c])`.",
    ],
    slips={
        "A tie goes to the first class here. Compare the tied classes' margins.": (
            "(votes[c], margins[c])",
            "votes[c]",
        ),
        "The margins decide alone here. They count only among the classes with the most votes.": (
            "(votes[c], margins[c])",
            "margins[c]",
        ),
        "The margins have the wrong sign. A positive score counts for `b`, and against `a`.": (
            "margins[c]",
            "-margins[c]",
        ),
        "Only a class's victories count here. A lost duel's margin counts against it too.": [
            ("-= score", "-= min(score, 0)"),
            ("+= score", "+= max(score, 0)"),
        ],
    },
)
def winner(pairs: list[tuple[int, int]], z: np.ndarray, K: int) -> int:
    votes = [0] * K
    margins = [0.0] * K
    for (a, b), score in zip(pairs, z):
        votes[b if score > 0 else a] += 1
        margins[a] -= score
        margins[b] += score
    return max(range(K), key=lambda c: (votes[c], margins[c]))


@exercise(
    cases=[
        (np.array([[-2.0, 1], [-1, 2], [2, 2], [3, 0], [0, -2]]), np.array(list("aabbc"))),
        (np.array([[0.5], [-1], [2]]), np.array([1, 0, 1])),
    ],
    hints=[
        "How many models does the function make, and how many does it need?",
        "Make a new `LogisticRegression()` inside the loop, for each class.",
    ],
    slips={
        "The bug is still there: every row holds the weights of the last class.": (
            "for one in classifiers",
            "for one in [model] * len(classifiers)",
        ),
        "Yes and no are swapped. Each classifier must say yes to its own class.": (
            "y == c",
            "y != c",
        ),
    },
)
def mended(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    classifiers = []
    for c in np.unique(y):
        model = LogisticRegression()
        classifiers.append(model.fit(X, y == c))
    return np.array([[*one.intercept_, *one.coef_[0]] for one in classifiers])


@task(
    hints=[
        '`rows = y_train.isin(["Danish", other])` marks the training sentences of one duel. Fit '
        "on `X_train[rows]` and `y_train[rows]`.",
        "Pick the held-out rows in the same way, from `y_test`, and call `score` on those.",
    ],
    slips={
        "Those are the accuracies on the training part. Score the held-out part.": (
            "X_test[test], y_test[test]",
            "X_train[train], y_train[train]",
        ),
        "You score each duel on all eight languages. Keep only its own two.": (
            "X_test[test], y_test[test]",
            "X_test, y_test",
        ),
    },
    tolerance=0.005,  # lets accuracies be rounded to two places
)
def danish_duels() -> dict[str, float]:
    import pandas as pd
    from sklearn import linear_model
    from sklearn.model_selection import train_test_split

    from lecturekit import datasets

    sentences = datasets.load("languages")
    lower = sentences["text"].str.lower()
    labels = sentences["language"]
    X = pd.DataFrame({c: 100 * lower.str.count(c) / lower.str.len() for c in "aeiouhjknstz"})
    X_train, X_test, y_train, y_test = train_test_split(X, labels, random_state=0)
    accuracies = {}
    for other in sorted(set(labels) - {"Danish"}):
        train = y_train.isin(["Danish", other])
        test = y_test.isin(["Danish", other])
        duel = linear_model.LogisticRegression(tol=1e-8, max_iter=1000).fit(
            X_train[train], y_train[train]
        )
        accuracies[other] = duel.score(X_test[test], y_test[test])
    return accuracies
