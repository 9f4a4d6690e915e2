import numpy as np
import pytest

from lecturekit import explore
from lecturekit.scene import Bars
from lecturekit.views.uncertainty import bootstrap_scene, calibration_scene


def bars_of(panel):
    return next(mark for mark in panel.marks if isinstance(mark, Bars))


def test_two_resamples_on_paper():
    right = {"a": [1, 1, 1, 0, 1], "b": [1, 0, 0, 1, 1]}
    scene = bootstrap_scene(right, [[0, 1, 3, 3, 4], [1, 1, 1, 2, 3]])
    assert scene.captions[0].endswith("is 0.200.")
    assert "leaves out 1 example and draws 1 more" in scene.captions[1]
    assert scene.captions[1].endswith("is −0.200.")
    bars = bars_of(scene.panels[1])
    assert bars.positions[bars.values[-1] > 0] == pytest.approx([-0.2, 0.6])
    assert [pile.sum() for pile in bars.values] == [0, 1, 2, 2]


@pytest.mark.parametrize("right", [{"a": [True]}, {"a": [1, 0, 1], "b": [1, 0, 1]}])
def test_a_pile_without_spread_still_draws(right):
    rows = [range(len(right["a"]))] * 9
    player = explore(lambda: bootstrap_scene(right, map(list, rows)))
    assert not player._canvas.error
    assert bars_of(player.scene.panels[1]).values[-1].tolist() == [9]


def test_the_bins_fill_up_and_an_edge_belongs_to_the_lower_one():
    scene = calibration_scene([0, 1, 0, 1], {"a": [0.1, 0.1, 0.1, 1.0]})
    assert bars_of(scene.panels[0]).values[-1] == pytest.approx([1 / 3, *[0] * 8, 1])
    assert scene.captions[-1].endswith("is 0.175 for a.")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: bootstrap_scene({"a": ["spam"]}, [[0]]), "== y"),
        (lambda: bootstrap_scene({}, [[0]]), "one or two models"),
        (lambda: bootstrap_scene({"a": [1], "b": [1, 0]}, [[0]]), "one per example"),
        (lambda: bootstrap_scene({"a": [1]}, []), "no resamples"),
        (lambda: bootstrap_scene({"a": np.ones(5001)}, []), "room for 5,000"),
        (lambda: calibration_scene([0, 1], {}), "one or two models"),
        (lambda: calibration_scene([0, 1], {"a": [-2, 3]}), "from 0 to 1"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()
