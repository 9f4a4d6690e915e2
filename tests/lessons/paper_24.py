"""The problems of lesson 24, solved again from each printed statement `s`."""

import math

from scipy import special


def one_query(s):
    shares = special.softmax((s.table[:, :2] @ s.vector("q")).astype(float) / math.sqrt(2))
    return [shares[0], shares @ s.table[:, 2]]
