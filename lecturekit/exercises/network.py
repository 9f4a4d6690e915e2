"""Exercises for lesson 17."""

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

softmax = deferred("lecturekit.models.softmax:softmax")

_W = np.array([[0.5, 1, -1], [-1, 0.5, 0.2], [0, -0.3, 0.8]])
_V = np.array([[0.2, 1, -1, 0.5], [-0.4, -2, 0.5, 1]])


@exercise(
    cases=[
        (np.array([0.9, -0.9]), np.array([[0.0, 1, -1], [0, -1, 0.5]]), np.array([0.5, 0])),
        (np.array([-0.3, 0.3]), _V, np.array([0.2, -0.8, 1])),
        (np.array([0.1, -0.6, 0.5]), _W, np.array([-0.4, 0.7])),
        (np.array([0.35, -0.35]), _V, np.array([0.123, -0.456, 0.789])),
    ],
    hints=[
        "Each hidden unit collects the output errors, times the weights that lead to them. Then "
        "multiply by the unit's own slope.",
        "`errors @ V[:, 1:]` does the collecting; the biases play no part. The slope is 1 − h².",
    ],
    slips={
        "The errors are collected, but not yet multiplied by the slope of tanh, 1 − h².": (
            lambda errors, V, h: errors @ V[:, 1:]
        ),
        "h (1 − h) is the slope of the sigmoid. That of tanh is 1 − h².": (
            lambda errors, V, h: errors @ V[:, 1:] * h * (1 - h)
        ),
        "`h` has already been through tanh. The slope is just `1 - h**2`.": (
            lambda errors, V, h: errors @ V[:, 1:] * (1 - np.tanh(h) ** 2)
        ),
        "The biases are the first column of `V`, not the last. Use `V[:, 1:]`.": (
            lambda errors, V, h: errors @ V[:, :-1] * (1 - h**2)
        ),
    },
)
def hidden_errors(errors: np.ndarray, V: np.ndarray, h: np.ndarray) -> np.ndarray:
    return (errors @ V[:, 1:]) * (1 - h**2)


@exercise(
    cases=[
        (np.array([0.0, 2, 3, 9]), 1.0, 5.0),
        (np.array([-4.0, -1.9, -0.3, 0.7, 2]), -2.0, 1.0),
    ],
    hints=[
        "`np.maximum(0, x - low)` starts to rise at `low`. What must you subtract to stop it?",
        "Subtract `np.maximum(0, x - high)`. The difference ends at `high - low`, so divide by it.",
    ],
    slips={
        "The shape is right, but it rises to `high - low`. Divide by that.": (
            lambda x, low, high: np.clip(x, low, high) - low
        ),
        "It never levels off. Subtract a second unit, which switches on at `high`.": (
            lambda x, low, high: np.maximum(0, x - low) / (high - low)
        ),
    },
)
def ramp(x: np.ndarray, low: float, high: float) -> np.ndarray:
    h1 = np.maximum(0, x - low)
    h2 = np.maximum(0, x - high)
    return (h1 - h2) / (high - low)


@exercise(
    cases=[([2, 2, 2],), ([3, 1],), ([100, 8, 5, 3],)],
    hints=[
        "Take the layers one by one. Each unit has a weight for every input, and a bias.",
        "`zip(sizes, sizes[1:])` gives each layer's number of inputs and of units.",
    ],
    slips={
        "The biases are missing: each unit has one.": (lambda sizes: np.dot(sizes[:-1], sizes[1:])),
        "A bias belongs to each unit, not to each input.": (
            lambda sizes: np.dot(sizes[:-1], np.add(sizes[1:], 1))
        ),
    },
)
def weight_count(sizes: list[int]) -> int:
    total = 0
    for inputs, units in zip(sizes, sizes[1:]):
        total = total + units * (inputs + 1)
    return total


_CORNERS = np.array([[1.0, -1, -1], [1, -1, 1], [1, 1, -1], [1, 1, 1]])
_XOR = np.eye(2)[[0, 1, 1, 0]]
_HIDDEN = np.array([[0.0, 2, 1], [0, -1, 1]])
_OUTPUT = np.array([[0.0, 1, -1], [0, -1, 2]])


