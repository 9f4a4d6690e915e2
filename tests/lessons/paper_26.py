"""The problems of lesson 26, solved again from each printed statement `s`."""

from sklearn import metrics


def agreement(s):
    counts = s.table.ravel().astype(int)
    kappa = metrics.cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts)
    observed = s.table.trace() / s.table.sum()
    return [(observed - kappa) / (1 - kappa), kappa]
