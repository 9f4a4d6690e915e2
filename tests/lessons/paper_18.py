"""The problems of lesson 18, solved again from each printed statement `s`."""

import numpy as np


def baseline(s):
    train, test = s.table.T
    (common,) = np.flatnonzero(train == train.max())
    return [test[common] / test.sum()]