@exercise(
    cases=[
        (_CORNERS[2:3], _XOR[2:3], _HIDDEN, _OUTPUT, 0.2, 1),
        (_CORNERS, _XOR, _HIDDEN, _OUTPUT, 0.5, 1),
        (_CORNERS, _XOR, _W, _V, 0.3, 5),
        (_CORNERS[[0, 3, 0]], np.eye(3), _HIDDEN, _W, 0.1, 2),
    ],
    hints=[
        "For each example, go forward to `h` and the probabilities. Then find the errors of the "
        "output and of the hidden units. Only then change the weights.",
        "`h = np.tanh(W @ x)`, and the output layer reads `inputs = np.append(1, h)`. Its errors "
        "are `softmax(V @ inputs) - y`, and its gradient is `np.outer(errors, inputs)`. That of "
        "`W` is the same, with the hidden errors and `x`.",
    ],
    slips={
        "The errors go back through a `V` that has already changed. Find them all, then update.": (
            "errors @ V[:, 1:]",
            "errors @ (V - eta * np.outer(errors, inputs))[:, 1:]",
        ),
        "The hidden errors lack the slope of tanh, 1 − h².": (" * (1 - h**2)", ""),
        "The sign is flipped, so the loss climbs. The error is p − y, and steps are subtracted.": (
            "softmax(V @ inputs) - y",
            "y - softmax(V @ inputs)",
        ),
        "The hidden layer never learns. Update `W` too.": ("eta * np.outer(deltas, x)", "0"),
        "The softmax is missing: compare probabilities with `y`, not scores.": ("softmax(", "("),
        "That is one epoch. Put the `return` after both loops.": ("range(epochs)", "range(1)"),
    },
)
def train_network(
    X: np.ndarray, Y: np.ndarray, W: np.ndarray, V: np.ndarray, eta: float, epochs: int
) -> tuple[np.ndarray, np.ndarray]:
    for _ in range(epochs):
        for x, y in zip(X, Y):
            h = np.tanh(W @ x)
            inputs = np.append(1, h)
            errors = softmax(V @ inputs) - y
            deltas = (errors @ V[:, 1:]) * (1 - h**2)
            V = V - eta * np.outer(errors, inputs)
            W = W - eta * np.outer(deltas, x)
    return W, V


@exercise(
    cases=[
        (_CORNERS, _XOR, _HIDDEN, _OUTPUT),
        (_CORNERS[1:], _XOR[1:], _W, _V),
        (_CORNERS[[0, 3, 0]], np.eye(3), _HIDDEN, _W),
    ],
    hints=[
        "The output layer learns as it should. Look at the line that passes the errors back.",
        "The hidden units use tanh. What is its slope, in terms of `H`?",
    ],
    slips={
        "The bug is still there: h (1 − h) is the slope of the sigmoid, and these units use "
        "tanh.": ("(1 - H**2)", "H * (1 - H)"),
        "The hidden errors still need a slope: that of tanh.": (" * (1 - H**2)", ""),
        "Nearly. The slope of tanh has a square in it: 1 − h².": ("H**2", "H"),
    },
)
def mended(
    X: np.ndarray, Y: np.ndarray, W: np.ndarray, V: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    H = np.tanh(X @ W.T)
    inputs = np.column_stack([np.ones(len(H)), H])
    errors = (softmax(inputs @ V.T) - Y) / len(X)
    deltas = (errors @ V[:, 1:]) * (1 - H**2)
    return W - deltas.T @ X, V - errors.T @ inputs


@task(
    hints=[
        '`penguins.select_dtypes("number")` keeps the numeric columns.',
        "For each model, append `cross_val_score(make_pipeline(StandardScaler(), model), X, y)"
        ".mean()` to a list.",
    ],
    slips={
        'Those are for the species. Take the column `"sex"` as `y`.': ('["sex"]', '["species"]')
    },
    tolerance=0.01,  # A network's fit varies a little with the processor.
)
def sex_accuracies() -> list[float]:
    from sklearn import linear_model
    from sklearn.model_selection import cross_val_score
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from lecturekit import datasets

    penguins = datasets.load("penguins").dropna()
    X, y = penguins.select_dtypes("number"), penguins["sex"]
    network = MLPClassifier([4], solver="lbfgs", alpha=3, max_iter=2000, random_state=0)
    accuracies = []
    for model in [network, linear_model.LogisticRegression()]:
        accuracies.append(cross_val_score(make_pipeline(StandardScaler(), model), X, y).mean())
    return accuracies
