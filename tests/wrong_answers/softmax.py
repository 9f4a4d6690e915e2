import numpy as np
from scipy.special import softmax


def climbs(X, Y, W, eta, epochs):
    for _ in range(epochs):
        W = W - eta * (Y - softmax(X @ W.T, axis=1)).T @ X / len(X)
        yield W


def sums(X, Y, W, eta, epochs):
    for _ in range(epochs):
        W -= eta * (softmax(X @ W.T, axis=1) - Y).T @ X
        yield W


WRONG = {
    "softmax_rows": [
        (lambda Z: np.exp(Z) / np.exp(Z).sum(axis=0), "wrong axis"),
        (lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1)[:, None], "overflow"),
        (lambda Z: np.exp(Z) / np.sum(np.exp(Z)), "whole table"),
    ],
    "class_features": [
        (lambda x, c, K: list(x) * K, "Every block"),
        (lambda x, c, K: [x if k == c else 0 * x for k in range(K)], "Flatten"),
    ],
    "true_class_loss": [
        (lambda P, labels: np.mean(-np.log(P)[:, labels]), "every row"),
        (lambda P, labels: -np.mean(np.eye(P.shape[1])[labels] * np.log(P)), "every cell"),
    ],
    "train": [(climbs, "sign is flipped"), (sums, "summed")],
}
