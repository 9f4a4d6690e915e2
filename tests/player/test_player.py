"""The Player in Python, and the matplotlib painter."""

import gc
import random
import weakref
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pytest
from PIL import Image
from threadpoolctl import ThreadpoolController

from lecturekit import Handle, PointSet, animate, datasets, explore
from lecturekit.models import DecisionTree
from lecturekit.player import _widget
from lecturekit.scene import Axis, Bars, Lines, Panel, PerFrame, Points, Scene, Text
from tests.lessons.driving import request

UNIT = Axis(0, 1)
AWKWARD = ["</script><b>x", "$5 or $10", "_x", "a_b^c"]


def moving_dot(frames=3):
    dot = Points(PerFrame((k / frames, 0.5) for k in range(frames)), size=20, color="bad")
    return Scene([Panel(UNIT, UNIT, [dot])], [f"frame {k}" for k in range(frames)])


def awkward_scene(word):
    marks = [Points((0.2, 0.2), label=word, label_at="legend"), Text((0.5, 0.5), word)]
    marks.append(Points((0.8, 0.8), label=word))  # Its halo makes outlines of it in a still.
    axis = Axis(0, 1, word, ticks={0.5: word})
    return Scene([Panel(axis, axis, marks, title=word)], [word], note=word)


def test_a_scene_is_made_on_one_thread_and_the_kernel_keeps_its_own_number():
    pools = ThreadpoolController().select(user_api="blas")
    if not pools.info():
        pytest.skip("this build of numpy has no threads to set")

    def threads():
        return {pool["num_threads"] for pool in pools.info()}

    def scene(frames=3):
        seen.append(threads())
        return moving_dot(frames)

    seen = []
    with pools.limit(limits=2):
        player = explore(scene, frames=(0, 5))
        player.controls["frames"].value = 0  # which fails
        assert seen == [{1}, {1}]
        assert threads() == {2}


def test_an_error_shows_over_the_old_picture_and_the_next_good_value_recovers():
    player = explore(lambda frames=3: moving_dot(frames), frames=(0, 5))
    player.controls["frames"].value = 0
    assert "ValueError: A scene needs" in player._canvas.error
    assert len(player.scene) == 3
    player.controls["frames"].value = 5
    assert (player._canvas.error, len(player.scene)) == ("", 5)


def test_controls_are_written_as_for_interact():
    seen = {}

    def scene(**values):
        seen.update(values)
        return moving_dot()

    own = ipywidgets.IntSlider(7)
    explore(
        scene, a=(0, 4), b=["x", "y"], c=True, d="hi", e={"one": 1}, f=ipywidgets.fixed(9), g=own
    )
    assert seen == {"a": 2, "b": "x", "c": True, "d": "hi", "e": 1, "f": 9, "g": 7}
    with pytest.raises(ValueError, match="no control"):
        explore(scene, a=object())


def test_axes_follow_a_control_that_changes_them():
    def scene(label="mass", top=1):
        return Scene([Panel(Axis(0, 1, label, ticks=[0, 1]), Axis(0, top, ticks=[1]), [])], ["-"])

    def written():
        layers = player._drawing.sheets[0].layers
        return {text: one.at("xy", 0)[-1, 1] for one in layers for text in one.texts[0]}

    player = explore(scene, label=["mass", "length"], top=(1, 2))
    before = written()
    player.controls["label"].value = "length"
    assert written().keys() ^ before.keys() == {"mass", "length"}
    player.controls["top"].value = 2
    area = player._drawing.sheets[0].area
    assert (before["1"], written()["1"]) == (area.top, area.top + area.height / 2)


def test_a_handle_moves_along_its_axis_only():
    player = explore(lambda spot: moving_dot(), spot=Handle(0.1, 0.2, along="x"))
    request(player, "handle", across=0.75, up=0.9, name="spot")
    assert player.controls["spot"].value == pytest.approx((0.75, 0.2))


def test_edits_are_read_back_and_leave_the_callers_data_and_the_axes():
    X = np.array([[0.0, 0], [1, 1], [2, 2]])
    data = PointSet(X, ["a", "b", "b"], limits=[(0, 10), (0, 10)])
    player = explore(
        lambda data: Scene([Panel(data.x_axis, data.y_axis, data.marks())], "."), data=data
    )
    request(player, "move", across=0.5, up=0.25, row=0)
    request(player, "relabel", row=1)
    request(player, "remove", row=2)
    request(player, "add", across=1, up=1, code=1)
    assert player.data.to_frame().to_numpy().tolist() == [[5, 2.5, "a"], [1, 1, "a"], [10, 10, "b"]]
    assert X[0].tolist() == [0, 0]
    assert player.scene.panels[0].x == Axis(0, 10, "x₁")


