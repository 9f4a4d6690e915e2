"""The problems of lesson 04, solved again from each printed statement `s`."""

from scipy import special


def odds_and_logit(s):
    p = s.number("# are spam") / s.number("Of #")
    return [p / (1 - p), special.logit(float(p))]


def sigmoid_probability(s):
    w = s.vector("w")
    return [special.expit(float(w @ [1, s.number("x = #")])), -w[0] / w[1]]
