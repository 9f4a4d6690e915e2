"""The problems of lesson 10b, solved again from each printed statement `s`."""

from itertools import product

import numpy as np


def roc_point(s):
    scores, y = s.table
    assert s.number("threshold is #") not in scores
    called = scores > s.number("threshold is #")
    pairs = [a > b for a, b in product(scores[y == 1], scores[y == 0])]
    return [called[y == 1].mean(), called[y == 0].mean(), np.mean(pairs)]
