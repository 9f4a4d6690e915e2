"""Exercises for lesson 06."""

from collections.abc import Iterator

import numpy as np

from lecturekit.exercises import exercise, loop_exercise, task
from lecturekit.exercises._checker.deferred import deferred

softmax = deferred("lecturekit.models.softmax:softmax")
softmax_gradient = deferred("lecturekit.models.softmax:softmax_gradient")

_X = np.array([[1.0, -2, 1], [1, -1, 2], [1, 2, 2], [1, 3, 0], [1, 0, -2], [1, -1, -1], [1, 1, -1]])
_Y = np.eye(3)[[0, 0, 1, 1, 2, 2, 2]]
_W = np.array([[0.0, 1, 0], [0, -0.5, -1], [0, -1, 0.5]])


def _shares(values: np.ndarray, axis: int | None = 1) -> np.ndarray:
    return values / values.sum(axis=axis, keepdims=True)


@exercise(
    cases=[
        (np.array([[2.0, 1, 0]]),),
        (np.array([[0.0, 1], [3, -1]]),),
        (np.array([[0.0, 0, 0], [1, -2, 3]]),),
        (np.array([[900.0, 901, 902]]),),
        (np.array([[1000.0, 999], [-1000, -1001]]),),
        (np.array([[1000.0, -1000, -1000]]),),
    ],
    hints=[
        "Exponentiate, then divide each row by its own sum. Guard against huge scores first.",
        "`E.sum(axis=1, keepdims=True)` is a column of row sums, which `E` can be divided by. "
        "`Z.max` takes the same arguments; subtract that from `Z` before `np.exp`.",
    ],
    slips={
        "That is the wrong axis: your columns sum to 1, but each row must. Use `axis=1`.": (
            lambda Z: _shares(np.exp(Z), axis=0)
        ),
        "That is the wrong axis: each row is one example, and must sum to 1. Use `axis=1`.": (
            lambda Z: softmax(Z.T).T
        ),
        "You divide by the sum of the whole table. Each row needs its own sum: `axis=1`.": (
            lambda Z: _shares(np.exp(Z), axis=None)
        ),
        "You divide by the sum of the whole table, but each row needs its own: `axis=1`.": (
            lambda Z: _shares(np.exp(Z - Z.max()), axis=None)
        ),
        "The row sums are laid across the columns. Add `keepdims=True` to keep them upright.": (
            lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1)
        ),
        "The exponential is missing. Without it a negative score gives a negative share.": _shares,
        "Right for small scores, but these overflow. Subtract each row's largest score first.": (
            lambda Z: _shares(np.exp(Z))
        ),
        "Subtract each row's own largest score, or a very low row becomes 0 / 0.": (
            lambda Z: _shares(np.exp(Z - Z.max()))
        ),
    },
)
def softmax_rows(Z: np.ndarray) -> np.ndarray:
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


@exercise(
    cases=[
        (np.array([1.0, 5]), 1, 3),
        (np.array([1.0, 2, 3]), 0, 2),
        (np.array([1.0, -4, 0.5]), 3, 4),
        (np.array([1, 1 / 3]), 1, 2),
    ],
    hints=[
        "The result has K blocks, each as long as `x`. All are zeros but block number `c`.",
        "Start from `np.zeros(K * len(x))`. Block `c` begins at position `c * len(x)`.",
    ],
    slips={
        "Every block holds `x`, so all classes would get the same score. Fill block `c` only.": (
            lambda x, c, K: np.tile(x, K)
        ),
        "Block `c` begins at `c * len(x)`, not at `c`.": (
            lambda x, c, K: np.roll(np.r_[x, np.zeros((K - 1) * len(x))], c)
        ),
        "The blocks are there, but as rows. Flatten them into one vector with `.ravel()`.": (
            lambda x, c, K: np.outer(np.eye(K)[c], x)
        ),
    },
)
def class_features(x: np.ndarray, c: int, K: int) -> np.ndarray:
    blocks = np.zeros((K, len(x)))
    blocks[c] = x
    return blocks.ravel()


def _explain(X: np.ndarray, Y: np.ndarray, W: np.ndarray, eta: float, _epochs: int) -> str:
    from lecturekit.views.kit.arithmetic import calculation, step_against

    gradient = softmax_gradient(W, X, Y)
    c = np.abs(gradient).sum(axis=1).argmax()
    total = calculation("{} − {} · {} = {}", step_against, W[c], eta, gradient[c], digits=3)
    return f"row {c} of W = {total}."


