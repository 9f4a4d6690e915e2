from scipy.special import expit

from tests.wrong_answers import logistic


def drops_leftovers(X, y, w, eta, size, epochs):
    for _ in range(epochs):
        for batch in range(len(y) // size):
            rows = slice(batch * size, (batch + 1) * size)
            w = w - eta * X[rows].T @ (expit(X[rows] @ w) - y[rows]) / size
            yield w


def divides_by_size(X, y, w, eta, size, epochs):
    for _ in range(epochs):
        for i in range(0, len(y), size):
            pairs = zip(X[i : i + size], y[i : i + size])
            w = w - eta * sum((expit(x @ w) - label) * x for x, label in pairs) / size
            yield w


def ignores_the_batch(X, y, w, eta, size, epochs):
    for _ in range(epochs):
        for _first in range(0, len(y), size):
            w = w - eta * X.T @ (expit(X @ w) - y) / len(y)
            yield w


def last(X, y, w, eta, size):
    for i in range(0, len(y), size):
        w = w - eta * (X.T * (expit(X @ w) - y))[:, i : i + size].mean(axis=1)
    return w


WRONG = {
    "gradient": logistic.WRONG["gradient"],
    "shuffled_epoch": [
        (lambda X, y, w, eta, size, order: last(X, y, w, eta, size), "as they stand"),
        (lambda X, y, w, eta, size, order: last(X[order], y, w, eta, size), "lost their labels"),
    ],
    "count_updates": [
        (lambda m, size, epochs: epochs * int(m / size), "dropped"),
        (lambda m, size, epochs: epochs * m / size, "fraction"),
    ],
    "train": [
        (drops_leftovers, "leftover rows"),
        (divides_by_size, "its own length"),
        (ignores_the_batch, "all the examples"),
    ],
}
