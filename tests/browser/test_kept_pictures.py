"""What holds still is painted once, and is never shown out of date."""

import numpy as np
import pytest

from lecturekit.player.static_page import script
from lecturekit.player.wire import pack
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene, Text
from lecturekit.scene.drawing import draw

SPOTS = np.random.default_rng(0).uniform(0, 1, (45, 2))
# Paint some views in turn on one canvas. For the last, return how many markers that took, and
# the largest gap in a color channel to the view before and to painting each layer afresh.
PAINT_IN_TURN = """async views => {
    const [canvas, fresh] = [0, 1].map(() => document.createElement('canvas'));
    const pixels = one => {
        const pen = new OffscreenCanvas(1200, 900).getContext('2d');
        pen.fillStyle = 'gray';
        pen.fillRect(0, 0, 1200, 900);
        pen.drawImage(one, 0, 0);
        return pen.getImageData(0, 0, 1200, 900).data;
    };
    const gap = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
    const pens = CanvasRenderingContext2D.prototype, {arc, drawImage} = pens, sources = new Set();
    let markers, before, sheet, moment, look;
    pens.arc = function (...given) { markers++; arc.apply(this, given); };
    pens.drawImage = function (...given) { sources.add(given[0]); drawImage.apply(this, given); };
    for (const {packed, frame = 0, dark = false, scale = 1.1, lost = false} of views) {
        const stage = Object.assign(new Stage(await decode(Uint8Array.from(packed))), {dark});
        [sheet, moment, look] = [stage.scene.sheets[0], {from: 0, to: frame, t: 1}, stage.look];
        [before, markers] = [pixels(canvas), 0];
        for (const source of lost ? sources : []) {
            source.getContext('2d').reset();
            source.dispatchEvent(new Event('contextrestored'));
        }
        canvas.width = fresh.width = sheet.width * scale;
        canvas.height = fresh.height = sheet.height * scale;
        paint(canvas, sheet, moment, look);
    }
    const painted = markers, pen = clearedPen(fresh, sheet), after = pixels(canvas);
    for (const layer of sheet.layers) paintLayer(pen, sheet, layer, moment, look);
    return {painted, change: gap(after, before), error: gap(after, pixels(fresh))};
}"""


def view(spots=SPOTS, classes=3, label="x", words="a", slope=1.0, look=None, **shown):
    groups = np.split(spots, 3)[:classes]
    marks = [
        Text((0.5, 0.5), words),
        Lines([(0, 0.5), (1, slope)]),
        *(Points(own, **{"color": c, **(look or {})}) for c, own in enumerate(groups)),
        Lines(PerFrame([[(0, 0), (1, 1)], [(0, 1), (1, 0)]])),
    ]
    scene = Scene([Panel(Axis(0, 1, label), Axis(0, 1), marks)], ["one", "two"])
    return {"packed": list(pack(draw(scene), {})), **shown}


@pytest.fixture
def paint_in_turn(open_page):
    page = open_page(offline=True)
    page.add_script_tag(content=script("static"))

    def paint_in_turn(*views):
        result = page.evaluate(PAINT_IN_TURN, views)
        assert result["error"] <= 4  # rounding, where soft edges overlap
        return result

    return paint_in_turn


@pytest.mark.parametrize("change", [{"frame": 1}, {"slope": 0.2}, {"label": "y"}, {"words": "b"}])
def test_markers_are_not_painted_again_when_something_else_changes(paint_in_turn, change):
    result = paint_in_turn(view(), view(**change))
    assert result["change"] > 50
    assert result["painted"] == 0


@pytest.mark.parametrize(
    "change",
    [
        {"spots": np.r_[SPOTS[:-1], [[0.3, 0.3]]]},
        {"spots": SPOTS[:-3]},
        {"classes": 2},
        {"look": {"color": 4}},
        {"look": {"hollow": True}},
        {"look": {"size": 8}},
        {"dark": True},
        {"scale": 2},
    ],
)
def test_markers_that_change_are_painted_again(paint_in_turn, change):
    result = paint_in_turn(view(), view(**change))
    assert result["change"] > 50
    assert result["painted"] >= 30


def test_words_that_change_in_one_place_do_not_count_as_still(paint_in_turn):
    words = PerFrame(["a", "b"])
    assert paint_in_turn(view(words=words), view(words=words, frame=1))["change"] > 50


def test_pictures_that_the_browser_lost_are_painted_again(paint_in_turn):
    assert paint_in_turn(view(), view(lost=True))["painted"] == len(SPOTS)
