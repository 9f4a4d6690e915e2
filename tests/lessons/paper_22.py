"""The problems of lesson 22, solved again from each printed statement `s`."""

from tests.problems.on_paper import slope


def backward_pass(s):
    b = float(s.number("b = #"))
    return slope(lambda v: (v[1] * v[0] + b) * v[1], [s.number("x = #"), s.number("are w = #")])
