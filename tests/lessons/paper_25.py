"""The problems of lesson 25, solved again from each printed statement `s`."""

import statistics


def label_words(s):
    shares = s.table[1] / s.table.sum(axis=0)
    return [shares[0], statistics.median(shares)]
