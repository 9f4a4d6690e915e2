"""The problems of lesson 19b, solved again from each printed statement `s`."""


def mean_gap(s):
    counts, positives, mean_p = s.table.T
    return [abs(positives - counts * mean_p).sum() / counts.sum()]
