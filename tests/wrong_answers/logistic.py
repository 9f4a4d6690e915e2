import math

import numpy as np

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
    "threshold_at": [
        (lambda w0, w1, cutoff: -(w0 / w1), "midpoint"),
        (lambda w0, w1, cutoff: cutoff / w1 - w0 / w1, "logit"),
    ],
}
