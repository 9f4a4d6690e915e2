import numpy as np
from scipy.stats import linregress


def forgets_the_two(X, y, w, eta, epochs):
    for _ in range(epochs):
        w = w - eta * X.T.dot(X.dot(w) - y) / len(X)
        yield w


def uses_the_residual(X, y, w, eta, epochs):
    for _ in range(epochs):
        w -= eta * np.mean([2 * (yi - xi @ w) * xi for xi, yi in zip(X, y)], axis=0)
        yield w


def keeps_nudging(X, y, w, h):
    before = np.mean((X @ w - y) ** 2)
    slopes = []
    for j in range(len(w)):
        w[j] += h
        slopes.append((np.mean((X @ w - y) ** 2) - before) / h)
    return slopes


WRONG = {
    "nudged_gradient": [
        (keeps_nudging, "earlier nudges"),
        (lambda X, y, w, h: 2 * X.T @ (X @ w - y) / len(y), "exact gradient"),
    ],
    "mse": [
        (lambda X, y, w: sum((row @ w - target) ** 2 for row, target in zip(X, y)), "the sum"),
        (lambda X, y, w: (X @ w - y).mean() ** 2, "Square first"),
    ],
    "best_line": [
        (lambda x, y: linregress(x, y)[:2], "swapped"),
        (lambda x, y: [np.mean(y), linregress(x, y).slope], "The slope is right"),
    ],
    "train": [(forgets_the_two, "factor 2"), (uses_the_residual, "sign is flipped")],
}

EQUIVALENT = {
    "best_line": dict.fromkeys(
        [
            "dx, dy = (x - x.mean(), y + y.mean())",
            "dx, dy = (x - x.mean(), y)",
            "dx, dy = (x - x.mean(), y - y.max())",
            "dx, dy = (x - x.mean(), y - y.sum())",
            "dx, dy = (x - x.mean(), y - x.mean())",
        ],
        "dx sums to 0, so a shift of y drops out of dx @ dy.",
    )
}
