"""The problems of lesson 10, solved again from each printed statement `s`."""

from sklearn import metrics


def precision_and_recall(s):
    counts = s.table.ravel().astype(int)
    return metrics.precision_recall_fscore_support(
        [0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts, average="binary"
    )[:3]


def macro_and_micro(s):
    rows = s.table
    return [sum(rows.diagonal() / rows.sum(axis=1)) / 3, rows.trace() / rows.sum()]
