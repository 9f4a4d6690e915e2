"""The problems of lesson 20, solved again from each printed statement `s`."""

from scipy.spatial import distance

from tests.problems.on_paper import log_loss, slope


def cosine(s):
    return [1 - distance.cosine(*(s.vector(name).astype(float) for name in "ab"))]


def skip_gram_update(s):
    v = s.vector("v")
    u = s.vector("u").astype(float)
    return v - s.number("η = #") * slope(lambda v: log_loss(v @ u, "real pair" in s.text), v)
