"""Exercises for lesson 15."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

entropy = deferred("lecturekit.models.tree:entropy")
gini = deferred("lecturekit.models.tree:gini")


def _counts(y: np.ndarray) -> np.ndarray:
    return np.unique(y, return_counts=True)[1]


@exercise(
    cases=[
        (np.array([0, 0, 0, 1]),),
        (np.array([1, 1, 1]),),
        (np.array([0, 1, 2, 2, 0, 2]),),
        (np.array([3, 0, 1, 2]),),
    ],
    hints=[
        "Find each class's share of the labels, square the shares, and take their sum from 1.",
        "`np.bincount(y)` counts each label. Divide by `len(y)` for the shares.",
    ],
    slips={
        "That is the chance that two labels agree. Take it from 1.": lambda y: 1 - gini(_counts(y)),
        "Square the shares, not the counts: divide by `len(y)` first.": (
            lambda y: 1 - np.sum(_counts(y) ** 2)
        ),
        "That is the share of mistakes. Gini uses the squared share of every class.": (
            lambda y: 1 - _counts(y).max() / len(y)
        ),
        "That is the entropy. Gini needs no logarithm.": lambda y: entropy(_counts(y)),
        "Right for the labels 0 and 1, but there may be more classes.": (
            lambda y: 2 * y.mean() * (1 - y.mean())
        ),
        "Square each share before you sum them.": lambda y: 0.0,
    },
)
def impurity(y: np.ndarray) -> float:
    p = np.bincount(y) / len(y)
    return 1 - np.sum(p**2)


@exercise(
    cases=[
        (np.array([1.0, 2, 4, 8]), np.array([0, 0, 1, 1])),
        (np.arange(1.0, 9), np.array([0, 1, 0, 0, 1, 1, 1, 0])),
        (np.array([9.0, 1, 4, 12, 2, 7]), np.array([1, 0, 0, 1, 0, 1])),
        (np.array([5.0, 1, 5, 2, 9, 5, 7, 2]), np.array([1, 0, 0, 0, 2, 1, 2, 1])),
        (np.arange(1.0, 10), np.array([0, 0, 1, 0, 0, 1, 1, 0, 1])),
        (np.arange(1.0, 11), np.array([1, 1, 0, 2, 1, 0, 1, 2, 1, 2])),
        (np.array([1.0, 2, 4]) / 7, np.array([0, 1, 1])),
    ],
    hints=[
        "`np.unique(x)` gives the different values in order. Try the midpoint of each neighboring "
        "pair, and remember the one that leaves the least impurity.",
        "For a threshold `t`, the two groups are `y[x <= t]` and `y[x > t]`. Weight the impurity "
        "of each by its share of the points.",
    ],
    slips={
        "Weight each side's impurity by its share of the points.": [
            ("yes.sum() * ", ""),
            ("no.sum() * ", ""),
        ],
        "You keep the threshold that leaves the most impurity. Keep the least.": (
            "argmin",
            "argmax",
        ),
        "Put the threshold halfway between two values, not on the lower one.": (
            "return thresholds",
            "return values",
        ),
        "Put the threshold halfway between two values, not on the upper one.": (
            "return thresholds",
            "return values[1:]",
        ),
        "`x` is not always in order. Sort its values first, with `np.unique`.": (
            "np.unique(x)",
            "x",
        ),
        "That counts the mistakes on each side. Use the Gini impurity.": (
            "yes.sum() * gini(yes) + no.sum() * gini(no)",
            "-yes.max() - no.max()",
        ),
    },
)
def best_threshold(x: np.ndarray, y: np.ndarray) -> float:
    values = np.unique(x)
    thresholds = (values[:-1] + values[1:]) / 2
    remaining = []
    for t in thresholds:
        yes, no = np.bincount(y[x <= t]), np.bincount(y[x > t])
        remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) / len(y))
    return thresholds[np.argmin(remaining)]


_STUMP = (0, 42.0, "Adelie", "Gentoo")
_DEEP = (
    0,
    42.0,
    (1, 15.0, "Gentoo", "Adelie"),
    (1, 16.0, "Gentoo", (0, 45.0, "Adelie", "Chinstrap")),
)


@exercise(
    cases=[
        (_STUMP, [40.0, 18.0]),
        (_STUMP, [42.0, 18.0]),
        (_DEEP, [40.0, 14.0]),
        (_DEEP, [50.0, 19.0]),
        (_DEEP, [43.0, 17.0]),
        ("Adelie", [50.0, 14.0]),
    ],
    hints=[
        "As long as `tree` is a question, replace it by its `yes` or its `no` part.",
        "Write `while isinstance(tree, tuple):`, and unpack with "
        "`feature, threshold, yes, no = tree`.",
    ],
    slips={
        "A value equal to the threshold answers yes. Use `<=`.": ("<=", "<"),
        "The branches are swapped: yes means `x[feature] <= threshold`.": ("<=", ">"),
        "Each question names its own feature. Use `x[feature]`.": ("x[feature]", "x[0]"),
        "You stop after one question. Go on until you reach a label.": ("while", "if"),
    },
)
def classify(tree: Any, x: list[float]) -> str:
    while isinstance(tree, tuple):
        feature, threshold, yes, no = tree
        tree = yes if x[feature] <= threshold else no
    return tree


@task(
    hints=[
        "`cross_val_score(model, X, y)`, from `sklearn.model_selection`, returns five accuracies.",
        "Collect one mean for each depth in a list. Then `fig, ax = plt.subplots()` and "
        "`ax.plot(depths, accuracies)`.",
    ],
    slips={
        "That is the training accuracy, which only rises. Cross-validate.": (
            "cross_val_score(tree, X, y).mean()",
            "tree.fit(X, y).score(X, y)",
        )
    },
    tolerance=0.005,
)
def depth_curve() -> Any:
    import matplotlib.pyplot as plt
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    from lecturekit import datasets

    penguins = datasets.load("penguins").dropna(subset="bill_length_mm")
    X, y = penguins[["bill_length_mm", "bill_depth_mm"]], penguins["species"]
    depths = range(1, 7)
    accuracies = []
    for depth in depths:
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        accuracies.append(cross_val_score(tree, X, y).mean())

    fig, ax = plt.subplots()
    ax.plot(depths, accuracies, marker="o")
    ax.set(xlabel="depth", ylabel="cross-validated accuracy")
    return ax
