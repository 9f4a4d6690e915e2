"""The problems of lesson 11, solved again from each printed statement `s`."""

import numpy as np


def penalties(s):
    w = s.vector("w")[1:]
    strength = s.number("λ = #")
    return [strength * sum(w**2), strength * sum(abs(w)), 1 / (2 * strength)]


def choosing_c(s):
    train, validation = s.table.T
    (best,) = np.flatnonzero(validation == validation.max())
    (asked,) = (i for i, name in enumerate(s.names) if f"{name}?" in s.questions[1])
    assert validation[asked] < validation[best]
    return [s.names[best], "It overfits." if train[asked] > train[best] else "It underfits."]
