"""The problems of lesson 02, solved again from each printed statement `s`."""

from tests.problems.on_paper import with_ones


def perceptron_updates(s):
    w = s.vector("w")
    examples = list(zip(with_ones(s.table[:, :2]), s.table[:, 2]))
    for _ in range(2):
        assert all(w @ x for x, _ in examples)
        x, y = next((x, y) for x, y in examples if y * (w @ x) < 0)
        w = w + s.number("η = #") * y * x
    return w


def perceptron_criterion(s):
    return [sum(max(0, -z * y) for z, y in s.table.T)]
