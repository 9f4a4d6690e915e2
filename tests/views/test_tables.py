"""Where a picture clips, squeezes or masks a value, its table has the value itself."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from lecturekit import PointSet, datasets
from lecturekit.models import SupportVectorMachine
from lecturekit.scene.drawing import draw
from lecturekit.views import logistic, own_model, prompts, regularization, svm
from tests.lessons.screen import assert_arithmetic_holds, tables_of

X, y = datasets.blobs(20, noise=2)


def column(scene, name, frame=0):
    return next(own[name] for _, own in tables_of(draw(scene), frame) if name in own)


def test_scores_beyond_the_hinge_panel():
    far, labels = np.r_[X, 9 * X[:1]], np.r_[y, y[:1]]
    scene = svm.svm_scene(SupportVectorMachine(), PointSet(far, labels))
    z = SVC(kernel="linear", tol=1e-8).fit(far, labels).decision_function(far)
    expected = np.where(labels == labels.max(), z, -z)
    assert np.abs(expected).max() > 4
    assert column(scene, "label times score, y z") == pytest.approx(expected, abs=0.01)


def test_losses_above_their_axis():
    scene = logistic.sigmoid_scene([0, 1], PointSet([9.0, -1.0], [0, 1]))
    p = 1 / (1 + np.exp([-9, 1]))
    expected = [log_loss([label], [own], labels=[0, 1]) for label, own in enumerate(p)]
    assert column(scene, "cross-entropy") == pytest.approx(expected)


def test_weights_and_counts_on_squeezed_scales():
    fits = {C: LogisticRegression(C=C).fit(X, y) for C in (0.1, 10)}
    sweep = regularization.sweep_scene(fits, PointSet(X, y), (X, y))
    assert column(sweep, "weight", 1) == pytest.approx(fits[10].coef_[0])
    words = regularization.words_scene(fits, ["a", "b"], (X, y))
    assert column(words, "weights that are not 0").tolist() == [2, 2]


def test_weights_that_are_drawn_as_two_halves():
    weights = {1: {"good": 0.5, "bad": -2}, 2: {"good": 1, "bad": -3}}
    scene = own_model.learning_scene(weights, [0.6, 0.7], "epochs", ["no", "yes"])
    assert dict(zip(column(scene, "word"), column(scene, "weight"))) == weights[1]


def test_the_share_of_a_label_word_holds_for_tiny_probabilities():
    P = np.random.default_rng(0).random((40, 2)) ** 9
    scene = prompts.answers_scene("{text}", ["no", "yes"], ["a text"] * len(P), P)
    assert assert_arithmetic_holds(scene.captions) == len(P)
