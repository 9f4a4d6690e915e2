"""`animate`, and the recorder behind it."""

import itertools

import numpy as np
import pytest
from sklearn.base import is_regressor
from sklearn.svm import SVC

from lecturekit import PointSet, animate, datasets
from lecturekit.models import (
    LinearRegression,
    LogisticRegression,
    MultinomialNB,
    Perceptron,
    SoftmaxRegression,
)
from lecturekit.views._parts.descent import Descent
from lecturekit.views.kit.recording import record
from tests.lessons.driving import drive, request
from tests.models.test_contract import MODELS

X, y = datasets.blobs(20, [(3, 6), (6, 3)], noise=1.2)
X = np.abs(X)


def pixels(player):
    layers = [layer for sheet in player._drawing.sheets for layer in sheet.layers]
    return [layer.tracks["xy"].values.tolist() for layer in layers if layer.kind == "paths"]


@pytest.mark.parametrize("model", [*MODELS, SVC()], ids=repr)
@pytest.mark.parametrize("features", [1, 2])
def test_every_model_plays_on_one_or_two_features_and_survives_edits(model, features):
    labels = X.sum(axis=1) if is_regressor(model) else y
    drive(animate(model, X[:, :features] + 1, labels))  # so that each corner is a valid count
    assert not hasattr(model, "n_features_in_")


def test_counts_from_zero_are_drawn_and_a_negative_one_is_refused():
    player = animate(MultinomialNB(), [[0, 3], [1, 4], [3, 0], [5, 1]], list("aabb"))
    assert "prediction is a" in request(player, "probe", 0, 0, 1, frame=0)
    request(player, "move", 0, 0, 1, row=0)
    assert "cannot be counts" in player._canvas.error


@pytest.mark.parametrize("names", [("no", "yes"), (False, True), (3, 70), (-1, 1)], ids=str)
def test_any_labels_give_the_same_picture(names):
    player = animate(Perceptron(max_updates=9), X, [names[c] for c in y])
    assert pixels(player) == pixels(animate(Perceptron(max_updates=9), X, y))
    assert player.data.y.tolist() == [names[c] for c in y]


def test_a_control_refits_from_the_same_start_on_the_same_axes():
    model = SoftmaxRegression(solver="batch", eta=0.02, init="random", max_iter=20)
    player = animate(model, X, y, eta=(0.01, 0.1))
    before = player.scene
    assert player.controls["eta"].value == 0.02
    player.controls["eta"].value = 0.05
    assert player.scene.captions[0] == before.captions[0]
    assert "− 0.05 ·" in player.scene.captions[1]
    assert [(p.x, p.y) for p in player.scene.panels] == [(p.x, p.y) for p in before.panels]


def test_the_default_solver_plays_descent_that_gets_there_and_says_so():
    people = datasets.load("height_weight").head(300)
    scene = animate(LogisticRegression(C=np.inf), people[["height_cm"]], people["sex"]).scene
    best = LogisticRegression(C=np.inf).fit(people[["height_cm"]], people["sex"])
    assert "batch descent" in scene.note
    assert f"= (−{-best.intercept_[0]:.2f}, {best.coef_[0, 0]:.2f})" in scene.captions[-1]
    assert "Converged" in scene.captions[-1]


@pytest.mark.parametrize("kind", [LinearRegression, LogisticRegression, SoftmaxRegression])
@pytest.mark.parametrize("eta", [1e3, 1e200])
def test_a_diverging_run_still_plays(kind, eta):
    player = animate(kind(solver="batch", eta=eta), X[:, :1], y)
    assert "diverged" in player.scene.captions[-1]
    assert not player.source.warnings


@pytest.mark.parametrize(
    "model",
    [
        LinearRegression(solver="batch", max_iter=9),
        LogisticRegression(solver="batch", max_iter=9, C=0.1, l1_ratio=0.5, init="random"),
        SoftmaxRegression(solver="batch", max_iter=9, C=0.1, l1_ratio=0.5, init="random"),
    ],
    ids=repr,
)
def test_the_loss_curve_shows_what_the_model_minimizes(model, monkeypatch):
    monkeypatch.setattr("lecturekit.views._losses._MOST_SCORES", 50)
    run = Descent(model, PointSet(X, y, regression=is_regressor(model)))
    assert run.losses == pytest.approx([run.J.value(w, run.X, run.targets) for w in run.weights])


