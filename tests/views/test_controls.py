"""Controls of `animate`: what each abbreviation really trains."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier

from lecturekit import animate, datasets, models

X, y = datasets.blobs(12)
trained = []


class Spy(ClassifierMixin, BaseEstimator):
    def __init__(self, setting=None, eta=None):
        self.setting, self.eta = setting, eta

    def fit(self, X, y):
        trained.append(self)
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.full(len(X), self.classes_[0])


def start(own, given):
    return animate(Spy(own), X, y, setting=given).controls["setting"]


def assert_trained(expected):
    assert repr(trained[-1].setting) == repr(expected)  # which tells 1 from 1.0 and np.int64(1)


A, B = np.array([1, 2]), np.array([3, 4])
STRATEGIES = [DummyClassifier(), DummyClassifier(strategy="most_frequent")]


@pytest.mark.parametrize(
    ("own", "given", "first", "choices"),
    [
        ((4, 4), [(4,), (4, 4)], 1, [(4,), (4, 4)]),
        ((8,), [(4, 4), (8, 2)], 0, [(4, 4), (8, 2)]),
        ([8, 2], [(4, 4), (8, 2)], 1, [(4, 4), (8, 2)]),
        ((8, 2), [[4, 4], [8, 2]], 1, [[4, 4], [8, 2]]),
        ((4, 4), ((4,), (4, 4)), 1, [(4,), (4, 4)]),
        ((4, 4), {"one": (4,), "two": (4, 4)}, 1, [(4,), (4, 4)]),
        ((4, 4), [("one", (4,)), ("two", (4, 4))], 1, [(4,), (4, 4)]),
        (("c", "d"), [("a", "b"), ("c", "d")], 1, [("a", "b"), ("c", "d")]),
        (20, {1: 10, 2: np.int64(20)}, 1, [10, 20]),
        (5, np.arange(1, 10, 2), 2, [1, 3, 5, 7, 9]),
        (np.int64(5), range(1, 10, 2), 2, [1, 3, 5, 7, 9]),
        (5, pd.Series([3, 5], index=[7, 0]), 1, [3, 5]),
        (5, (1, 3, 5, 7), 2, [1, 3, 5, 7]),
        (0.3, np.arange(1, 4) * 0.1, 2, [0.1, 0.2, 0.1 * 3]),
        (0.2, np.array([0.1, 0.2], "float32"), 1, [0.1, 0.2]),
        (1.0, [1, 1.0], 1, [1, 1.0]),
        (np.inf, [1, np.inf], 1, [1, np.inf]),
        ("b", np.array(["a", "b"]), 1, ["a", "b"]),
        ("b", ("a", "b"), 1, ["a", "b"]),
        (False, (True, False), 1, [True, False]),
        ([3, 4], np.array([A, B]), 1, [A, B]),
        (B, [None, A, B], 2, [None, A, B]),
        (None, [A, None], 1, [A, None]),
        ({0: 2}, [None, "balanced", {0: 2}], 2, [None, "balanced", {0: 2}]),
        (STRATEGIES[1], STRATEGIES, 1, STRATEGIES),
    ],
)
def test_a_menu_starts_at_the_models_value_and_trains_each_choice(own, given, first, choices):
    menu = start(own, given)
    assert (menu.index, len(menu.options)) == (first, len(choices))
    assert_trained(choices[first])
    for index, choice in enumerate(choices):
        menu.set_state({"index": index})  # as the browser does
        assert_trained(choice)
    if not isinstance(own, float) or own != 1:  # Assigning cannot tell 1 from 1.0.
        for index, choice in enumerate(choices):
            menu.value = choice
            assert menu.index == index
            assert_trained(choice)


@pytest.mark.parametrize(
    ("own", "given", "first", "other"),
    [
        (0.5, (0, 2), 0.5, 1.3),
        (1.0, (0, 2), 1.0, 0.3),
        (np.float32(0.1), (np.int64(0), np.int64(2)), 0.1, 1.3),
        (np.int64(3), (1, 9), 3, 4),
        (3, (np.int64(1), np.int64(9), np.int64(2)), 3, 5),
        (1, (0.1, 2.0), 1.0, 0.5),
        (0.25, (0.1, 1.0, 0.1), 0.25, 0.5),
        (0.003, (0, 1), 0.003, 0.5),
        (4, (1, 9, 2), 4, 5),
        (1000, (1, 50), 50, 7),
        (0.001, (1, 3), 1.0, 1.5),
        (np.inf, (1, 100), 100.0, 2.5),
        (None, (1, 9), 5, 2),
        ((8,), (2, 16), 8, 3),
        (0.1, np.float32(0.5), 0.5, 0.7),
        (False, np.True_, True, False),
    ],
)
def test_a_range_starts_at_the_models_value_or_the_nearer_end(own, given, first, other):
    slider = start(own, given)
    assert_trained(first)
    if hasattr(slider, "step"):  # A browser keeps the handle on a step.
        steps = (first - slider.min) / slider.step
        assert steps == pytest.approx(round(steps))
    slider.set_state({"value": other})
    assert_trained(other)


def test_a_learning_rate_is_continuous_though_the_model_says_auto():
    animate(Spy(eta="auto"), X, y, eta=(0, 2)).controls["eta"].value = 0.3
    assert trained[-1].eta == 0.3


@pytest.mark.parametrize("given", [(8, 2), (4, 4), (1, np.inf), (1, 9, 0), [], {}, None])
def test_what_is_no_control_is_refused_by_name(given):
    with pytest.raises(ValueError, match="setting.*choice"):
        start((4,), given)


@pytest.mark.parametrize(
    ("model", "name", "given", "values"),
    [
        (models.NeuralNetwork(max_iter=5), "hidden_layer_sizes", [(4,), (4, 4)], [(4,), (4, 4)]),
        (
            models.NeuralNetwork(max_iter=5),
            "hidden_layer_sizes",
            [(4, 4), (8, 2)],
            [(4, 4), (8, 2)],
        ),
        (models.Perceptron(eta=0.5, init=[1, -3, 1]), "eta", (0, 2), [0.5, 1.3]),
        (models.KNearestNeighbors(n_neighbors=5), "n_neighbors", np.arange(1, 10, 2), [5, 9]),
    ],
)
def test_the_picture_is_that_of_the_model_written_out(model, name, given, values):
    def picture(player):
        return player.source.packed(settings=[])

    player, seen = animate(model, X, y, **{name: given}), set()
    for value in values:
        if seen:
            player.controls[name].value = value
        assert picture(player) == picture(animate(clone(model).set_params(**{name: value}), X, y))
        seen.add(picture(player))
    assert len(seen) == 2
