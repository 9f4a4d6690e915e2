"""The problems of lesson 06, solved again from each printed statement `s`."""

import math

import numpy as np
from scipy import special

from tests.problems.on_paper import slope


def softmax_probability(s):
    (c,) = (c for c, name in enumerate(s.names) if f"class is {name}" in s.text)
    p = special.softmax(s.table[:, 0].astype(float))[c]
    return [p, -math.log(p)]


def softmax_slopes(s):
    x = float(s.number("# times"))
    z = np.log(s.table[:, 0].astype(float))
    (true,) = (c for c, name in enumerate(s.names) if f"true class {name}" in s.text)
    slopes = slope(lambda w: -special.log_softmax(z + w * x)[true], [0, 0, 0])
    return [slopes[c] for q in s.questions for c, name in enumerate(s.names) if name in q]