def test_zero_weights_draw_a_frame_that_says_there_is_no_line():
    scene = animate(Perceptron(mode="batch", max_updates=4), *datasets.xor()).scene
    assert all("no line" in scene.captions[frame] for frame in (0, 2, 4))
    assert "limit of 4 updates" in scene.captions[-1]


def own_loop(X, y, eta=1.0):
    w = [0, 0, 0]
    for x, label in zip(X[:3], y):
        w[1] += eta * x[0] * (2 * label - 1)
        yield w


def test_a_students_loop_plays_as_function_generator_or_list():
    player = animate(own_loop, X, y, eta=(0.5, 2.0))
    assert player.controls["eta"].value == 1
    captions = player.scene.captions
    assert len(set(captions)) == 3
    assert animate(own_loop(X, y), X, y).scene.captions == captions
    assert animate([list(w) for w in own_loop(X, y)], X, y).scene.captions == captions
    assert len(animate([[1, -1], [2, -1]], X, y).scene) == 2  # no bias
    assert "squared error" in animate([[0, 1]], X[:, 0], X[:, 1]).scene.captions[0]
    assert "row" in animate([np.eye(3)], X, np.arange(20) % 3).scene.captions[0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((Perceptron(), np.ones((20, 5)), y), "one or two features.*Choose"),
        ((Perceptron(), ["good", "bad"], [0, 1]), "not text.*Choose"),
        ((Perceptron(), [[1], [np.nan]], [0, 1]), "NaN.*Drop"),
        ((Perceptron(), X, y[:3]), "20 rows but y has 3"),
        ((Perceptron(), X, 0 * y), "two classes.*Add"),
        ((Perceptron, X, y), "parentheses"),
        (([[1, 2, 3, 4]], X, y), "3 weights, bias first"),
        ((iter([]), X, y), "yield w"),
        ((lambda X, y: None, X, y), "yield w"),
        (([([1, 2, 3], 0.5)], X, y), "nothing else"),
    ],
)
def test_wrong_use_names_the_cause_and_the_remedy(arguments, words):
    with pytest.raises((ValueError, TypeError), match=words):
        animate(*arguments)


def test_a_control_must_be_an_argument_of_the_model():
    with pytest.raises(ValueError, match="no argument 'rate'.*eta"):
        animate(Perceptron(), X, y, rate=(0, 1))


def test_removing_a_whole_class_gives_a_prompt_and_adding_recovers():
    player = animate(Perceptron(), [[0, 0], [1, 1]], ["a", "longer"])
    request(player, "remove", row=1)
    assert player.scene.captions == ["Add points of at least two classes."]
    request(player, "add", across=0.9, up=0.9, code=1)
    assert player.data.to_frame()["y"].tolist() == ["a", "longer"]
    assert "Converged" in player.scene.captions[-1]


def test_a_long_run_on_many_points_is_thinned_and_says_so():
    player = animate(([1, k, 1] for k in range(100_001)), *datasets.blobs(50_000))
    assert len(player.scene) == 240
    assert player.scene.captions[-1].startswith("Step 100,000: ")
    assert "mistakes. w = (1, 99999, 1) + (0, 1, 0)" in player.scene.captions[-1]
    assert "239 of the 100,000 updates" in player.scene.note
    assert sum(len(mark.xy) for mark in player.data.marks()) == 1500
    assert "1,500 of the 50,000 points" in player.source.warning


@pytest.mark.parametrize("length", [1, 2, 10, 11, 19, 21, 22, 1000])
def test_a_recording_is_bounded_in_order_and_keeps_both_ends(length):
    numbers = record(([k] for k in range(length)), frames=10).numbers
    assert (numbers[0], numbers[-1], len(numbers)) == (0, length - 1, min(length, 10))
    assert (np.diff(numbers) > 0).all()


def test_an_endless_run_is_cut_short():
    recording = record(itertools.repeat([1.0]), limit=500)
    assert recording.numbers[-1] == 500
    assert "cut short" in recording.ending.message
