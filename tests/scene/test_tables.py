"""The tables under *Numbers*: what a mark declares, and nothing else."""

import numpy as np
import pytest

from lecturekit import PointSet
from lecturekit.scene import Arrows, Axis, Lines, Panel, PerFrame, Points, Polygons, Scene, Text
from lecturekit.scene.drawing import draw
from lecturekit.views import kit
from tests.lessons.screen import tables_of

X, Y = Axis(0, 10, "day"), Axis(0, 1, "share")


def listed(marks, x=X, y=Y, frames=1, frame=0, **options):
    drawing = draw(Scene([Panel(x, y, marks, **options)], ["c"] * frames))
    tables = tables_of(drawing, frame)
    return [{name: values.tolist() for name, values in own.items()} for _, own in tables]


def test_a_mark_is_decoration_unless_it_says_otherwise():
    marks = [Points((1, 1), label="p"), Arrows([(0, 0), (1, 1)], label="w"), Text((1, 1), "5")]
    assert listed([*marks, kit.cursor(3, Y)]) == []


def test_values_are_exact_wherever_they_are_drawn():
    values = [1e-300, -1e9, 1 / 3]
    assert listed(kit.curve([1, 2, 3], values), frames=3) == [{"day": [1, 2, 3], "share": values}]
    bars = kit.bars(values, str, text_limit=1)
    assert listed(bars, Y, kit.row_axis("abc")) == [{"name": [*"abc"], "share": values}]


def test_a_progress_panel_lists_what_lies_above_its_axis():
    panel = kit.progress_panel([0, 1], [0.5, 70], X, Y)
    assert listed(panel.marks, frames=2, frame=1) == [{"day": [0, 1], "share": [0.5, 70]}]


def test_points_are_listed_as_given_and_not_at_their_jittered_heights():
    data = PointSet([1.5, 2.5, 3.5], ["a", "b", "a"], names=["point"])
    assert listed(data.marks(heights=[-0.18, 0.9, 0.2])) == [
        {"point": [0, 2], "point ": [1.5, 3.5]},
        {"point": [1], "point ": [2.5]},
    ]


def test_a_boundary_is_its_weights_and_rings_are_their_rows():
    data = PointSet([[0, 0], [1, 1]], [0, 1])
    marks = [*kit.linear_regions([[0, 0, 0], [1, 2, 3]], data), kit.rings([None, [1]], data)]
    assert listed(marks, frames=2) == [{"w₀": [0], "w₁": [0], "w₂": [0]}, {"ringed point": []}]
    assert listed(marks, frames=2, frame=1)[0] == {"w₀": [1], "w₁": [2], "w₂": [3]}


def test_a_place_that_may_be_layout_is_no_value():
    squeezed = Axis(0, 5, "count", ticks={0: "0", np.log1p(100): "100"})
    assert listed(kit.curve([4], [np.log1p(7)]), y=squeezed) == [{"day": [4]}]
    assert listed(kit.bars([0.5]), x=Y, y=Axis(-1, 1, ticks=[])) == [{"share": [0.5]}]
    assert listed(kit.curve([4], [1]), axes=False) == []
    assert listed(kit.table([["a", "b"]]), x=kit.column_axis("uv", "key")) == [
        {"key": ["u", "v"], "entry": ["a", "b"]}
    ]


def test_a_long_table_keeps_its_first_rows_and_its_count():
    mark = Lines([], numbers={"n": PerFrame([range(1000), range(3)]), "of": "all"})
    table = draw(Scene([Panel(X, Y, [mark])], ["c", "c"])).sheets[0].layers[-1].table
    (_, cells), _ = table.columns
    assert table.counts == [1000, 3]
    assert [cells.at(frame).tolist() for frame in (0, 1)] == [[*range(250)], [0, 1, 2]]


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        (Lines([], numbers={"a": [1, 2], "b": [1, 2, 3]}), "'b' are not as many"),
        (Lines([], numbers={"a": PerFrame([1, 2])}), "'a' have 2 frames"),
        (Polygons([], numbers=True), "name them"),
    ],
)
def test_wrong_use_names_the_cause(mark, words):
    with pytest.raises(ValueError, match=words):
        listed([mark], frames=3)
