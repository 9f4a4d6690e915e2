"""Labels stand by what they name, clear of all else, and hold still."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox

from lecturekit import PointSet
from lecturekit.scene import (
    Arrows,
    Axis,
    Bars,
    Lines,
    Panel,
    PerFrame,
    Points,
    Polygons,
    Scene,
    Text,
)
from lecturekit.scene.drawing import draw
from lecturekit.scene.palette import color_numbers
from lecturekit.views import kit

TEN = Axis(0, 10)


def drawn(*marks, frames=1):
    return draw(Scene([Panel(TEN, TEN, marks)], ["caption"] * frames))


def words_of(drawing, frame=0):
    """Return the box of each bold text that shows, measured in matplotlib's wide font."""
    boxes = {}
    for layer in drawing.sheets[0].layers:
        if layer.kind == "text" and layer.style["bold"] and layer.at("visible", frame)[0]:
            (text,) = layer.texts[frame % len(layer.texts)]
            font = FontProperties(weight="bold", size=layer.at("size", frame)[0])
            width = TextPath((0, 0), text, prop=font).get_extents().width
            ((x, y),) = layer.at("xy", frame)
            boxes[text] = Bbox.from_bounds(x - width / 2, y - 7, width, 14)
    return boxes


def pixels(drawing, xy):
    return drawing.sheets[0].area.to_pixels(np.array(xy, dtype=float, ndmin=2))


def gaps(box, spots):
    return np.hypot(*(spots - spots.clip(box.min, box.max)).T)


def center(box):
    return (box.min + box.max) / 2


def clusters(seed, count=120):
    rng = np.random.default_rng(seed)
    turn = rng.uniform(0, 7) + 2.1 * np.arange(3)
    codes = np.arange(count) % 3
    X = 4 * np.c_[np.cos(turn), np.sin(turn)][codes] + rng.normal(size=(count, 2))
    return PointSet(X, np.array(["owl", "magpie", "wood warbler"])[codes])


@pytest.mark.parametrize("seed", range(12))
def test_labels_hide_nothing_and_stay_inside(seed):
    data = clusters(seed)
    rng = np.random.default_rng(seed)
    W = rng.normal(size=3) + np.linspace(0, 0.5, 6)[:, None] * rng.normal(size=3)
    arrow = Arrows(PerFrame([(0, 0), 2 * w[1:] / np.hypot(*w[1:])] for w in W), label="w")
    marks = [kit.boundary(W, data, label="border"), arrow, Text((0, 0), "origin", bold=True)]
    drawing = draw(Scene([kit.data_panel(data, marks)], ["caption"] * 6))
    area = drawing.sheets[0].area
    inside = Bbox.from_bounds(area.left, area.top, area.width, area.height)
    assert not drawing.legend
    for frame in range(6):
        boxes = words_of(drawing, frame)
        assert not [(s, t) for (s, a), (t, b) in combinations(boxes.items(), 2) if a.overlaps(b)]
        assert all(inside.count_contains(box.corners()) == 4 for box in boxes.values())
        for name in data.classes:
            distances = gaps(boxes[name], pixels(drawing, data.X))
            assert 3 < distances.min() < 45
            assert data.y[distances.argmin()] == name
            assert (boxes[name].min == words_of(drawing)[name].min).all()


@pytest.mark.parametrize("seed", range(6))
def test_a_class_of_two_clouds_is_named_at_one_of_them(seed):
    corners = np.tile([(1, 1), (-1, 1), (-1, -1), (1, -1)], (25, 1))
    X = corners + np.random.default_rng(seed).normal(scale=0.3, size=corners.shape)
    drawing = draw(Scene([kit.data_panel(PointSet(X, np.arange(100) % 2))], "caption"))
    for text, sign in [("class 0", 1), ("class 1", -1)]:
        x, y = drawing.sheets[0].area.to_data(*center(words_of(drawing)[text]))
        assert np.sign(x * y) == sign


def test_a_label_keeps_its_side_of_a_line_that_moves():
    lines = [np.array([(0, 2 + 0.4 * k), (10, 4 + 0.5 * k)]) for k in range(8)]
    drawing = drawn(Lines(PerFrame(lines), label="p = 0.5"), frames=8)
    sides = set()
    for frame, line in enumerate(lines):
        box = words_of(drawing, frame)["p = 0.5"]
        ends = pixels(drawing, line)
        assert not Path(ends).intersects_bbox(box, filled=False)
        assert Path(ends).intersects_bbox(box.padded(14), filled=False)
        sides.add(center(box)[1] > np.interp(center(box)[0], *ends.T))
    assert len(sides) == 1


def test_a_ring_that_hops_has_its_label_on_the_free_side_each_time():
    wall = np.array([(x, y) for x in np.arange(3, 7.1, 0.2) for y in np.arange(0, 10, 0.3)])
    ring = Points(PerFrame([(3, 5), (3, 5), (7, 5)]), hollow=True, glide=False, label="next")
    drawing = drawn(Points(wall), ring, frames=3)
    first, second, third = (words_of(drawing, frame)["next"] for frame in range(3))
    assert (first.min == second.min).all()
    assert min(gaps(box, pixels(drawing, wall)).min() for box in (first, third)) > 5


