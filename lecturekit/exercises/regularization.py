"""Exercises for lesson 11."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

cross_entropy = deferred("lecturekit.models.logistic:cross_entropy")


@exercise(
    cases=[
        (np.array([0.0, 3, -4]), 1.0, "L2"),
        (np.array([0.0, 3, -4]), 1.0, "L1"),
        (np.array([5.0, -1, 2]), 0.5, "L2"),
        (np.array([-2.0, 0.5, 0, -1.5]), 3.0, "L1"),
        (np.array([1.0, 0.123, -0.456]), 0.1, "L2"),
    ],
    hints=[
        "Leave out the bias, add up the squares or the absolute values, and multiply by `lam`.",
        "`w[1:]` is every weight but the bias. `np.abs` and `** 2` work on whole arrays.",
    ],
    slips={
        "The bias is not penalized. Use `w[1:]`.": (
            lambda w, lam, kind: lam * np.sum(w**2 if kind == "L2" else np.abs(w))
        ),
        "Negative weights cancel positive ones in your L1. Use `np.abs` before adding.": (
            lambda w, lam, kind: lam * np.sum(w[1:] ** 2 if kind == "L2" else w[1:])
        ),
        "That is R(w). Multiply it by `lam`.": (
            lambda w, lam, kind: np.sum(w[1:] ** 2 if kind == "L2" else np.abs(w[1:]))
        ),
        "The L2 penalty is the plain sum of squares, with no square root.": (
            lambda w, lam, kind: lam * np.linalg.norm(w[1:], 2 if kind == "L2" else 1)
        ),
    },
)
def penalty(w: np.ndarray, lam: float, kind: str) -> float:
    sizes = w[1:] ** 2 if kind == "L2" else np.abs(w[1:])
    return lam * sizes.sum()


@exercise(
    cases=[
        (np.array([0.0, 2, -2]), 0.5),
        (np.array([0.0, 0.25, -0.25, 1]), 0.5),
        (np.array([3.0, -1.5, 0, 0.5]), 1.0),
        (np.array([-0.25, 1, -2, 0.125]), 1 / 3),
    ],
    hints=[
        "A weight keeps its sign, and its size drops by `amount`, but never below 0.",
        "The new sizes are `np.maximum(np.abs(w) - amount, 0)`, and `np.sign(w)` gives the signs. "
        "Then put the old bias back in position 0.",
    ],
    slips={
        "Small weights jump past 0 to the other side. They must stop at exactly 0.": (
            lambda w, amount: np.r_[w[0], w[1:] - amount * np.sign(w[1:])]
        ),
        "A weight whose size is below `amount` must end at exactly 0, and 0 must stay 0.": (
            lambda w, amount: np.r_[w[0], w[1:] - np.where(w[1:] > 0, amount, -amount)]
        ),
        "The bias, `w[0]`, must stay as it is.": lambda w, amount: w - w.clip(-amount, amount),
        "Negative weights must move up toward 0, by the same amount as positive ones move down.": (
            lambda w, amount: np.r_[w[0], np.maximum(w[1:] - amount, 0)]
        ),
        "That takes a share of each weight, as L2 does. L1 takes the same amount from each.": (
            lambda w, amount: np.r_[w[0], w[1:] * (1 - amount)]
        ),
    },
    keeps=["w"],
)
def shrink(w: np.ndarray, amount: float) -> np.ndarray:
    smaller = np.sign(w) * np.maximum(np.abs(w) - amount, 0)
    smaller[0] = w[0]
    return smaller


@exercise(
    cases=[
        ({0.1: np.array([0.2, -0.1]), 1: np.array([2.0, -1])}, np.array([1, 0])),
        (
            {
                0.01: np.array([0.1, -0.1, 0.1, 0.1]),
                1: np.array([1.5, -1, -0.2, 0.3]),
                100: np.array([9.0, -8, 5, 7]),
            },
            np.array([1, 0, 1, 0]),
        ),
        ({10: np.array([-4.0, 3, 3]), 0.5: np.array([-1.0, 1, 0.5])}, np.array([0, 1, 0])),
        (
            {0.00001: np.array([0.1, 0.1]), 1: np.array([2.0, 3]), 10: np.array([4.0, 9])},
            np.array([1, 0]),
        ),
        (
            {0.1: np.array([0.5, -0.2]), 1: np.array([1.0, -1]), 50: np.array([4.0, -3])},
            np.array([1, 0]),
        ),
        (
            {0.1: np.array([0.1, -0.1, 0.1, -0.1, 0.1]), 100: np.array([9.0, -9, 9, -9, -9])},
            np.array([1, 0, 1, 0, 1]),
        ),
    ],
    hints=[
        "Work out the mean cross-entropy for each `C`, and return the `C` with the lowest.",
        "`cross_entropy(scores[C], y).mean()` is one loss. `min(scores, key=…)` returns the key "
        "for which a function is lowest.",
    ],
    slips={
        "That is the highest loss. Lower is better.": (
            lambda scores, y: max(scores, key=lambda C: cross_entropy(scores[C], y).mean())
        ),
        "That is the lowest loss itself. Return the `C` that it belongs to.": (
            lambda scores, y: min(cross_entropy(z, y).mean() for z in scores.values())
        ),
        "You compare accuracies, which do not see how sure a model is. Use the cross-entropy.": (
            lambda scores, y: max(scores, key=lambda C: np.mean((scores[C] > 0) == y))
        ),
    },
)
def choose_C(scores: dict[float, np.ndarray], y: np.ndarray) -> float:
    return min(scores, key=lambda C: cross_entropy(scores[C], y).mean())


@task(
    hints=[
        "Build a `Pipeline` of two named steps. If the second is called `model`, the grid is "
        '`{"model__alpha": [0.01, 0.1, 1, 10, 100]}`.',
        'With `scoring="accuracy"`, `search.cv_results_["mean_test_score"]` holds the five '
        "accuracies. They need no minus sign.",
    ],
    slips={
        'That is the loss. Ask for `scoring="accuracy"`, and drop the minus sign.': [
            ('scoring="accuracy"', 'scoring="neg_log_loss"'),
            ("alphas, search", "alphas, -search"),
        ],
        "Those folds are not shuffled. Use `StratifiedKFold(3, shuffle=True, random_state=0)`.": (
            "cv=folds",
            "cv=3",
        ),
    },
)
def smoothing_curve() -> Any:
    import matplotlib.pyplot as plt
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.model_selection import GridSearchCV, StratifiedKFold
    from sklearn.pipeline import Pipeline

    from lecturekit import datasets

    reviews = datasets.load("product_reviews")
    alphas = [0.01, 0.1, 1, 10, 100]
    pipeline = Pipeline(
        [("words", sklearn_text.CountVectorizer()), ("model", naive_bayes.MultinomialNB())]
    )
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, {"model__alpha": alphas}, scoring="accuracy", cv=folds)
    search.fit(reviews["text"], reviews["sentiment"])

    _, ax = plt.subplots()
    ax.plot(alphas, search.cv_results_["mean_test_score"], marker="o")
    ax.set(xscale="log", xlabel="alpha", ylabel="cross-validated accuracy")
    return ax
