"""A shading shows scikit-learn's probabilities, and a caption its colors, in a still."""

import numpy as np
import pytest
from matplotlib.colors import to_hex, to_rgb
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from lecturekit import PointSet
from lecturekit.player.wire import pack
from lecturekit.scene import Axis, Panel, Scene, Shading
from lecturekit.scene.drawing import draw
from lecturekit.scene.geometry import grid
from lecturekit.scene.palette import CLASS_COLORS, ROLE_COLORS
from lecturekit.scene.stills import figure
from lecturekit.views import kit


def clusters(classes, features=2):
    rng = np.random.default_rng(classes)
    codes = np.arange(40 * classes) % classes
    X = 1.5 * rng.normal(size=(classes, 2))[codes] + rng.normal(size=(len(codes), 2))
    return PointSet((X * (1, 4) + (5, 30))[:, :features], codes)


def assert_shows(marks, model, data):
    """Compare the image that matplotlib is given with the model's own probabilities."""
    (image,) = figure(draw(Scene([kit.data_panel(data, marks)], "caption")), 0).axes[0].images
    rows, columns, _ = image.get_array().shape
    pixels = np.asarray(image.get_array()).reshape(-1, 4)
    spots = grid(data.x_axis, data.y_axis, columns, rows).reshape(-1, 2)[:, : data.X.shape[1]]
    P = model.predict_proba(spots)
    *_, second, first = np.sort(P).T
    assert pixels[:, 3] / marks[0].opacity == pytest.approx(first - second, abs=1 / 255)
    colors = np.array([to_rgb(CLASS_COLORS[c][0]) for c in model.classes_])
    clear = first - second > 1e-6
    assert pixels[clear, :3] == pytest.approx(colors[P.argmax(axis=1)][clear])


@pytest.mark.parametrize(("classes", "features"), [(2, 1), (2, 2), (3, 2), (6, 2)])
def test_weights_are_shaded_as_logistic_regression_predicts(classes, features):
    data = clusters(classes, features)
    model = LogisticRegression(solver="newton-cholesky").fit(data.X, data.y)
    W = np.c_[model.intercept_, model.coef_]
    assert_shows(
        kit.linear_regions(W if classes == 2 else [W], data, probabilities=True), model, data
    )


@pytest.mark.parametrize("model", [GaussianNB(), RandomForestClassifier(5, random_state=0)])
def test_any_model_is_shaded_also_if_it_lacks_a_class(model):
    data = clusters(4)
    model.fit(data.X[data.y != 1], data.y[data.y != 1])
    assert_shows(kit.regions(model, data), model, data)


@pytest.mark.parametrize("model", [LinearSVC(), DecisionTreeClassifier()])
def test_a_model_without_doubts_has_a_flat_tint(model):
    data = clusters(2)
    marks = kit.regions(model.fit(data.X, data.y), data)
    assert len(marks) == 2 and not any(isinstance(mark, Shading) for mark in marks)


def test_shading_a_linear_run_adds_only_its_weights():
    data = clusters(3)
    run = np.random.default_rng(0).normal(size=(100, 3, 3))

    def size(probabilities):
        marks = kit.linear_regions(run, data, probabilities=probabilities)
        return len(pack(draw(Scene([kit.data_panel(data, marks)], ["caption"] * 100)), {}))

    assert size(True) - size(False) < 4 * run.size + 1000


def test_a_still_colors_whole_words_also_at_the_end_of_a_line():
    colors = {"w": "weights", "η y x": "step", "$(w": "bad"}
    panel = Panel(Axis(0, 1), Axis(0, 1), [], axes=False, width=200)
    for padding in range(12):
        scene = Scene([panel], "." * padding + " wrong w₀: w + η y x $(w", colors=colors, note="w")
        texts = figure(draw(scene), 0).axes[0].texts
        runs = [(text.get_text(), to_hex(text.get_color())) for text in texts]
        colored = [run for run in runs if run[1] != ROLE_COLORS["ink"][0]]
        assert colored == [(words, ROLE_COLORS[role][0]) for words, role in colors.items()]
