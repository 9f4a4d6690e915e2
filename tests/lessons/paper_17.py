"""The problems of lesson 17, solved again from each printed statement `s`."""

import math

import numpy as np
from scipy import special

from tests.problems.on_paper import slope


def forward_pass(s):
    h = [math.tanh(w @ [1, *s.vector("x")]) for w in s.table[:2]]
    return [h[0], special.expit(s.table[2] @ [1, *h])]


def hidden_error(s):
    p, v = s.table.T.astype(float)
    h = float(s.number("h = #"))
    x = float(s.number("x = #"))

    def loss(nudges):
        moved = math.tanh(math.atanh(h) + nudges @ [1, x]) - h
        return -special.log_softmax(np.log(p) + v * moved)[int(s.number("class is #"))]

    return slope(loss, [0, 0])
