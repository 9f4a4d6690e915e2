"""Exercises for lesson 02b."""

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        (np.array([[1.0, 2], [1, 3], [1, -1], [1, 1]]), np.array([1, 1, -1, -1])),
        (np.array([[1.0, 0, 1], [1, 2, 0], [1, -3, 1]]), np.array([-1, 1, 1])),
        (np.array([[1, 1], [1, 1], [1, 4]]), np.array([1, -1, 1])),
        (np.array([[1.0, 0.25], [1, -3], [1, -5]]), np.array([1, 1, 1])),
    ],
    hints=[
        "Keep a second array, `total`, and add `w` to it after every example.",
        "The example is a mistake if `(1 if w @ x > 0 else -1) != label`. Add to `total` outside "
        "that `if`, and divide by `len(y)` at the end.",
    ],
    slips={
        "Those are the latest weights. Return the mean.": ("total / len(y)", "w"),
        "That is the sum. Divide by the number of examples.": ("total / len(y)", "total"),
        "You add `w` only after a mistake. Add it after every example, so that weights which "
        "last count for more.": ("        total = total + w", "            total = total + w"),
        "You add `w` before the update. Add it afterward.": [
            ("        total = total + w\n", ""),
            ("        prediction = ", "        total = total + w\n        prediction = "),
        ],
    },
)
def mean_weights(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    w = np.zeros(X.shape[1])
    total = np.zeros(X.shape[1])
    for x, label in zip(X, y):
        prediction = 1 if w @ x > 0 else -1
        if prediction != label:
            w = w + label * x
        total = total + w
    return total / len(y)


@exercise(
    cases=[
        (np.array([[0.0, 2], [1, 0], [0, 1]]), np.array([1.0, 2]), 1),
        (np.array([[0.0, 2], [1, 0], [0, 1]]), np.array([1.0, 2]), 0),
        (np.array([[1.0, 0, -1], [0, 1, 0], [2, 0, 1], [0, 3, 0]]), np.array([1.0, 0.5, 2]), 3),
    ],
    hints=[
        "`W @ x` has a score for each class, and `np.argmax` finds the guess.",
        "Work on `W.copy()`. Add `x` to row `y`, and subtract it from the row of the guess.",
    ],
    slips={
        "The guess must also lose: subtract `x` from its row.": ("W[guess] -= x", "pass"),
        "The true class must also gain: add `x` to its row.": ("    W[y] += x\n", ""),
        "Only the guess loses, and not every other class.": (
            "W[guess] -= x",
            "W[np.arange(len(W)) != y] -= x",
        ),
    },
)
def update_rows(W: np.ndarray, x: np.ndarray, y: int) -> np.ndarray:
    guess = np.argmax(W @ x)
    W = W.copy()
    W[y] += x
    W[guess] -= x  # If the guess is right, this takes the same back.
    return W


@task(
    hints=[
        'Start from the cell under "Real words", and load `"product_reviews"` in it.',
        "`AveragedPerceptron(epochs=2, random_state=0)` has `fit` and `score`, like other models.",
    ],
    slips={
        "That is the accuracy on the training part. Score the held-out part.": (
            'score(words.transform(test["text"]), test["sentiment"])',
            'score(X, train["sentiment"])',
        ),
        'Those are the film reviews. Load `"product_reviews"`.': (
            "product_reviews",
            "film_reviews",
        ),
    },
)
def product_accuracy() -> float:
    from sklearn.model_selection import train_test_split

    from lecturekit import datasets
    from lecturekit.features import CountVectorizer
    from lecturekit.models import AveragedPerceptron

    products = datasets.load("product_reviews")
    train, test = train_test_split(products, random_state=0)
    words = CountVectorizer(binary=True)
    X = words.fit_transform(train["text"])
    model = AveragedPerceptron(epochs=2, random_state=0).fit(X, train["sentiment"])
    return model.score(words.transform(test["text"]), test["sentiment"])
