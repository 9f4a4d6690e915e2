"""The public parts of views, read back from the drawing."""

from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.ensemble import RandomForestClassifier

from lecturekit import PointSet, datasets
from lecturekit.scene import Axis, Panel, Scene
from lecturekit.scene.drawing import draw
from lecturekit.views import kit

DATA = PointSet(*datasets.blobs(30, [(-2, 0), (2, 0), (0, 3)], noise=0.4))
PAIR = PointSet([[-1, -1], [1, 1], [2, -1]], ["no", "yes", "yes"])


def inside(outlines, points):
    """Tell which points lie in an odd number of the outlines."""
    return sum(Path(outline).contains_points(points) for outline in outlines) % 2 == 1


def test_a_recording_copies_weights_that_are_changed_in_place():
    def run():
        step = SimpleNamespace(w=np.zeros(2), rows=None)
        for i in range(3):
            yield step
            step.w += 1
            step.rows = [i]

    recording = kit.record(run())
    assert recording.weights.tolist() == [[0, 0], [1, 1], [2, 2]]
    assert [step.rows for step in recording.steps] == [None, [0], [1]]
    assert recording.steps[2].before.tolist() == [1, 1]


def test_linear_regions_hold_the_points_that_the_weights_give_them():
    below, above, line = kit.linear_regions([0.5, 1, 0], PAIR)
    assert inside([above.paths], PAIR.X).tolist() == [False, True, True]
    assert inside([below.paths], PAIR.X).tolist() == [True, False, False]
    assert line.paths[:, 0] == pytest.approx([-0.5, -0.5])
    W = np.array([[0, -1, 0], [0, 1, 0], [-1, 0, 1]])
    winners = (W[:, 0] + DATA.X @ W[:, 1:].T).argmax(axis=1)
    for c, region in enumerate(kit.linear_regions([W], DATA)):
        assert (inside([region.paths], DATA.X) == (winners == c)).all()


def test_regions_follow_a_model_or_a_function():
    forest = RandomForestClassifier(5, random_state=0).fit(DATA.X, DATA.y)  # it is iterable, too
    for c, region in zip(DATA.classes, kit.regions(forest, DATA)[1:], strict=True):
        assert (inside(region.paths, DATA.X) == (forest.predict(DATA.X) == c)).all()
    rules = [lambda X, t=t: np.where(X[:, 0] > t, "yes", "no") for t in (0, 1.5)]
    frames = kit.regions(rules, PAIR)[1].paths
    assert [inside(frame, PAIR.X).sum() for frame in frames] == [2, 1]


def test_rings_take_numbers_masks_or_nothing():
    frames = kit.rings([[2], PAIR.y == "no", None], PAIR).xy
    assert [frame.tolist() for frame in frames] == [[[2, -1]], [[-1, -1]], []]


def test_bars_and_tables_put_each_text_at_its_name():
    _, texts = kit.bars([0.256, -1, 9], kit.number, text_limit=5)
    assert texts.text == ["0.26", "−1", "9"]
    assert texts.xy.tolist() == [[0.256, 0], [0, 1], [5, 2]]
    rows, columns = kit.row_axis("ab"), kit.column_axis("xyz")
    *_, cells = kit.table([["ax", "ay", "az"], ["bx", "by", "bz"]])
    assert cells.text == [rows.ticks[r] + columns.ticks[c] for c, r in cells.xy]
    assert rows.low > rows.high  # the first name is at the top


def test_still_and_moving_parts_share_a_scene():
    unit, weights = Axis(0, 1), [[0, 1, 0], [0, 1, 1], [1, 1, 1]]
    under = [kit.linear_regions(weights, PAIR), kit.boundary([0, 0, 1], PAIR)]
    charts = [
        *kit.curve([0, 0.5, 1], [1, 0, 1], grows=False),
        kit.cursor(0.5, unit),
        *kit.bars([[1], [0.5], [0]], ["fixed text"], horizontal=False),
        *kit.table([["a", "b"]], [[[0, 1]], [[1, 0]], [[1, 1]]]),
    ]
    panels = [
        kit.data_panel(PAIR, under, kit.rings([[0]], PAIR)),
        kit.progress_panel([0, 1, 2], [3, 40, 1], "steps", "mistakes"),
        Panel(unit, unit, charts),
    ]
    line = draw(Scene(panels, list("abc"))).sheets[1].layers[-3]
    assert [line.at("upto", frame)[0] for frame in range(3)] == [1, 2, 3]
    assert panels[1].y.high > 40


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: kit.boundary([1, 1], PAIR), "3 weights, bias first"),
        (lambda: kit.linear_regions([0, 1, 1], DATA), "for 2 classes, but the data has 3"),
        (lambda: kit.record([[1], [2]], frames=1), "frames"),
    ],
)
def test_wrong_use_names_the_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()
