"""The sigmoid over one feature: its fit, and a threshold on it."""

import numpy as np
import pytest
from scipy.special import expit

from lecturekit import PointSet, explore
from lecturekit.models import LogisticRegression
from lecturekit.views.logistic import cutoff_scene, logistic_scene, sigmoid_scene

x = np.array([1.0, 2, 3, 4, 5.5, 4.5, 6, 7, 8, 9])
y = np.arange(10) // 5


def marks_labeled(scene, start):
    return [mark for mark in scene.panels[0].marks if start in str(mark.label)]


def test_the_costliest_point_the_midpoint_and_the_formula_follow_the_weights():
    scene = sigmoid_scene([(-4, 1), (3, -0.5)], PointSet(x, y))
    (costliest,), (midpoint,) = (marks_labeled(scene, word) for word in ("costliest", "midpoint"))
    assert [spot[0] for spot in costliest.xy] == [5.5, 1]
    assert costliest.label[0] == f"costliest: p = {expit(1.5):.2f}, loss {-np.log(expit(-1.5)):.1f}"
    assert midpoint.label == ["midpoint 4", "midpoint 6"]
    assert scene.panels[0].title == ["p = P(1) = σ(−4 + 1 x)", "p = P(1) = σ(3 − 0.5 x)"]


def test_a_flat_curve_has_no_midpoint_and_no_costliest_point():
    scene = explore(lambda: sigmoid_scene([0, 0], PointSet(x, y))).scene
    marks = marks_labeled(scene, "costliest") + marks_labeled(scene, "midpoint")
    assert [mark.visible for mark in marks] == [False, False]


def test_the_pulls_are_said_to_cancel_at_the_end_and_not_at_first():
    captions = logistic_scene(LogisticRegression(C=np.inf), PointSet(x, y)).captions
    assert "steeper" in captions[1] and "cancel" in captions[-1]


@pytest.mark.parametrize(("labels", "left"), [(y, "called 0"), (1 - y, "called 1")])
def test_the_sides_are_named_and_the_mistakes_ringed_whichever_way_the_curve_runs(labels, left):
    scene = cutoff_scene(LogisticRegression(C=np.inf), PointSet(x, labels))
    (rings,) = marks_labeled(scene, "mistake")
    assert rings.xy[scene.start][:, 0].tolist() == [5.5, 4.5]
    (name,) = (mark for mark in scene.panels[0].marks if getattr(mark, "text", "") == left)
    assert name.xy[0] < x.min()


def test_three_weights_are_refused():
    with pytest.raises(ValueError, match="two weights"):
        sigmoid_scene([0, 1, 2], PointSet(x, y))


def test_huge_offsets_draw_the_same_curve():
    def last_curve(feature):
        scene = logistic_scene(LogisticRegression(C=np.inf), PointSet(feature, y))
        (curve,) = (mark for mark in scene.panels[0].marks if "w₁" in (mark.numbers or {}))
        return curve.paths[-1][:, 1]

    assert last_curve(1.7e9 + 86400 * x) == pytest.approx(last_curve(x), abs=1e-4)
