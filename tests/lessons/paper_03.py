"""The problems of lesson 03, solved again from each printed statement `s`."""

import numpy as np

from tests.problems.on_paper import slope


def mean_squared_error(s):
    x, y = s.table
    bias, weight = s.vector("w")
    return [sum((y - bias - weight * x) ** 2) / 4]


def regression_step(s):
    x, y = s.table.T.astype(float)
    w = s.vector("w")
    return w - s.number("η = #") * slope(lambda w: np.mean((w[0] + w[1] * x - y) ** 2), w)
