import numpy as np


def always_updates(w, x, y, eta):
    return w + eta * y * x


def in_place(w, x, y, eta):
    if (1 if np.dot(w, x) > 0 else -1) != y:
        w += eta * y * x
    return w


def first_mistake(X, y, w):
    return next((i for i in range(len(y)) if (X[i] @ w > 0) != (y[i] == 1)), None)


def subtracts(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w = w - eta * y[i] * X[i]
        yield w


def forgets_eta(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w += y[i] * X[i]
        yield w


def forgets_bias(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w[1:] += eta * y[i] * X[i, 1:]
        yield w


def updates_on_every_point(X, y, w, eta):
    for _ in range(10):
        for x, label in zip(X, y):
            w = w + eta * label * x
            yield w


def returns(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w = w + eta * y[i] * X[i]
    return w


def once_through(X, y, w, eta):
    for i in range(len(X)):
        if (1 if w @ X[i] > 0 else -1) != y[i]:
            w = w + eta * y[i] * X[i]
            yield w


WRONG = {
    "predict": [
        (lambda X, w: [1 if x @ w >= 0 else -1 for x in X], "exactly 0"),
        (lambda X, w: (X.dot(w) > 0).astype(int), "not 1 and 0"),
        (lambda X, w: 1 if X @ w > 0 else -1, "one True or False"),
    ],
    "update": [
        (always_updates, "already correct"),
        (lambda w, x, y, eta: w if (w @ x > 0) == (y > 0) else w + y * x, "learning rate"),
        (in_place, "changed its input `w`"),
    ],
    "train": [
        (once_through, "only once"),
        (subtracts, "sign is flipped"),
        (forgets_eta, "learning rate"),
        (forgets_bias, "bias"),
        (updates_on_every_point, "correct points"),
        (returns, "`yield w`"),
    ],
}

EQUIVALENT = {
    "update": {"return w + eta / y * x": "y is +1 or −1."},
    "train": {"w = w + eta / y[i] * X[i]": "y is +1 or −1."},
}
