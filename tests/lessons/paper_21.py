"""The problems of lesson 21, solved again from each printed statement `s`."""

import numpy as np


def perplexity(s):
    return [float(np.prod(s.vector("p"))) ** -0.25]


def next_symbol(s):
    padded = s.table[:, 0] + 1
    c = s.names.index(s.quoted[0])
    powers = padded ** (1 / s.number("T = #"))
    return [padded[c] / padded.sum(), powers[c] / powers.sum()]
