"""Move everything in a player that a student can move, and check what it then shows."""

from copy import deepcopy

import ipywidgets

from lecturekit import Handle, PointSet
from tests.lessons.screen import (
    assert_arithmetic_holds,
    assert_tables_are_true,
    tables_of,
    texts_of,
)

TYPED = ["", "</script><b>x $5 or $10 _x a_b^c", "zzzqqq", "not bad at all, really good! " * 12]
# Texts that differ only at one end, or only in what a model may not know.
LONG = "the film was good and the sound was not so good " * 9
TWINS = [(f"{LONG}good", f"{LONG}bad"), (f"good {LONG}", f"bad {LONG}"), ("汉字", "42"), ("", "?!")]


def request(player, action, panel=0, across=0.5, up=0.5, **details):
    """Act as the browser does, at a spot given in shares of the plot area. Return the answer."""
    area = player._drawing.sheets[panel].area
    spot = {"x": area.left + across * area.width, "y": area.top + (1 - up) * area.height}
    return player._act({"action": action, "panel": panel, **spot, **details})


def extremes(widget):
    if isinstance(widget, ipywidgets.FloatLogSlider):
        return [widget.base**widget.min, widget.base**widget.max]
    if isinstance(widget, ipywidgets.SelectMultiple) or hasattr(widget, "allowed_tags"):
        return [(), tuple(getattr(widget, "_options_values", None) or widget.allowed_tags)]
    if hasattr(widget, "_options_values"):
        values = widget._options_values
        return values if len(values) <= 8 else [values[0], values[-1]]
    if hasattr(widget, "min"):
        return [widget.min, widget.max]
    if isinstance(widget.value, bool):
        return [False, True]
    assert isinstance(widget.value, str), f"no extremes are known for {widget!r}"
    return TYPED


def assert_sound(player, what):
    """A picture that is not finite is refused by the player, so it shows as an error too."""
    assert not player._canvas.error, f"{what}: {player._canvas.error}"
    numerical = [
        w.message for w in player.source.warnings if issubclass(w.category, RuntimeWarning)
    ]
    assert not numerical, f"{what}: {numerical}"
    scene = player.scene
    assert all(caption.strip() for caption in scene.captions), f"{what}: an empty caption"
    texts = texts_of(scene)
    for number, panel in enumerate(scene.panels):
        if panel.probe:
            for frame, share in [(0, 0), (len(scene) // 2, 0.37), (len(scene) - 1, 1)]:
                texts.append(request(player, "probe", number, share, share, frame=frame))
                assert texts[-1], what
    assert_arithmetic_holds(texts, what)
    point_sets = [one for one in player.controls.values() if isinstance(one, PointSet)]
    assert_tables_are_true(player._drawing, point_sets, what)


def assert_all_text_counts(player, box):
    """Two texts give two pictures, unless a new note says what is left out, or both are refused.

    A refusal has a message in place of the tables, or of a panel.
    """
    usual = player.scene
    for twins in TWINS:
        shown = []
        for text in twins:
            box.value = text
            tables = tables_of(player._drawing, len(player.scene) - 1)
            shown.append((texts_of(player.scene), repr(tables)))
        is_refused = not tables or len(player.scene.panels) < len(usual.panels)
        is_explained = is_refused or player.scene.note != usual.note
        assert shown[0] != shown[1] or is_explained, f"cut or ignored without a word: {twins}"


def drive(player):
    assert_sound(player, "at first")
    for name, control in player.controls.items():
        if isinstance(control, Handle | PointSet):
            before = deepcopy(vars(control))
            for what in (_drag if isinstance(control, Handle) else _edit)(player, name, control):
                assert_sound(player, what)
            vars(control).update(before)
            player._refresh()
        elif isinstance(control, ipywidgets.DOMWidget):
            before = control.value
            if isinstance(control, ipywidgets.Text | ipywidgets.Textarea):
                assert_all_text_counts(player, control)
            for value in extremes(control):
                control.value = value
                assert_sound(player, f"{name}={value!r}")
            control.value = before


def _drag(player, name, handle):
    for across, up in [(0, 0), (1, 0), (1, 1), (0, 1)]:
        request(player, "handle", handle.panel, across, up, name=name)
        yield f"{name} at corner {across}, {up}"


def _edit(player, _name, data):
    edits = [("add", 0), ("move", 1), ("remove", 0)]
    if not data.regression:
        edits.insert(2, ("relabel", 0))
    for action, share in edits:
        request(player, action, 0, share, share, row=0, code=0)
        yield f"after {action}"