def test_of_two_close_curves_the_upper_is_named_above():
    curves = [
        kit.curve([1, 3, 5], np.full(3, height), label=name)
        for name, height in [("lower", 5), ("upper", 5.2)]
    ]
    boxes = words_of(drawn(*curves[0], *curves[1], frames=3), 2)
    assert center(boxes["upper"])[1] < center(boxes["lower"])[1]


def test_a_growing_curve_has_its_value_at_its_head():
    values = [0.9, 0.5, 0.25, 0.125]
    panel = kit.progress_panel(range(4), values, "updates", "loss")
    drawing = draw(Scene([panel], ["caption"] * 4))
    assert not drawing.legend
    for frame, value in enumerate(values):
        ((text, box),) = words_of(drawing, frame).items()
        assert float(text) == value
        assert gaps(box, pixels(drawing, (frame, value))) < 20


@pytest.mark.parametrize(
    ("mark", "spot"),
    [
        (Bars([2, 5, 8], [3, 7, 1], label="name"), (5, 7)),
        (Polygons([(6, 6), (9, 6), (9, 9), (6, 9)], opacity=0.2, label="name"), (7.5, 7.5)),
        (Arrows([(1, 1), (4, 5)], label="name"), (4, 5)),
        (Lines([(0, 0), (10, 1)], label="name", label_at=(3, 8)), (3, 8)),
    ],
)
def test_a_label_stands_at_what_it_names(mark, spot):
    drawing = drawn(mark)
    assert gaps(words_of(drawing)["name"], pixels(drawing, spot)) < 16


@pytest.mark.parametrize(
    ("side", "direction"),
    [("above", (0, -1)), ("below", (0, 1)), ("left", (-1, 0)), ("right", (1, 0))],
)
def test_a_view_chooses_the_side(side, direction):
    drawing = drawn(Points((5, 5), label="name", label_at=side))
    away = center(words_of(drawing)["name"]) - pixels(drawing, (5, 5))[0]
    assert away / np.hypot(*away) == pytest.approx(direction, abs=0.05)


def test_the_legend_takes_what_finds_no_place_or_asks_for_it():
    rng = np.random.default_rng(0)
    spots = rng.uniform(0, 10, (3000, 2))
    drawing = drawn(
        Points(spots[::2], label="mixed"),
        Points(spots[1::2], label="up"),
        Points(spots[:9], hollow=True, label="rings"),
        Points((1, 1), label="asked", label_at="legend"),
        Points((2, 2), label="unnamed", label_at="nowhere"),
        Points((3, 3), label="unseen", visible=False),
    )
    assert set(drawing.legend) == {"mixed", "up", "rings", "asked"}
    assert not words_of(drawing)


def test_a_class_has_the_same_name_in_the_legend_as_in_the_picture():
    spots = np.random.default_rng(0).uniform(0, 10, (3000, 2))
    mixed = [Points(spots[c::2], rows=np.arange(c, 3000, 2), label=str(c)) for c in (0, 1)]
    assert list(drawn(*mixed, Points(spots, label="2")).legend) == ["class 0", "class 1", "2"]


def test_a_line_that_jumps_about_in_a_fast_run_is_named_in_the_legend():
    heights = np.random.default_rng(0).uniform(1, 9, 100)
    line = Lines(PerFrame([(0, h), (10, h)] for h in heights), label="latest")
    assert list(drawn(line, frames=100).legend) == ["latest"]


def test_a_label_shows_only_with_its_mark():
    drawing = drawn(
        Points([(2, 2), (2.5, 2)], opacity=PerFrame([[0, 0], [0, 1], [1, 1]]), label="late"),
        Points(PerFrame([(7, 7), [], (70, 7)]), label="early"),
        frames=3,
    )
    assert [list(words_of(drawing, frame)) for frame in range(3)] == [["early"], ["late"], ["late"]]


def test_a_label_has_the_color_and_the_timing_of_its_mark():
    copy = Arrows([(5, 5), (7, 6)], enters_from=[(0, 0), (2, 1)], during=(0.2, 0.6))
    copy.color = "step"
    copy.label = "η y x"
    *_, arrow, label = drawn(copy).sheets[0].layers
    assert label.at("color", 0) == color_numbers("step")
    assert label.style["during"] == [0.2, 0.6]
    ways = [layer.at("xy", 0)[0] - layer.at("entry", 0)[0] for layer in (arrow, label)]
    assert ways[0] == pytest.approx(ways[1], abs=1)


def test_changing_words_are_never_lost():
    crowd = Points(PerFrame([[(1, 1), (2, 2)], [(3, 3), (4, 4)]]), label=PerFrame(["one", "two"]))
    assert list(words_of(drawn(crowd, frames=2), 1)) == ["two"]


def test_classes_that_an_axis_names_get_no_label():
    data = PointSet([1, 2, 3, 4], ["no", "no", "yes", "yes"])
    drawing = draw(Scene([kit.data_panel(data)], "caption"))
    assert not drawing.legend and not words_of(drawing)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Points((0, 0), label_at="top"), "above, below"),
        (lambda: Points((0, 0), during=(0.5, 0.5)), "from 0 to 1"),
        (lambda: drawn(Bars([1], [1], enters_from=[0])), "Leave out enters_from"),
    ],
)
def test_wrong_use_names_the_remedy(make, words):
    with pytest.raises(ValueError, match=words):
        make()
