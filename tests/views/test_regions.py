"""What is painted as a class's region is where the model predicts that class."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from sklearn import ensemble, naive_bayes, neighbors, svm
from sklearn.base import clone

from lecturekit import PointSet, animate, datasets, models
from lecturekit.scene import Axis, Polygons
from lecturekit.scene.geometry import traced_regions
from lecturekit.views.network import layers_scene
from lecturekit.views.regions import regions_panel, regions_scene
from tests.lessons.driving import drive

RINGS = datasets.circles(80)
THREE = datasets.blobs(60, [(0, 0), (2, 1), (0, 2)], noise=0.7)
CLASSIFIERS = [
    models.SoftmaxRegression(),
    models.KNearestNeighbors(1),
    models.KNearestNeighbors(6),
    models.NeuralNetwork(max_iter=200, random_state=0),
    models.DecisionTree(max_depth=4),
    models.OneVsOne(models.SupportVectorMachine(kernel="rbf")),
    svm.SVC(),
    naive_bayes.GaussianNB(),
    neighbors.KNeighborsClassifier(3),
    ensemble.RandomForestClassifier(5, max_depth=4, random_state=0),
]


def area(ring):
    """Return the area of an outline: negative if it runs clockwise."""
    x, y = (ring - ring[0]).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def painted(rings, points):
    """Fill as a canvas does, by winding number: a hole cuts only if it runs the other way."""
    windings = [np.sign(area(ring)) * Path(ring).contains_points(points) for ring in rings]
    return sum(windings, np.zeros(len(points))) != 0


def spots_in(data, count=3000):
    corners = [(axis.low, axis.high) for axis in (data.x_axis, data.y_axis)]
    return np.random.default_rng(0).uniform(*np.transpose(corners), (count, 2))


def disagreement(regions, data, model):
    """Return the share of the panel that is not painted with exactly the predicted class."""
    spots = spots_in(data)
    predicted = model.predict(spots[:, : data.X.shape[1]])
    pairs = zip(regions, data.classes, strict=True)
    return np.any([painted(rings, spots) != (predicted == c) for rings, c in pairs], axis=0).mean()


def regions_of(panel):
    return [mark.paths for mark in panel.marks if isinstance(mark, Polygons)]


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize("examples", [RINGS, THREE], ids=["rings", "three"])
def test_regions_agree_with_predict(model, examples):
    data, model = PointSet(*examples), clone(model).fit(*examples)
    assert disagreement(regions_of(regions_panel(model, data)), data, model) < 0.004


@pytest.mark.parametrize("model", [models.KNearestNeighbors(), svm.SVC()], ids=repr)
def test_an_enclosed_class_cuts_a_hole(model):
    outer, inner = regions_of(regions_scene(model, PointSet(*RINGS)).panels[0])
    assert sorted(np.sign([area(ring) for ring in outer])) == [-1, 1]
    assert (painted(outer, [(0, 0)]), painted(inner, [(0, 0)])) == (False, True)


def test_nested_rings_are_traced_far_finer_than_the_grid():
    def band(points):
        return np.digitize(np.hypot(*points.T), [0.3, 0.6, 0.9]) % 2

    _, odd, absent = traced_regions(band, 3, Axis(-1, 1), Axis(-1, 1))
    assert absent == []
    assert painted(odd, [(0, 0), (0.45, 0), (0.75, 0), (0.95, 0)]).tolist() == [0, 1, 0, 1]
    radii = [np.hypot(*ring.T) for ring in sorted(odd, key=lambda ring: abs(area(ring)))]
    for found, true in zip(radii[:3], [0.3, 0.6, 0.9], strict=True):
        assert np.abs(found - true).max() < 0.001  # a cell is 0.023 wide


def test_two_regions_share_their_boundary_and_no_spot_is_asked_for_twice():
    asked = []

    def in_disc(points):
        asked.extend(map(tuple, points))
        return np.hypot(*points.T) < 0.5

    outside, (disc,) = traced_regions(in_disc, 2, Axis(-1, 1), Axis(-1, 1), cells=20)
    hole = min(outside, key=lambda ring: abs(area(ring)))
    assert set(map(tuple, hole)) == set(map(tuple, disc))
    assert len(set(asked)) == len(asked)


@pytest.mark.parametrize("names", [("no", "yes"), (False, True), (3, 70), (-1, 1)], ids=str)
def test_the_labels_do_not_change_the_picture(names):
    X, y = RINGS
    plain, renamed = (
        regions_of(regions_scene(models.KNearestNeighbors(4), PointSet(X, labels)).panels[0])
        for labels in (y, [names[c] for c in y])
    )
    np.testing.assert_equal(plain, renamed)


@pytest.mark.parametrize(
    "X", [THREE[0][:, :1], THREE[0] * 86400 + 1.7e9, THREE[0] * 1e-9], ids=["1-D", "huge", "tiny"]
)
def test_one_feature_and_odd_scales(X):
    data, model = PointSet(X, THREE[1]), models.NeuralNetwork(max_iter=50, random_state=0)
    regions = regions_of(regions_panel(model.fit(X, THREE[1]), data))
    assert disagreement(regions, data, model) < 0.004


@pytest.mark.filterwarnings("error")
def test_a_model_fitted_on_a_table_is_asked_with_its_column_names():
    table = pd.DataFrame(RINGS[0], columns=["a", "b"])
    model = neighbors.KNeighborsClassifier().fit(table, RINGS[1])
    panel = regions_panel(model, PointSet(table, RINGS[1]))
    assert panel.probe(0, 0, 0) == "At (0, 0) the prediction is 1. P(0) = 0 and P(1) = 1."


def test_a_networks_only_class_fills_the_picture():
    data = PointSet([[0, 1], [1, 0]], [0, 0])
    scene = layers_scene([[np.ones((2, 3)), np.ones((1, 3))]], data)
    assert painted(scene.panels[0].marks[1].paths, data.X).all()


def test_the_last_frame_of_a_network_shows_the_fitted_model():
    model = models.NeuralNetwork(max_iter=60, random_state=0)
    player = animate(model, *THREE)
    regions = [frames[-1] for frames in regions_of(player.scene.panels[0])]
    assert disagreement(regions, player.data, model.fit(*THREE)) < 0.004


@pytest.mark.parametrize("sizes", [(), 1, 2, 5, (4, 2)], ids=str)
def test_points_in_hidden_space_lie_in_their_predicted_regions(sizes):
    model = models.NeuralNetwork(sizes, max_iter=60, random_state=0)
    *regions, points = animate(model, *THREE).scene.panels[1].marks
    inside = np.array([painted([np.array(r.paths[-1])], points.xy[-1]) for r in regions])
    assert (inside.sum(axis=0) == 1).all()
    assert np.mean(inside.argmax(axis=0) == points.color) == model.fit(*THREE).score(*THREE)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (models.KNearestNeighbors(99), "all of them vote"),
        (models.NeuralNetwork(20, max_iter=3), "first 12 hidden units"),
        (models.NeuralNetwork((), max_iter=3), "limit of 3 epochs"),
        (models.NeuralNetwork(eta=1e4), "diverged"),
        (models.NeuralNetwork([8] * 6, activation="relu", eta=1e60), "diverged"),
    ],
    ids=repr,
)
@pytest.mark.parametrize(("n", "K"), [(1, 2), (2, 3), (2, 5)])
def test_any_setting_plays_and_survives_edits(model, words, n, K):
    # Row 0 is the only one of its class, so the edits make a class vanish.
    player = animate(model, THREE[0][:12, :n], np.r_[0, 1 + np.arange(11) % (K - 1)])
    assert words in player.scene.note + player.scene.captions[-1]
    drive(player)
