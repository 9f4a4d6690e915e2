"""The values at which a control is computed in advance, among them the declared ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
import numpy as np

from lecturekit.player._menus import is_number, position_of
from lecturekit.player.controls import Handle
from lecturekit.player.source import Source
from lecturekit.scene import Axis
from lecturekit.scene.axes import PlotArea, round_numbers

_SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider)
_MOST_LINES = 21  # of a handle's grid, in each direction


@dataclass
class Choices:
    """`options` are the `values` as a page shows them. The lists hold positions among these."""

    kind: str
    values: list[Any]
    options: list[Any]
    start: int
    named: list[int]

    def position(self, value: Any) -> int | None:
        """Return where a value is, if it is there. A menu's may be given by its label."""
        if self.kind == "menu" and value in self.options:
            return self.options.index(value)
        return position_of(value, self.values)


def choices_of(
    source: Source, name: str, wanted: Sequence[Any] = (), fineness: int = 3
) -> Choices | None:
    """Return a control's choices, with those of the wanted values that it can have."""
    control = source.controls[name]
    if isinstance(control, Handle):
        area = source.drawing.sheets[control.panel].area
        return _handle_choices(control, area, wanted, fineness)
    if isinstance(control, ipywidgets.DOMWidget):
        return _widget_choices(control, wanted, fineness)
    return None


def _widget_choices(
    widget: ipywidgets.DOMWidget, wanted: Sequence[Any], fineness: int
) -> Choices | None:
    """Return a widget's choices, about `fineness` for a slider, or None if it has no list."""
    if isinstance(widget, _SLIDERS):
        return _slider(widget, list(filter(is_number, wanted)), fineness)
    if isinstance(getattr(widget, "value", None), bool) and not hasattr(widget, "options"):
        return Choices("checkbox", [False, True], ["off", "on"], int(widget.value), [0, 1])
    if isinstance(widget, ipywidgets.Text | ipywidgets.Textarea):
        texts = list(dict.fromkeys([widget.value, *map(str, wanted)]))
        return Choices("text", texts, texts, 0, list(range(len(texts))))
    if isinstance(getattr(widget, "index", None), int):
        return _menu(widget, wanted)
    return None


def _handle_choices(
    handle: Handle, area: PlotArea, wanted: Sequence[Any], fineness: int
) -> Choices:
    """Return a grid of spots, with the handle's own and the wanted ones."""
    if handle.along == "xy":
        lines = min(fineness, _MOST_LINES)
        grid = [(x, y) for x in _spread(area.x, lines) for y in _spread(area.y, lines)]
    else:
        axis = area.x if handle.along == "x" else area.y
        grid = [(number, number) for number in grid_lines(axis, fineness)]

    def reachable(spots: Sequence[Any]) -> list[tuple[float, float]]:
        found = []
        for spot in spots:
            moved = replace(handle)
            moved.move_to(*spot)
            if is_on(area.x, moved.x) and is_on(area.y, moved.y):
                found.append(moved.value)
        return found

    pairs = [spot for spot in wanted if np.shape(spot) == (2,)]
    first = list(dict.fromkeys([handle.value, *reachable(pairs)]))
    spots = list(dict.fromkeys([*first, *reachable(grid)]))
    pixels = area.to_pixels(np.array(spots, dtype=float)).round(1).tolist()
    return Choices("handle", spots, pixels, 0, list(range(len(first))))


def grid_lines(axis: Axis, most: int) -> list[float]:
    """Return up to about `most` places along an axis: round numbers, unless it is logarithmic."""
    if axis.log:
        return [float(f"{value:.2g}") for value in np.geomspace(axis.low, axis.high, most)]
    numbers = round_numbers(*sorted([axis.low, axis.high]), most)
    return [_tidy(number) for number in numbers if is_on(axis, number)]


def _spread(axis: Axis, count: int) -> list[float]:
    """Return the middles of equal parts of an axis. Round numbers could be half as many."""
    middles = [float(axis.value_at((i + 0.5) / count)) for i in range(count)]
    digits = 1 - math.floor(math.log10(min(abs(np.diff(middles)))))
    return [round(middle, digits) + 0.0 for middle in middles]


def is_on(axis: Axis, number: float) -> bool:
    return min(axis.low, axis.high) <= number <= max(axis.low, axis.high)


def _menu(widget: ipywidgets.DOMWidget, wanted: Sequence[Any]) -> Choices:
    # `options` may be a list, pairs or a mapping. ipywidgets has no public name for its reading.
    labels, values = list(widget._options_labels), list(widget._options_values)
    menu = Choices("menu", values, labels, widget.index, named=[0, 1])
    if len(labels) != 2:
        found = [widget.index, *map(menu.position, wanted)]
        menu.named = sorted({position for position in found if position is not None})
    return menu


def _slider(slider: ipywidgets.DOMWidget, numbers: list[float], fineness: int) -> Choices:
    is_log = isinstance(slider, ipywidgets.FloatLogSlider)
    step = slider.step or (slider.max - slider.min) / 100 or 1
    steps = int((slider.max - slider.min) / step + 1e-9)

    def value(position: int) -> float:
        number = slider.min + position * step
        return slider.base**number if is_log else number

    # Every first, second, fifth, tenth… step, so that the values stay round.
    strides = (factor * 10**power for power in range(400) for factor in (1, 2, 5))
    stride = next(stride for stride in strides if steps / stride < fineness)
    zero = round(-slider.min / step) % stride
    grid = {_tidy(value(position)) for position in [0, steps, *range(zero, steps, stride)]}
    kind = type(slider.value)
    named = {kind(n) for n in numbers if value(0) <= n <= value(steps) and kind(n) == n}
    named = (named - {_tidy(slider.value)}) | {slider.value}
    values = sorted((grid - {_tidy(slider.value)}) | named)
    digits = 3 if is_log else 10
    options = [f"{v:.{digits}g}".replace("-", "−") for v in values]
    positions = [i for i, v in enumerate(values) if v in named]
    return Choices("slider", values, options, values.index(slider.value), positions)


def _tidy(number: float) -> float:
    """Return 0.3 for 0.30000000000000004, and 0 for 1e-17."""
    if isinstance(number, int):
        return number
    return float(f"{round(number, 14):.10g}") + 0.0  # The sum turns −0.0 into 0.0.
