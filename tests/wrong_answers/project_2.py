import matplotlib.pyplot as plt
import numpy as np

from lecturekit.exercises.project_2 import _project

ours = {name: step._solution for name, step in _project.steps.items()}
sigmoid = ours["sigmoid"]


def textbook_loss(w, X, y):
    p = sigmoid(X @ w)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def nudges_one_array(f, w, h):
    slopes = np.zeros(len(w))
    for j in range(len(w)):
        up = down = w
        up[j] += h
        down[j] -= h
        slopes[j] = (f(up) - f(down)) / (2 * h)
    return slopes


def descends_in_place(slope, w, X, y, settings):
    rng, w = np.random.default_rng(0), w.copy()
    history = [w]
    for _ in range(settings["epochs"]):
        for rows in ours["make_batches"](rng.permutation(len(y)), settings["size"]):
            w -= settings["eta"] * slope(w, X[rows], y[rows])
        history.append(w)
    return history


def unlabeled(history, train, validation):
    _, ax = plt.subplots()
    ax.plot([ours["mean_loss"](w, *train) for w in history], label="training")
    ax.plot([ours["mean_loss"](w, *validation) for w in history], label="validation")
    return ax


def zeroes_the_bias(w, lam, m):
    w[..., 0] = 0
    return lam / m * np.sum(w**2), 2 * lam / m * w


def sums_only_rows(w, lam, m):
    v = w.copy()
    v[..., 0] = 0
    return lam / m * sum(v**2), 2 * lam / m * v


def ignores_the_batch(slope, w, X, y, lam, settings):
    def both(w, X_batch, y_batch):
        return slope(w, X, y) + ours["penalty"](w, lam, len(y))[1]

    return ours["descend"](both, w, X, y, settings)[-1]


def penalizes_by_batch(slope, w, X, y, lam, settings):
    def both(w, X, y):
        return slope(w, X, y) + ours["penalty"](w, lam, len(y))[1]

    return ours["descend"](both, w, X, y, settings)[-1]


WRONG = {
    "sigmoid": [(lambda z: 1 / (1 + np.exp(z)), "−z"), (lambda z: 1 / 1 + np.exp(-z), "parenth")],
    "mean_loss": [
        (textbook_loss, "rounds to 0"),
        (lambda w, X, y: -np.log(sigmoid((2 * y - 1) * (X @ w))).sum(), "the sum"),
    ],
    "gradient": [
        (lambda w, X, y: (y - sigmoid(X @ w)) @ X / len(y), "sign is flipped"),
        (lambda w, X, y: (sigmoid(X @ w) - y) @ X / len(X), "sparse"),
    ],
    "numeric_gradient": [
        (nudges_one_array, "second name"),
        (lambda f, w, h: [(f(w + d) - f(w - d)) / h for d in h * np.eye(len(w))], "2h apart"),
        (lambda f, w, h: [(f(w + d) - f(w)) / h for d in h * np.eye(len(w))], "both ways"),
    ],
    "make_batches": [
        (lambda o, n: [o[i * n : i * n + n] for i in range(len(o) // n + 1)], "empty"),
        (lambda o, n: [o[i * n : i * n + n] for i in range(len(o) // n)], "last batch"),
        (lambda o, n: (o[i : i + n] for i in range(0, len(o), n)), "in a list"),
    ],
    "descend": [
        (descends_in_place, "same array"),
        (lambda _, *rest: ours["descend"](ours["gradient"], *rest), "argument `slope`"),
    ],
    "plot_losses": [
        (unlabeled, "label both axes"),
        (lambda history, train, _: ours["plot_losses"](history, train, train), "validation line"),
    ],
    "penalty": [
        (sums_only_rows, "`np.sum`"),
        (zeroes_the_bias, "changed its input `w`"),
        (lambda w, lam, m: (lam * (w**2).sum() / m, 2 * lam * w / m), "bias out"),
    ],
    "fit": [
        (ignores_the_batch, "Pass the batch"),
        (penalizes_by_batch, "not of those in the batch"),
        (lambda f, w, X, y, lam, s: ours["descend"](f, w, X, y, s)[-1], "no effect"),
    ],
    "choose_lambda": [
        (lambda lams, t, v, s: ours["choose_lambda"](lams, t, t, s), "training set"),
        (lambda lams, t, v, s: ours["choose_lambda"](lams, v, v, s), "train on the validation"),
    ],
    "strongest_words": [
        (lambda w, words, n: ours["strongest_words"](-w, words, n), "come first"),
        (lambda w, words, n: ours["strongest_words"](np.roll(w, 1), words, n), "the bias"),
    ],
    "softmax": [
        (lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1)[:, None], "overflowed"),
        (lambda Z: np.exp(Z) / np.exp(Z).sum(), "sum to 1"),
    ],
    "softmax_loss": [
        (lambda W, X, y: -np.log(ours["softmax"](X @ W.T)[:, y]).mean(), "whole columns"),
        (lambda W, X, y: -ours["softmax_loss"](W, X, y), "sign is flipped"),
    ],
    "softmax_gradient": [
        (lambda W, X, y: (sigmoid(X @ W.T) - np.eye(len(W))[y]).T @ X / len(y), "sigmoid"),
        (lambda W, X, y: ours["softmax_gradient"](W, X, y).T, "shape of `W`"),
        (lambda W, X, y: (ours["softmax"](X @ W.T) - np.eye(len(W))[y]).T @ X, "the sum"),
    ],
}
