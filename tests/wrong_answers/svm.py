import math

import numpy as np


def perceptron_cost(X, y, w, C):
    return 0.5 * np.dot(w[1:], w[1:]) - C * sum(min(0, label * (x @ w)) for x, label in zip(X, y))


def unsquared(x, vectors, a, bias, gamma):
    return bias + sum(ai * math.exp(-gamma * math.dist(x, v)) for ai, v in zip(a, vectors))


def unbiased(x, vectors, a, bias, gamma):
    return sum(ai * math.exp(-gamma * math.dist(x, v) ** 2) for ai, v in zip(a, vectors))


WRONG = {
    "margin": [
        (lambda X, y, w: min(y * X.dot(w)), "not yet a distance"),
        (lambda X, y, w: min(y * X.dot(w)) / math.hypot(*w), "bias is no part"),
        (lambda X, y, w: min(abs(X.dot(w))) / math.hypot(*w[1:]), "wrong side"),
    ],
    "cost": [
        (perceptron_cost, "perceptron's loss"),
        (lambda X, y, w, C: sum(w**2) / 2 + C * sum((1 - X @ w * y).clip(0)), "bias"),
        (lambda X, y, w, C: sum(w[1:] ** 2) / 2 + C * (1 - X @ w * y).clip(0).mean(), "mean"),
    ],
    "kernel_score": [(unsquared, "squared"), (unbiased, "bias is missing")],
}
