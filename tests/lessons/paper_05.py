"""The problems of lesson 05, solved again from each printed statement `s`."""

import numpy as np

from tests.problems.on_paper import log_loss, slope


def logistic_step(s):
    w = s.vector("w")
    x = np.array([1, *s.vector("x")], float)
    return (w - s.number("η = #") * slope(lambda w: log_loss(w @ x, s.number("y = #")), w))[:2]


def updates_in_a_run(s):
    batches = range(0, int(s.number("# examples")), int(s.number("batches of #")))
    return [len(batches) * s.number("# epochs")]


def reading_loss_curves(s):
    good, slow, wild = order = np.argsort(s.table[:, -1])
    assert (s.table[order, -1] > s.table[order, 0]).tolist() == [False, False, True]
    assert s.table[slow, -1] > s.table[slow, 0] / 2 > 5 * s.table[good, -1]
    return [s.names[wild], s.names[slow]]
