import numpy as np
from scipy.special import softmax


def ones_first(X):
    return np.insert(X, 0, 1, axis=1)


WRONG = {
    "ramp": [
        (lambda x, low, high: np.maximum(0, x - low) - np.maximum(0, x - high), "Divide"),
        (lambda x, low, high: (x - low).clip(0) / (high - low), "levels off"),
    ],
    "weight_count": [
        (lambda sizes: sum(a * b for a, b in zip(sizes, sizes[1:])), "biases are missing"),
        (lambda sizes: sum(a * b + a for a, b in zip(sizes, sizes[1:])), "each unit"),
    ],
    "hidden_layer": [
        (lambda X, W: ones_first(X) @ W.T, "These are the scores"),
        (lambda X, W: np.tanh(W @ ones_first(X).T), "swapped"),
    ],
    "probabilities": [
        (lambda X, W, V: softmax(ones_first(ones_first(X) @ W.T) @ V.T, axis=1), "linear model"),
        (lambda X, W, V: ones_first(np.tanh(ones_first(X) @ W.T)) @ V.T, "class scores"),
    ],
    "hidden_errors": [
        (lambda errors, V, h: (V.T @ errors)[1:], "not yet multiplied"),
        (lambda errors, V, h: (V.T @ errors)[1:] / np.cosh(h) ** 2, "already been through"),
    ],
}
