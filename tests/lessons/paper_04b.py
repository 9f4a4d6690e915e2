"""The problems of lesson 04b, solved again from each printed statement `s`."""

import numpy as np
from sklearn import metrics


def likelihood_and_loss(s):
    p, y = s.table.T
    return [np.prod(abs(1 - y - p)), metrics.log_loss(y.astype(int), p.astype(float))]
