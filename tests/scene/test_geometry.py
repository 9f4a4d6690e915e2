"""The shapes of linear models, found for many frames at once, against the scores themselves."""

import numpy as np
import pytest
from matplotlib.path import Path

from lecturekit.scene import Axis
from lecturekit.scene.geometry import half_plane, winning_regions

X_AXIS, Y_AXIS = Axis(-3, 5), Axis(-1, 2)
SPOTS = np.random.default_rng(0).uniform((-3, -1), (5, 2), (400, 2))
# All one side, all the other, no weights, upright, level, and a line far beyond the panel.
AWKWARD = [(1, 0, 0), (-1, 0, 0), (0, 0, 0), (1, -1, 0), (0, 0, 1), (1e9, 1, 1), (-1, 1e-12, 0)]


def covered(corners):
    return Path(corners).contains_points(SPOTS)


def test_a_half_plane_covers_the_positive_scores():
    weights = np.r_[AWKWARD, np.random.default_rng(1).normal(size=(41, 3))]
    for w, corners in zip(weights, half_plane(weights, X_AXIS, Y_AXIS), strict=True):
        assert (covered(corners) == (w[0] + SPOTS @ w[1:] > 0)).all(), w


def test_half_planes_keep_the_shape_of_their_weights():
    weights = np.random.default_rng(2).normal(size=(4, 5, 3))
    singly = [[half_plane(w, X_AXIS, Y_AXIS) for w in W] for W in weights]
    np.testing.assert_allclose(half_plane(weights, X_AXIS, Y_AXIS), singly)


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_each_class_covers_the_spots_where_its_score_is_highest(classes):
    weights = np.random.default_rng(classes).normal(size=(30, classes, 3))
    weights[::3, 0, 0] -= 100  # A class that wins nowhere must not shift its neighbors' corners.
    weights[1] = 0
    for W, regions in zip(weights, winning_regions(weights, X_AXIS, Y_AXIS), strict=True):
        z = W[:, :1] + W[:, 1:] @ SPOTS.T
        alone_on_top = z > np.sort(z, axis=0)[-2]
        assert (np.array([covered(region) for region in regions]) == alone_on_top).all()