@loop_exercise(
    cases=[
        (_X, _Y, _W, 0.5, 12),
        (_X[:4, :2], _Y[:4, :2], np.zeros((2, 2)), 0.1, 3),
        (_X, _Y, -_W, 2.0, 1),
    ],
    hints=[
        "In each epoch: get the probabilities `P`, then the gradient, then step and `yield W`.",
        "`P = softmax(X @ W.T)` has the shape of `Y`. The gradient `(P - Y).T @ X / len(X)` has "
        "the shape of `W`.",
    ],
    slips={
        "The sign is flipped, so the loss climbs. Subtract η times the gradient of `P - Y`.": (
            "W - eta",
            "W + eta",
        ),
        "The learning rate is missing: multiply the gradient by `eta`.": ("eta * ", ""),
        "The gradient is summed over the examples. Divide by `len(X)` for the mean.": (
            " / len(X)",
            "",
        ),
        "The biases are not updated. They are the first column of `W`, with x₀ = 1.": (
            ".T @ X",
            ".T @ np.c_[0 * X[:, 0], X[:, 1:]]",
        ),
        "`P` is computed only once. It depends on `W`, so compute it inside the loop.": [
            ("    for", "    start = W\n    for"),
            ("X @ W", "X @ start"),
        ],
    },
    explain=_explain,
)
def train(
    X: np.ndarray, Y: np.ndarray, W: np.ndarray, eta: float, epochs: int
) -> Iterator[np.ndarray]:
    for _ in range(epochs):
        P = softmax(X @ W.T)
        gradient = (P - Y).T @ X / len(X)
        W = W - eta * gradient
        yield W


@exercise(
    cases=[
        (np.array([[0.7, 0.2, 0.1], [0.25, 0.5, 0.25]]), np.array([0, 2])),
        (np.array([[0.9, 0.1], [0.4, 0.6], [0.2, 0.8]]), np.array([1, 1, 0])),
        (np.array([[0.1, 0.2, 0.3, 0.4]]), np.array([1])),
    ],
    hints=[
        "Only one probability in each row counts: the one in the column of the true class.",
        "`P[i, labels[i]]` is that probability for row `i`. Take `-np.log` of each, then the mean.",
    ],
    slips={
        "That is the sum. Divide by the number of examples.": (
            lambda P, labels: -np.log(P[range(len(P)), labels]).sum()
        ),
        "The minus sign is missing: the log of a probability is negative.": (
            lambda P, labels: np.log(P[range(len(P)), labels]).mean()
        ),
        "You take the most probable class. The loss looks at the true one.": (
            lambda P, labels: -np.log(P.max(axis=1)).mean()
        ),
        "`P[:, labels]` takes those columns from every row. Each row needs only its own.": (
            lambda P, labels: -np.log(P[:, labels]).mean()
        ),
        "That mean runs over every cell. Divide by the number of rows only.": (
            lambda P, labels: -np.log(P[range(len(P)), labels]).sum() / P.size
        ),
    },
)
def true_class_loss(P: np.ndarray, labels: np.ndarray) -> float:
    p_true = [P[i, c] for i, c in enumerate(labels)]
    return -np.log(p_true).mean()


@exercise(
    cases=[
        (_X[:, 1:], np.array(["a", "a", "b", "b", "c", "c", "c"])),
        (np.array([[0.5], [-1], [2]]), np.array([1, 0, 2])),
    ],
    hints=[
        "Which of the tables in the update should change when `W` does?",
        "`P` depends on `W`. Move its line into the loop, above the update.",
    ],
    slips={
        "The bug is still there: `P` is that of the first weights, so every step is the same.": (
            "softmax(X @ W.T)",
            "softmax(0 * Y)",
        ),
        "The sign is flipped, so the loss climbs. Subtract the gradient.": ("W - (P", "W + (P"),
    },
)
def mended(X: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    X = np.column_stack([np.ones(len(X)), X])
    Y = y[:, None] == np.unique(y)
    W = np.zeros((Y.shape[1], X.shape[1]))
    for _ in range(40):
        P = softmax(X @ W.T)
        W = W - (P - Y).T @ X / len(X)
        yield W


@task(
    hints=[
        "`text.count(mark)` counts one mark in one text. Build a row of five counts for each text.",
        "`predict_proba(X)[0]` is in the order of `classes_`, and `dict(zip(names, values))` "
        "pairs them up.",
    ],
    slips={
        "Those are the scores. `predict_proba` puts them through the softmax.": (
            "predict_proba",
            "decision_function",
        ),
        "That is the second paragraph. The first is row 0.": ("[0]", "[1]"),
    },
    tolerance=0.01,
)
def first_author() -> dict[str, float]:
    from sklearn import linear_model

    from lecturekit import datasets

    books = datasets.load("authors")
    X = [[text.count(mark) for mark in ",;:!?"] for text in books["text"]]
    model = linear_model.LogisticRegression().fit(X, books["author"])
    return dict(zip(model.classes_, model.predict_proba(X)[0]))
