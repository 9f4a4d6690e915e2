import math

import numpy as np
from scipy.special import expit


def loss(X, y, w):
    return np.mean(np.logaddexp(0, X @ w) - y * (X @ w))


def one_sided(X, y, w, h):
    return [(loss(X, y, w + step) - loss(X, y, w)) / h for step in h * np.eye(len(w))]


def twice_too_steep(X, y, w, h):
    return [(loss(X, y, w + step) - loss(X, y, w - step)) / h for step in h * np.eye(len(w))]


WRONG = {
    "probability": [
        (lambda X, w: 1 / (1 + np.exp(X.dot(w))), "sign in the exponent"),
        (lambda X, w: 1 / 1 + np.exp(-X.dot(w)), "Parentheses"),
        (lambda X, w: [1 / (1 + math.exp(-x @ w)) for x in X], "overflow"),
    ],
    "mean_loss": [
        (lambda p, y: -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p)), "the sum"),
        (lambda p, y: np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), "minus sign is missing"),
    ],
    "gradient": [
        (lambda X, y, w: X.T @ (y - expit(X @ w)) / len(X), "sign is flipped"),
        (lambda X, y, w: X.T @ (expit(X @ w) - y), "the sum"),
        (lambda X, y, w: (X.T @ (expit(X @ w) - y)).mean(), "averages over the weights"),
    ],
    "numeric_gradient": [
        (one_sided, "only upward"),
        (twice_too_steep, "2h apart"),
        (lambda X, y, w, h: X.T @ (expit(X @ w) - y) / len(y), "cannot check itself"),
    ],
    "after_change": [
        (lambda p, weight, change: p + change * weight, "not to the probability"),
        (lambda p, weight, change: expit(p + change * weight), "not a score"),
    ],
    "threshold_at": [
        (lambda w0, w1, cutoff: -(w0 / w1), "midpoint"),
        (lambda w0, w1, cutoff: cutoff / w1 - w0 / w1, "logit"),
    ],
}
