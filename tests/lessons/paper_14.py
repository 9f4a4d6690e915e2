"""The problems of lesson 14, solved again from each printed statement `s`."""

import math

from sklearn import metrics

from tests.problems.on_paper import with_ones


def hinge_and_margin(s):
    w = s.vector("w").astype(float)
    y = s.table[:, 2].astype(int)
    z = with_ones(s.table[:, :2]).astype(float) @ w
    return [3 * metrics.hinge_loss(y, z), 1 / math.dist(w[1:], [0, 0])]
