"""The problems of lesson 01, solved again from each printed statement `s`."""

import numpy as np


def linear_score(s):
    z = s.vector("w") @ [1, *s.vector("x")]
    assert z
    return [z, "positive" if z > 0 else "negative"]


def boundary_from_weights(s):
    w = s.vector("w").astype(float)
    heights = [np.linalg.solve([[w[2]]], [-w[0] - w[1] * x])[0] for x in (0, 1)]
    return [heights[1] - heights[0], heights[0]]
