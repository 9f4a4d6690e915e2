import numpy as np
from scipy.stats import zscore

WRONG = {
    "accuracy": [
        (lambda y, y_hat: np.sum(y == y_hat), "number of right answers"),
        (lambda y, y_hat: sum(a != b for a, b in zip(y, y_hat)) / len(y), "share of mistakes"),
        (lambda y, y_hat: print(np.mean(y == y_hat)), "returned nothing"),
    ],
    "standardize": [
        (lambda train, new: zscore(new), "mean and spread of `new`"),
        (lambda train, new: [v - np.mean(train) / np.std(train) for v in new], "parentheses"),
    ],
    "scores": [
        (lambda X, w: [np.dot(row, w[1:]) for row in X], "bias is missing"),
        (lambda X, w: np.c_[X, np.ones(len(X))] @ w, "comes first"),
        (lambda X, w: X @ w, "do not fit"),
    ],
    "fewest_mistakes": [
        (lambda x, y: min(sum((x > t) != (y == 1)) for t in x), "below all the values"),
        (lambda x, y: min(sum((x >= t) != (y == 1)) for t in x), "says −1 for every"),
        (lambda x, y: min(np.mean((x > t) != (y == 1)) for t in [-99, *x]), "share"),
    ],
}
