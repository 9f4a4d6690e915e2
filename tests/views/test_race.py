"""Several runs on one loss surface."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from lecturekit import PointSet, explore
from lecturekit.models import LinearRegression, LogisticRegression, Perceptron
from lecturekit.views._parts.surface import Surface
from lecturekit.views.race import race_scene

x = np.array([1.0, 2, 3, 4, 5.5, 4.5, 6, 7, 8, 9])
LABELS, AMOUNTS = np.arange(10) // 5, np.array([3.0, 1, 4, 6, 5, 9, 7, 8, 12, 10])
CLASSES, NUMBERS = PointSet(x, LABELS), PointSet(x, AMOUNTS, regression=True)


def heads(scene, name):
    return np.array(next(mark.xy for mark in scene.panels[0].marks if mark.label == name))


@pytest.mark.parametrize("offset", [0, 1000])
def test_rings_have_equal_squared_error_even_in_a_thin_valley(offset):
    surface = Surface(LinearRegression(), PointSet(x + offset, AMOUNTS, regression=True))
    for level, ring in zip(*surface.rings(surface.limits_around(np.zeros(2)))):
        errors = [np.mean((w0 + w1 * (x + offset) - AMOUNTS) ** 2) for w0, w1 in ring]
        assert errors == pytest.approx([level] * len(ring), rel=1e-6)


def test_rings_have_equal_cross_entropy_with_the_penalty():
    levels, rings = Surface(LogisticRegression(C=0.5), CLASSES).rings([(-6, -2), (0.5, 1.2)])
    for level, ring in zip(levels, rings):
        for w0, w1 in ring[::12]:
            loss = log_loss(LABELS, expit(w0 + w1 * x)) + w1**2 / (2 * 0.5 * 10)
            assert loss == pytest.approx(level, rel=0.02)


def test_the_clock_counts_a_short_last_batch():
    models = {
        s: LinearRegression(solver=s, batch_size=4, max_iter=2) for s in ["batch", "minibatch"]
    }
    scene = race_scene(models, NUMBERS)
    assert [int(caption.split()[0]) for caption in scene.captions] == [0, 4, 8, 10, 14, 18, 20]
    moved = np.diff(heads(scene, "batch"), axis=0).any(axis=1)
    assert moved.tolist() == [False, False, True, False, False, True]


def test_a_standardized_run_is_drawn_in_the_original_units():
    model = LinearRegression(solver="batch", eta=0.5, init=[2, -1])
    path = heads(race_scene({"a": model}, NUMBERS, standardize=["a"]), "a")
    assert path[0] == pytest.approx([2, -1])
    assert path[1] == pytest.approx(np.polyfit(x, AMOUNTS, 1)[::-1])  # a round bowl takes one step


def test_a_long_run_is_thinned_and_keeps_its_end():
    model = LinearRegression(solver="stochastic", max_iter=300, random_state=0)
    scene = race_scene({"a": model}, NUMBERS)
    assert len(scene) <= 121 and "of the 3,000 updates" in scene.note
    assert heads(scene, "a")[-1] == pytest.approx(list(model.steps(x[:, None], AMOUNTS))[-1].w)


@pytest.mark.parametrize(
    ("model", "data", "words"),
    [
        (LinearRegression(solver="batch", eta=1e6), NUMBERS, "diverged"),
        (LinearRegression(solver="stochastic", eta=1e30, random_state=0), NUMBERS, "diverged"),
        (LinearRegression(max_iter=5), PointSet([5, 5, 5], [1, 2, 3], regression=True), "The loss"),
        (
            LinearRegression(max_iter=5),
            PointSet([1], [0], regression=True),
            "The loss is now 0.",
        ),
        (LogisticRegression(C=np.inf, max_iter=5), PointSet([-1, 1], [0, 1]), "The loss"),
    ],
)
def test_hard_runs_still_play(model, data, words):
    player = explore(lambda: race_scene({"a": model}, data, panels=["fit", "surface", "loss"]))
    assert words in player.scene.captions[-1]
    assert not any(issubclass(caught.category, RuntimeWarning) for caught in player.source.warnings)


@pytest.mark.parametrize(
    ("models", "options", "words"),
    [
        ({}, {}, "1 to 4 models"),
        ({"a": Perceptron()}, {}, "needs a LinearRegression"),
        ({"a": LinearRegression()}, {}, "regression=True"),
        ({"a": LogisticRegression(), "b": LogisticRegression(C=2)}, {}, "one penalty"),
        ({"a": LogisticRegression(), "b": LogisticRegression(init=[1, 1])}, {}, "same init"),
        ({"a": LogisticRegression()}, {"standardize": ["b"]}, "no run 'b'"),
        ({"a": LogisticRegression()}, {"standardize": ["a"]}, "C=np.inf"),
        ({"a": LogisticRegression()}, {"panels": ["map"]}, "'surface'"),
    ],
)
def test_wrong_use_names_its_cause(models, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        race_scene(models, CLASSES, **options)
