"""An answer must do its own work, but may use a ready-made part."""

import sys

import numpy as np
import pytest
from scipy import special

from lecturekit import metrics
from lecturekit.exercises import exercise, linear, logistic, perceptron
from lecturekit.models.logistic import sigmoid
from lecturekit.models.perceptron import perceptron_steps
from lecturekit.models.softmax import softmax


@exercise(cases=[(np.array([1.0, 2]),), (np.array([0.0, 5, -1]),)], hints=[], slips={})
def shares(z):
    return np.exp(z) / np.exp(z).sum()


def by_our_loop(X, y, w, eta):
    for step, _ in list(perceptron_steps(X, y, w, eta, lambda mistakes: mistakes[:1]))[1:]:
        yield step.w


@pytest.mark.parametrize(
    ("which", "answer", "name"),
    [
        (shares, softmax, "softmax"),
        (shares, lambda z: softmax(list(z)), "softmax"),
        (shares, lambda z: special.softmax(z), "softmax"),
        (shares, lambda z: shares.reference(z), "shares"),
        (linear.accuracy, lambda y, y_hat: metrics.accuracy(y_hat, y), "accuracy"),
        (perceptron.train, by_our_loop, "perceptron_steps"),
        (perceptron.train, lambda *case: perceptron.train.reference(*case), "train"),
    ],
)
def test_handing_the_inputs_on_is_refused(which, answer, name):
    feedback = which.check(answer)
    assert feedback.outcome == "not yet" and "did all the work" in feedback.message
    assert f"`{name}`" in feedback.message
    assert sys.getprofile() is None


def test_a_ready_made_part_of_the_work_is_fine():
    def gradient(X, y, w):
        return (sigmoid(X @ w) - y) @ X / len(y)

    assert logistic.gradient.check(gradient).outcome == "right"


def test_what_the_solution_calls_is_allowed():
    wrapper = exercise(shares.cases, [], {})(lambda z: special.softmax(z))
    assert wrapper.check(lambda z: special.softmax(z)).outcome == "right"
