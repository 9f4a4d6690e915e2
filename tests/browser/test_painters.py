"""The browser's painter: it agrees with matplotlib, stages a step, and keeps text readable."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from lecturekit import explore
from lecturekit.player.static_page import script
from lecturekit.player.wire import pack
from lecturekit.scene import Axis, Field, Panel, PerFrame, Points, Polygons, Scene, Shading, Text
from lecturekit.scene.drawing import draw
from lecturekit.scene.stills import bitmap
from lecturekit.views import kit

TEN = Axis(0, 10)
RNG = np.random.default_rng(0)
PAINT = """async packed => {
    const stage = new Stage(await decode(Uint8Array.from(packed))), [sheet] = stage.scene.sheets;
    const {width, height} = sheet;
    const canvas = Object.assign(document.createElement('canvas'), {width, height});
    paint(canvas, sheet, {from: 0, to: 0, t: 1}, stage.look);
    return canvas.toDataURL().split(',')[1];
}"""
POSES = """async ([packed, moment]) => {
    const [sheet] = (await decode(Uint8Array.from(packed))).sheets;
    const [left, , width] = sheet.area;
    const x = ({values}) => Math.round(10 * (values.xy[0] - left) / width);
    return sheet.layers.map(layer => posesAt(layer, moment).map(pose => [x(pose), pose.alpha]));
}"""
CAPTION = """async packed => {
    const scene = await decode(Uint8Array.from(packed)), node = document.createElement('p');
    return [false, true].map(dark => {
        fillCaption(node, scene.captions[0], scene, dark);
        const spans = [...node.children].map(one => [one.textContent, one.style.color]);
        return [node.textContent, spans];
    });
}"""
# Note each text that is painted, with its size and its ends in pixels of the screen.
WATCH_TEXT = """{
    const pens = CanvasRenderingContext2D.prototype, {fillText} = pens;
    window.painted = [];
    pens.fillText = function (text, x, y) {
        const {a, b} = this.getTransform(), scale = Math.hypot(a, b);
        const {actualBoundingBoxLeft: left, actualBoundingBoxRight: right} = this.measureText(text);
        const size = scale * parseFloat(this.font.match(/[\\d.]+px/));
        painted.push([text, size, scale * (x - left), scale * (x + right)]);
        fillText.call(this, text, x, y);
    };
}"""


def packed(*marks, captions=("caption",), **options):
    drawing = draw(Scene([Panel(TEN, TEN, marks, axes=False)], captions, **options))
    return drawing, list(pack(drawing, {}))


@pytest.fixture
def page(open_page):
    page = open_page()
    page.add_script_tag(content=script("stage", "caption"))
    return page


@pytest.mark.parametrize(
    "mark",
    [
        Shading(weights=[[0, 0, 0], [-5, 1, 0], [-9, 0.5, 1], [3, -1, 0]], color=[0, 1, 2, 3]),
        Shading(np.eye(3)[RNG.integers(3, size=(6, 8))].repeat(6, 0).repeat(6, 1), color=[2, 0, 1]),
        Field(np.linspace(0, 1, 600).reshape(20, 30), color=1, low_color=0),
        Polygons([(1, 1), (9, 2), (5, 9)], stripes=(0, 1), opacity=0.6),
    ],
    ids=["weights", "grid", "field", "stripes"],
)
def test_both_painters_draw_the_same(page, mark):
    drawing, parcel = packed(mark)
    canvas = Image.open(io.BytesIO(base64.b64decode(page.evaluate(PAINT, parcel))))
    canvas = Image.alpha_composite(Image.new("RGBA", canvas.size, "white"), canvas)
    still = bitmap(drawing, 0, caption=False)
    still = still.crop((0, still.height - canvas.height, canvas.width, still.height))
    a, b = (np.asarray(image.convert("RGB").reduce(4), float) for image in (canvas, still))
    assert a.std() > 15
    assert np.abs(a - b).mean() < 3


def test_a_step_shows_its_cause_and_then_its_effect(page):
    cause = Points((1, 5), visible=PerFrame([False, True]))
    copy = Points((6, 5), enters_from=(2, 5), visible=PerFrame([False, True]), during=(0.2, 0.6))
    effect = Points(PerFrame([(4, 5), (8, 5)]), during=(0.6, 1))
    _, parcel = packed(cause, copy, effect, captions=["before", "after"])

    def at(t, start=0):
        return page.evaluate(POSES, [parcel, {"from": start, "to": 1 - start, "t": t}])

    assert at(0) == [[], [], [[4, 1]]]
    assert at(0.1) == [[[1, 0.5]], [], [[4, 1]]]
    assert at(0.4) == [[[1, 1]], [[4, 1]], [[4, 1]]]
    assert at(0.8) == [[[1, 1]], [[6, 1]], [[6, 1]]]
    assert at(1) == [[[1, 1]], [[6, 1]], [[8, 1]]]
    assert at(0.6, start=1) == [[], [], [[6, 1]]]


def test_a_caption_colors_whole_words_and_stays_text(page):
    text = "wrong w₀: w + η y x <b>(w*</b>"
    colors = {"w": "weights", "η y x": "step", "<b>(w*": "bad"}
    light, dark = page.evaluate(CAPTION, packed(captions=text, colors=colors)[1])
    assert light[0] == dark[0] == text
    assert [words for words, _ in light[1]] == list(colors)
    assert (light[1][1][1], dark[1][1][1]) == ("rgb(118, 56, 201)", "rgb(195, 160, 255)")


@pytest.mark.parametrize("words", [3, 9])
def test_on_a_phone_text_is_readable_and_apart(open_page, tmp_path, words):
    row = Text(np.c_[np.linspace(1, 9, words), np.full(words, 5)], ["word"] * words, size=14)
    curve = kit.progress_panel([0, 1], [2, 1], "updates", "loss")
    scene = Scene([Panel(TEN, TEN, [row], width=520), curve], ["before", "after"])
    explore(lambda: scene).save(tmp_path / "player.html")
    page = open_page(viewport={"width": 390, "height": 800})
    page.add_init_script(WATCH_TEXT)
    page.goto((tmp_path / "player.html").as_uri())
    page.wait_for_function("painted.some(([text]) => text === 'loss')")
    painted = page.evaluate("painted")
    assert min(size for _, size, _, _ in painted) > 10.95
    ends = [end for text, _, *both in painted if text == "word" for end in both][: 2 * words]
    assert ends == sorted(ends)
    main, side = (one.bounding_box() for one in page.locator(".lk-panel canvas").all())
    assert main["y"] < side["y"] and side["height"] < main["height"]
    if words == 3:
        assert main["width"] <= 390
