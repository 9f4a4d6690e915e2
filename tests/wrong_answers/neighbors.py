import statistics

import numpy as np
from scipy.spatial.distance import cdist


def alphabetical(X, y, q, k):
    labels, counts = np.unique(y[cdist([q], X)[0].argsort()[:k]], return_counts=True)
    return labels[counts.argmax()]


def manhattan(X, y, q, k):
    return statistics.mode(y[cdist([q], X, "cityblock")[0].argsort()[:k]])


WRONG = {
    "distances": [
        (lambda X, q: [sum((a - b) ** 2 for a, b in zip(x, q)) for x in X], "root is missing"),
        (lambda X, q: np.sqrt(np.sum((X - q) ** 2)), "whole table"),
        (lambda X, q: np.sqrt((X - q) ** 2).sum(axis=1), "along the axes"),
    ],
    "classify": [
        (manhattan, "along the axes"),
        (alphabetical, "tie"),
        (lambda X, y, q, k: y[cdist([q], X).argmin()], "Only the nearest"),
    ],
    "estimate": [
        (lambda X, y, q, k: sum(y[i] for i in cdist([q], X)[0].argsort()[:k]), "Divide"),
        (lambda X, y, q, k: sum(sorted(cdist([q], X)[0])[:k]) / k, "mean distance"),
    ],
}

EQUIVALENT = dict.fromkeys(
    ["classify", "estimate"],
    {"order = np.argsort(((X - q) ** 2).mean(axis=1))": "A common factor keeps the order."},
)
