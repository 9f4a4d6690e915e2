"""Pictures can be read: no label lies across a line, and a quiz always has a question."""

from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox

from lecturekit import PointSet
from lecturekit.models import Perceptron
from lecturekit.scene.drawing import draw
from lecturekit.views.backpropagation import backpropagation_scene
from lecturekit.views.perceptron import perceptron_quiz

LESSON_LAYERS = [[[0, 2, 1], [0, -1, -0.5]], [[0, 1, -1], [0, -1, 0.5]]]


def text_boxes(sheet, frame):
    """Yield the box of each text that shows, in pixels, by the letters of a wide font."""
    for layer in sheet.layers:
        if layer.kind == "text" and layer.at("visible", frame)[0]:
            size = layer.at("size", frame)[0]
            for (x, y), text in zip(layer.at("xy", frame), layer.texts[frame % len(layer.texts)]):
                width = TextPath((0, 0), text, size=size).get_extents().width
                yield text, Bbox.from_bounds(x - width / 2, y - size / 2, width, size)


def random_layers(n, hidden, K):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(hidden, n + 1)), rng.normal(size=(K, hidden + 1))]


@pytest.mark.parametrize(
    ("layers", "x", "y", "eta"),
    [
        *((LESSON_LAYERS, [1, -1], y, eta) for y, eta in product([0, 1], [0.1, 1.0])),
        (random_layers(1, 1, 2), [1], 0, 0.5),
        (random_layers(2, 3, 2), [1, -1], 0, 0.5),
        (random_layers(2, 4, 2), [1, -1], 1, 0.5),
        (random_layers(3, 3, 3), [1, -1, 0.5], 2, 0.5),
    ],
)
def test_no_label_of_backpropagation_touches_a_line_or_another_label(layers, x, y, eta):
    scene = backpropagation_scene(layers, x, y, eta)
    (sheet,) = draw(scene).sheets
    paths = [one for one in sheet.layers if one.kind == "paths" and not one.style["arrow"]]
    edges = [Path(ends) for one in paths for ends in one.at("xy", 0).reshape(-1, 2, 2)]
    assert len(edges) == sum(np.size(W) - len(W) for W in layers)
    for frame in range(len(scene)):
        boxes = list(text_boxes(sheet, frame))
        assert not [t for t, box in boxes for e in edges if e.intersects_bbox(box, filled=False)]
        assert not [(s, t) for (s, a), (t, b) in combinations(boxes, 2) if a.overlaps(b)]


@pytest.mark.parametrize("max_updates", [0, 1, 1000])
def test_a_quiz_asks_something_on_every_frame_from_every_start(max_updates):
    data = PointSet([[2, 1], [-1, 3], [-2, -2]], [1, -1, -1])
    for start in product([-1, 0, 1], [-3, -2, 3], [-2, 0, 2]):  # some are right at once
        scene = perceptron_quiz(Perceptron(eta=0.5, init=start, max_updates=max_updates), data)
        assert scene.start == 0
        for frame in range(len(scene)):
            assert scene.questions[frame]
            assert all(q.answer in q.options and len(q.options) > 1 for q in scene.questions[frame])
