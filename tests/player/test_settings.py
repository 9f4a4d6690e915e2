"""The scenes that are stored for a page without a kernel."""

import json
import struct
import zlib
from base64 import b64decode

import ipywidgets
import numpy as np
import pytest

from lecturekit import animate, datasets, explore
from lecturekit.models import Perceptron
from lecturekit.player import Handle
from lecturekit.player.stored_settings import Settings
from lecturekit.scene import Axis, Panel, Points, Scene


def echo(**values):
    """A scene that says what it was given, and whose probe says where it was asked."""
    if values.get("a") == 13:
        raise ValueError("Unlucky.")
    probe = lambda frame, x, y: f"frame {frame} at {x:g}, {y:g}"  # noqa: E731
    panel = Panel(Axis(0, 10), Axis(-5, 5), [Points([1, 1])], probe=probe)
    return Scene([panel], [f"{values} {frame}" for frame in range(3)])


def opened(packed):
    """Return the header and the numbers of a parcel, read as the format describes them."""
    body = zlib.decompress(packed)
    (length,) = struct.unpack("<I", body[:4])
    return json.loads(body[4 : 4 + length]), np.frombuffer(body[4 + length :], "<f4")


def numbers_of(header, numbers):
    return [
        numbers[start : start + sum(lengths)].tolist()
        for sheet in header["sheets"]
        for layer in sheet["layers"]
        for start, *lengths in layer["tracks"].values()
    ]


def items_of(settings):
    parcels = [opened(b64decode(one["packed"])) for one in settings.inline()["parcels"]]
    return [(header, numbers) for headers, numbers in parcels for header in headers]


def values_of(settings):
    choices = settings.choices.values()
    return [tuple(c.values[i] for c, i in zip(choices, setting)) for setting in settings.held]


def test_each_stored_scene_is_the_one_that_the_live_controls_give():
    player = animate(
        Perceptron(max_updates=8), *datasets.xor(), eta=(0.1, 1), mode=["online", "batch"]
    )
    settings = Settings(player, {"eta": [0.37]}, quick=True)
    assert {(0.37, "online"), (0.37, "batch"), (0.1, "online")} <= set(values_of(settings))
    for (eta, mode), (header, numbers) in zip(values_of(settings), items_of(settings)):
        player.controls["eta"].value, player.controls["mode"].value = eta, mode
        live = opened(player.source.packed())
        assert header["captions"] == live[0]["captions"]
        assert numbers_of(header, numbers) == numbers_of(*live)


def test_a_small_grid_is_whole_and_shares_its_numbers():
    settings = Settings(explore(echo, a=(0, 4), b=["x", "y"], c=True))
    assert values_of(settings) == [(a, b, c) for a in range(5) for b in "xy" for c in (False, True)]
    assert settings.inline()["held"] is None
    assert len(items_of(settings)[0][1]) == len(opened(explore(echo).source.packed())[1])


def test_a_huge_grid_varies_one_control_at_a_time_but_combines_what_is_named():
    player = explore(echo, **dict.fromkeys("abcdef", (-50, 50)))
    held = set(values_of(Settings(player, dict.fromkeys("abcdef", (-7,)), quick=True)))
    assert {(-7, 0, -7, 0, 0, -7), (50, 0, 0, 0, 0, 0), (0, 0, 0, 0, 0, -50)} <= held
    assert (50, 50, 0, 0, 0, 0) not in held
    assert {value for values in held for value in values} == {-50, -7, 0, 50}


@pytest.mark.parametrize(
    ("control", "declared", "wanted"),
    [
        ("a b", ["c. d", "e"], ["a b", "c. d", "e"]),
        (ipywidgets.FloatLogSlider(1, min=-2, max=2, step=1), [0.05], [0.01, 0.05, 1, 100]),
        (ipywidgets.FloatSlider(0.1 + 0.2, min=0, max=0.4), [0.3], [0, 0.2, 0.1 + 0.2, 0.4]),
        (ipywidgets.RadioButtons(options={"one": 1, "two": 2}), ["two"], [1, 2]),
    ],
)
def test_the_values_of_a_control(control, declared, wanted):
    assert (
        Settings(explore(echo, a=control), {"a": declared}, quick=True).choices["a"].values
        == wanted
    )


def test_a_handle_gets_the_spots_that_are_named_and_stays_on_its_line():
    player = explore(echo, a=Handle(1, 1), b=Handle(2, 3, along="x"))
    choices = Settings(player, {"a": [[2.5, -4]], "b": [[2.5, 3]]}, quick=True).choices
    assert choices["a"].values[:2] == [(1, 1), (2.5, -4)]
    assert (2.5, 3) in choices["b"].values and {y for _, y in choices["b"].values} == {3}


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"values": {"eta": [1]}}, "no control 'eta'. It has: a, b, c"),
        ({"values": {"a": [800]}}, "'a' cannot be 800"),
        ({"values": {"a": [2.5]}}, "'a' cannot be 2.5"),
        ({"values": {"b": ["z"]}}, "'b' cannot be 'z'"),
        ({"values": {"c": [[20, 0]]}}, "'c' cannot be .20, 0"),
        ({"values": {"c": [4]}}, "'c' cannot be 4"),
        ({"probes": [[20, 0]]}, "No panel can be probed at .20, 0"),
        ({"probes": [[2, 0, 3]]}, "names no frame. Choose 0 to 2"),
    ],
)
def test_a_declaration_out_of_reach_is_refused(declared, message):
    with pytest.raises(ValueError, match=message):
        Settings(explore(echo, a=(0, 4), b=["x", "y"], c=Handle(1, 1)), **declared, quick=True)


def test_a_declared_probe_is_stored_at_its_frame_and_for_each_declared_value():
    probes = [[3.33, -1.11, 1]]
    settings = Settings(explore(echo, a=(0, 4)), {"a": [3]}, probes, quick=True)
    items, tables = items_of(settings), settings.inline()["probes"]
    for a, frame in [(2, 1), (3, 2)]:
        (answers,), _ = items[tables[values_of(settings).index((a,))][frame]]
        assert f"frame {frame} at 3.33, -1.11" in answers["texts"]


def test_the_grid_follows_from_the_declared_count():
    player = explore(echo, a=(0, 100), b=(0, 100))
    assert [len(Settings(player, most=most).held) for most in (50, 125)] == [49, 121]


def test_the_player_and_what_its_function_keeps_are_left_as_they_were():
    kept = {}

    def remembering(a=2):
        kept["a"] = a
        return echo(a=a)

    player = explore(remembering, a=(0, 14))
    player.frame = 1
    before = player.source.packed()
    headers = [header for header, _ in items_of(Settings(player))]
    assert headers[13] == {"error": "ValueError: Unlucky."}
    assert (kept, player.frame, player.source.packed()) == ({"a": 2}, 1, before)


def test_bad_requests_are_refused_by_their_cause(tmp_path):
    with pytest.raises(ValueError, match="Only a web page"):
        explore(echo).save(tmp_path / "a.gif", controls=True)
    with pytest.raises(ValueError, match="Shorten a menu"):
        explore(echo, a=list(range(6000))).save(tmp_path / "a.html", controls=True)
    assert not list(tmp_path.iterdir())
