"""Exercises for lesson 15b."""

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

sigmoid = deferred("lecturekit.models.logistic:sigmoid")


@exercise(
    cases=[
        (np.array([[0, 1, 1, 1, 0], [1, 0, 1, 1, 0], [1, 1, 0, 1, 0]]),),
        (np.array([[0, 2, 1], [2, 0, 1], [2, 0, 3]]),),
        (np.array([[2, 1], [1, 0], [2, 1], [1, 3]]),),
        (np.array([[1, 0, 2]]),),
    ],
    hints=[
        "Each column holds the votes on one example. `for votes in answers.T` visits the columns.",
        "`np.bincount(votes)` counts each label, and `np.argmax` finds the first highest count.",
    ],
    slips={
        "That is each tree's most common answer. An example is a column: use `answers.T`.": (
            "answers.T",
            "answers",
        ),
        "That is the number of votes for the winner. Return its label, with `np.argmax`.": (
            "np.argmax",
            "np.max",
        ),
        "A rounded mean works only for the labels 0 and 1. Count the votes for each label.": (
            lambda answers: answers.mean(axis=0).round()
        ),
    },
)
def majority(answers: np.ndarray) -> list:
    return [np.argmax(np.bincount(votes)) for votes in answers.T]


@exercise(
    cases=[
        (np.arange(1.0, 7), np.array([0, 0, 1, 1, 1, 0]), np.zeros(6), 2.5, 2.0),
        (np.array([4.0, 1, 3, 2]), np.array([1, 0, 0, 1]), np.array([0.5, -1, 2, 0]), 3.5, 0.5),
        (np.array([0.2, -1, 0.7]), np.array([1, 1, 0]), np.array([-0.3, 1.5, 0.4]), 0.2, 1.0),
    ],
    hints=[
        "Find all the residuals first. `yes = x <= threshold` marks one side, and `~yes` the "
        "other.",
        "One side answers `residuals[yes].mean()`. `np.where(yes, a, b)` gives `a` to the points "
        "on that side, and `b` to the others.",
    ],
    slips={
        "The scores move the wrong way. The residual is y − p, and the answer is added.": (
            "y - sigmoid(z)",
            "sigmoid(z) - y",
        ),
        "The residual compares `y` with the probability `sigmoid(z)`, not with the score.": (
            "sigmoid(z)",
            "z",
        ),
        "Each point gets its own residual. A stump gives one answer to a whole side: the mean.": (
            "eta * stump",
            "eta * residuals",
        ),
        "The learning rate is missing. Multiply the stump's answer by `eta`.": ("eta * ", ""),
        "The earlier scores are lost. Add to `z`.": ("z + eta", "eta"),
        "A value equal to the threshold answers yes. Use `<=`.": ("<=", "<"),
    },
)
def boost_once(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, threshold: float, eta: float
) -> np.ndarray:
    residuals = y - sigmoid(z)
    yes = x <= threshold
    stump = np.where(yes, residuals[yes].mean(), residuals[~yes].mean())
    return z + eta * stump


@task(
    hints=[
        "Import `train_test_split` from `sklearn.model_selection`, and `CountVectorizer` from "
        "`lecturekit.features`. Fit the vectorizer on the training texts only.",
        "For each model, call `fit` on the training part, and append its `score` on the other.",
    ],
    slips={
        "Those are the accuracies on the training part. Score the held-out part.": (
            'score(words.transform(test["text"]), test["sentiment"])',
            'score(bags, train["sentiment"])',
        ),
    },
    tolerance=0.01,  # The random choices depend on the order of the columns.
)
def review_accuracies() -> list[float]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import train_test_split
    from sklearn.tree import DecisionTreeClassifier

    from lecturekit import datasets
    from lecturekit.features import CountVectorizer

    reviews = datasets.load("product_reviews")
    train, test = train_test_split(reviews, random_state=0)
    words = CountVectorizer(binary=True)
    bags = words.fit_transform(train["text"])
    tree = DecisionTreeClassifier(random_state=0)
    accuracies = []
    for model in [tree, RandomForestClassifier(50, random_state=0)]:
        model.fit(bags, train["sentiment"])
        accuracies.append(model.score(words.transform(test["text"]), test["sentiment"]))
    return accuracies
