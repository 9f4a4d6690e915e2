"""The strongest baseline of its kind: the best straight line, found by trying them all."""

import numpy as np


def fewest_mistakes(X, y):
    """Return the mistakes of the best line through two features, for the labels 0 and 1."""
    fewest = len(y)
    for angle in np.linspace(0, 2 * np.pi, 1440):
        labels = y[np.argsort(X @ [np.cos(angle), np.sin(angle)])]
        mistakes = np.cumsum(labels == 1) + np.sum(labels == 0) - np.cumsum(labels == 0)
        fewest = min(fewest, mistakes.min())
    return fewest