@pytest.mark.parametrize("seed", range(3))
def test_undo_takes_back_every_kind_of_change_in_turn(seed):
    def scene(data, spot, k=0, kind=None, on=False, text=""):
        caption = repr([data.X.tolist(), data.y.tolist(), spot, k, kind, on, text])
        return Scene([Panel(data.x_axis, data.y_axis, data.marks())], [caption])

    data = PointSet([[0.0, 0], [1, 1]], ["a", "b"])
    widgets = {"k": (0, 99), "kind": [None, 1, 1.0], "on": False, "text": ""}
    player, rng = explore(scene, data=data, spot=Handle(0, 0), **widgets), random.Random(seed)
    k, kind, on, text = (player.controls[name] for name in widgets)

    def drag_slider():
        k.value += 1
        k.value += 1

    def drag_handle():
        gesture = rng.random()
        for _ in range(2):
            request(player, "handle", across=rng.random(), name="spot", gesture=gesture)

    changes = [
        drag_slider,
        drag_handle,
        lambda: setattr(kind, "index", (kind.index + 1) % 3),
        lambda: setattr(on, "value", not on.value),
        lambda: setattr(text, "value", text.value + "a"),
        lambda: request(player, "add", across=rng.random(), code=1),
        lambda: request(player, "relabel", row=0),
        lambda: request(player, "reset"),
    ]
    seen = []
    for change in rng.sample(changes * 3, 3 * len(changes)):
        seen.append(player.scene.captions[0])
        player._canvas.grips += 1  # as the browser counts
        player._canvas.is_gripped = True
        change()
    for caption in [*reversed(seen), seen[0]]:
        request(player, "undo")
        assert player.scene.captions[0] == caption


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        (Points((np.nan, 0)), "NaN or infinite"),
        (Bars([0], [np.inf]), "NaN or infinite"),
        (Lines(PerFrame([[], []])), "2 frames.*1 captions"),
        (Points([1, 2, 3]), "pairs"),
        (Points((0, 0), color="teal"), "no color 'teal'"),
    ],
)
def test_a_picture_that_cannot_be_drawn_is_refused(mark, words):
    with pytest.raises(ValueError, match=words):
        explore(lambda: Scene([Panel(UNIT, UNIT, [mark])], "."))


def test_stills_show_the_current_frame_and_a_gif_all_of_them(tmp_path):
    player, centers = explore(moving_dot), []
    for frame in (1, -1):
        player.frame = frame
        player.save(tmp_path / "dot.png")
        red, green, _ = np.asarray(Image.open(tmp_path / "dot.png").convert("RGB"), dtype=int).T
        centers.append(np.nonzero(red - green > 100)[0].mean() / 2)
    area = player._drawing.sheets[0].area
    assert centers == pytest.approx(area.left + area.width * np.array([1, 2]) / 3, abs=1)
    player.save(tmp_path / "dot.gif")
    player.save(tmp_path / "dot.pdf")
    assert Image.open(tmp_path / "dot.gif").n_frames == 3
    assert (tmp_path / "dot.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(ValueError, match=r"\.html, \.gif"):
        player.save(tmp_path / "dot.mp4")
    with pytest.raises(IndexError, match="0 to 2"):
        player.frame = 3


@pytest.mark.parametrize("word", AWKWARD)
def test_text_stays_text_in_stills(word, tmp_path):
    from xml.etree import ElementTree

    import matplotlib

    with matplotlib.rc_context({"svg.fonttype": "none"}):
        explore(lambda: awkward_scene(word)).save(tmp_path / "still.svg")
    texts = [node.text for node in ElementTree.parse(tmp_path / "still.svg").findall(".//{*}text")]
    assert texts.count(word) == 9  # legend, title, 2 ticks, 2 labels, mark, caption, note


@pytest.mark.parametrize("metadata", [{"cellId": "same"}, {"colab": {"cell_id": "same"}}])
def test_running_a_cell_again_frees_its_old_player_and_no_other(monkeypatch, metadata):
    request = {"metadata": {}, "header": {}}
    monkeypatch.setattr(_widget, "get_ipython", lambda: SimpleNamespace(get_parent=lambda: request))
    monkeypatch.setattr(_widget, "_live", [])
    other, players, counts = explore(moving_dot, frames=(1, 5)), [], []
    request["metadata"] = metadata
    every_widget = getattr(ipywidgets.widgets.widget, "_instances", None)
    if every_widget is None:  # before ipywidgets 8
        every_widget = ipywidgets.Widget.widgets
    for run in range(50):
        request["header"]["msg_id"] = run
        players.append(weakref.ref(explore(moving_dot, frames=(1, 5))))
        counts.append(len(every_widget))
    gc.collect()
    assert [player() is not None for player in players] == [False] * 49 + [True]
    assert len(set(counts)) == 1
    other.controls["frames"].value = 5
    assert other._box.comm is not None and len(other.scene) == 5


def test_none_is_a_choice_like_any_other():
    player = animate(DecisionTree(), *datasets.xor(), max_depth={"1": 1, "no limit": None})
    menu = player.controls["max_depth"]
    assert (menu.label, menu.value) == ("no limit", None)
    for index in (0, 1):
        menu.set_state({"index": index})
        assert (menu.index, menu.label) == (index, ["1", "no limit"][index])
