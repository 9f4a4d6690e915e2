"""`animate` plays the `steps` of estimators that it has never heard of."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lecturekit import animate, datasets
from lecturekit.models import DecisionTree, LinearRegression, NeuralNetwork, Perceptron
from tests.lessons.driving import drive, request

X = np.array([[0.0, 0], [1, 1], [2, 0], [3, 1], [4, 0], [5, 1]])
y, THREE = np.array(list("aaabbb")), np.array(list("aabbcc"))
CUTS = [-1, 0.5, 2.5]  # of the first feature: 3, 2 and 0 mistakes


def estimator(steps, kind=ClassifierMixin):
    return type("Own", (kind, BaseEstimator), {"steps": steps, "fit": lambda self, X, y: self})()


def yielding(*steps, kind=ClassifierMixin):
    return estimator(lambda self, X, y: iter(steps), kind)


def verdicts(player):
    return [
        caption.split(": ")[1].split(" w = ")[0].split(" row ")[0]
        for caption in player.scene.captions
    ]


@pytest.mark.parametrize(
    "wrap", [list, np.array, lambda w: SimpleNamespace(w=w), lambda w: np.array([w])]
)
@pytest.mark.parametrize("n", [1, 2])
def test_weights_play_bare_as_an_attribute_or_as_one_row(wrap, n):
    player = animate(yielding(*(wrap([-cut, 1, 0][: n + 1]) for cut in CUTS)), X[:, :n], y)
    assert verdicts(player) == ["3 mistakes.", "2 mistakes.", "0 mistakes."]
    drive(player)


def test_a_row_for_each_class_plays_even_after_a_class_is_removed():
    def nearest_mean(self, X, y):
        means = np.array([X[y == c].mean(axis=0) for c in np.unique(y)])
        yield np.c_[np.arange(len(means)), 0 * means]  # always the last class
        yield np.c_[-(means**2).sum(axis=1) / 2, means]

    player = animate(estimator(nearest_mean), X, THREE)
    assert verdicts(player) == ["4 mistakes.", "0 mistakes."]
    request(player, "remove", row=0)
    request(player, "remove", row=0)
    assert verdicts(player) == ["2 mistakes.", "0 mistakes."]
    assert [mark.color for mark in player.scene.panels[0].marks[:2]] == [1, 2]


@pytest.mark.parametrize("n", [1, 2])
@pytest.mark.parametrize("snapshots", [False, True])
def test_a_regressor_plays(n, snapshots):
    features, amounts = X[:, :n], 1 + 2 * X[:, 0]
    steps = [[0, 2, 0][: n + 1], [1, 2, 0][: n + 1]]
    if snapshots:
        steps = [LinearRegression().fit(features, amounts - miss) for miss in (1, 0.5)]
    player = animate(yielding(*steps, kind=RegressorMixin), features, amounts)
    assert verdicts(player) == [f"Mean squared error {e}." for e in (1, 0.25 if snapshots else 0)]
    drive(player)


class Stump(ClassifierMixin, BaseEstimator):
    def __init__(self, count=3):
        self.count = count

    def steps(self, X, y):
        self.w = np.zeros(1)  # not the weights of a line, so `predict` must be used
        for cut in CUTS[: self.count]:
            self.w[0] = cut
            yield self
        self.w[0] = 99

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.where(X[:, 0] > self.w[0], "b", "a")


def test_one_object_that_changes_in_place_is_shown_as_it_was_on_each_step():
    model = Stump()
    player = animate(model, X, y, count=(1, 3))
    assert verdicts(player) == ["3 mistakes.", "2 mistakes.", "0 mistakes."]
    left_edges = [rings[0][:, 0].min() for rings in player.scene.panels[0].marks[1].paths]
    assert left_edges[1:] == pytest.approx(CUTS[1:], abs=0.01)
    assert not hasattr(model, "w")
    drive(player)
    player.controls["count"].value = 1
    assert "only one step" in player.scene.note


def test_an_endless_run_of_snapshots_is_cut_short():
    fitted = DecisionTree().fit(X, y)
    scene = animate(estimator(lambda self, X, y: itertools.repeat(fitted)), X, y).scene
    assert len(scene) == 60 and "cut short" in scene.captions[-1]


def test_a_scikit_learn_model_that_is_given_steps_plays():
    class Stepping(SGDClassifier):
        def steps(self, X, y):
            for _ in range(4):
                yield self.partial_fit(X, y, classes=np.unique(y))

    points, labels = datasets.blobs(30, [(0, 0), (2, 1), (0, 2)], noise=0.7)
    fits = Stepping(random_state=0).steps(points, labels)
    mistakes = [np.sum(fit.predict(points) != labels) for fit in fits]
    assert [int(v.split()[0]) for v in verdicts(animate(Stepping(), points, labels))] == mistakes


def test_a_subclass_keeps_our_view_unless_it_has_its_own_loop():
    class Renamed(Perceptron):
        pass

    class Doubled(Perceptron):
        def steps(self, X, y):
            return (2 * step.w for step in super().steps(X, y))

    class Deepening(DecisionTree):
        def steps(self, X, y):
            return (DecisionTree(max_depth=depth).fit(X, y) for depth in (1, 2))

    class Watched(NeuralNetwork):
        def steps(self, X, y):
            return (yield from super().steps(X, y))

    ours = animate(Perceptron(), X, y).scene.captions
    assert animate(Renamed(), X, y).scene.captions == ours
    assert (
        animate(Doubled(), X, y)
        .scene.captions[1]
        .startswith("Step 1: 3 mistakes. w = (0, 0, 0) + (2, 6, 2)")
    )
    assert verdicts(animate(Deepening(), X, THREE)) == ["2 mistakes.", "0 mistakes."]
    plain, watched = (animate(kind(max_iter=3), X, y).scene for kind in (NeuralNetwork, Watched))
    assert watched.captions == plain.captions


def test_a_pipelines_steps_are_no_loop():
    scene = animate(make_pipeline(StandardScaler(), DecisionTree()), X, y).scene
    assert scene.captions == ["On the training points: Pipeline gets 6 of 6 right."]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (yielding(), "Own.steps yields nothing"),
        (estimator(lambda self, X, y: self), "Own.steps yields nothing"),
        (yielding(0.69, 0.5), "yields 0.69, which cannot be drawn.*predict"),
        (yielding({"loss": 1}), "cannot be drawn"),
        (yielding(([1, 2, 3], 0.5)), "cannot be drawn"),
        (yielding(np.ones(9)), "3 weights, bias first"),
        (yielding(np.ones((3, 3))), "3 weights, bias first"),
        (yielding([0, 1, 1], "done"), "same number of weights"),
        (yielding(DecisionTree()), "Step 0 cannot predict.*fitted"),
        (yielding(DecisionTree().fit(X, y), None), "must be a fitted model"),
        (yielding(DecisionTree().fit(X, y == "b")), "Predict the labels of y: a and b"),
    ],
)
def test_steps_that_cannot_be_drawn_get_a_message(model, words):
    with pytest.raises(ValueError, match=words):
        animate(model, X, y)
