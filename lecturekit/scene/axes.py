"""Where a panel's plot area lies, and the ticks and labels around it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lecturekit.scene._scene import Axis, Panel

TICK_SIZE = 12.5
LABEL_SIZE = 14
TITLE_SIZE = 15
UNIT = Axis(0, 1)
_LETTER_WIDTH = 0.62  # of the font size, for the widest common fonts
_FAR = 1e4  # panel widths: canvases misdraw coordinates far beyond this


@dataclass(frozen=True)
class PlotArea:
    """The rectangle inside the axes, in pixels from the panel's top left corner."""

    x: Axis
    y: Axis
    left: float
    top: float
    width: float
    height: float

    def to_pixels(self, xy: np.ndarray) -> np.ndarray:
        if not np.isfinite(xy).all():
            raise ValueError("A mark has a position that is NaN or infinite. Leave that point out.")
        # Column by column: numpy is slow along an axis as short as a pair.
        across = self.x.fraction(xy[:, 0])
        down = 1 - self.y.fraction(xy[:, 1])
        pixels = np.empty(xy.shape)
        pixels[:, 0] = self.left + self.width * across.clip(-_FAR, _FAR)
        pixels[:, 1] = self.top + self.height * down.clip(-_FAR, _FAR)
        return pixels

    def to_data(self, across: float, down: float) -> tuple[float, float]:
        """Return the data position of a pixel, or of the nearest one inside the area."""
        u = np.clip((across - self.left) / self.width, 0, 1)
        v = np.clip((down - self.top) / self.height, 0, 1)
        return float(self.x.value_at(u)), float(self.y.value_at(1 - v))


class Ruling(NamedTuple):
    """What stands around a plot area. A tick is its pixel and its text."""

    edges: tuple[float, float, float, float]  # left, top, right, bottom
    across: tuple[tuple[float, str], ...]
    down: tuple[tuple[float, str], ...]
    x_label: str
    y_label: str
    tick_room: float


def plot_area(panel: Panel) -> PlotArea:
    """Return the largest plot area that leaves room for the panel's title and labels."""
    left = 6.0
    right = 6.0
    top = 30.0 if panel.title else 10.0
    bottom = 6.0
    if panel.axes:
        left += _tick_room(_y_ticks(panel)) + (18 if panel.y.label else 0)
        right = 18
        bottom = 49 if panel.x.label else 26
    width = panel.width - left - right
    height = panel.height - top - bottom
    if panel.equal:
        shape = abs((panel.x.high - panel.x.low) / (panel.y.high - panel.y.low))
        spare_width, spare_height = max(0, width - height * shape), max(0, height - width / shape)
        left = left + spare_width / 2
        width = width - spare_width
        top = top + spare_height / 2
        height = height - spare_height
    return PlotArea(panel.x, panel.y, left, top, width, height)


def ruling(panel: Panel, area: PlotArea) -> Ruling:
    x_ticks = _x_ticks(panel)
    y_ticks = _y_ticks(panel)
    right = area.left + area.width
    bottom = area.top + area.height
    across = area.left + area.width * panel.x.fraction(list(x_ticks))
    down = bottom - area.height * panel.y.fraction(list(y_ticks))
    return Ruling(
        (area.left, area.top, right, bottom),
        tuple(zip(across.tolist(), x_ticks.values())),
        tuple(zip(down.tolist(), y_ticks.values())),
        str(panel.x.label),
        str(panel.y.label),
        _tick_room(y_ticks),
    )


def _x_ticks(panel: Panel) -> dict[Any, str]:
    ticks = _ticks(panel.x, int(panel.width / 65))
    widest = max(map(len, ticks.values()), default=1)
    room = (panel.width - 70) / (_LETTER_WIDTH * TICK_SIZE * (widest + 2))
    return ticks if len(ticks) <= room else _ticks(panel.x, int(room))


def _y_ticks(panel: Panel) -> dict[Any, str]:
    return _ticks(panel.y, int(panel.height / 55))


def _tick_room(ticks: dict[Any, str]) -> float:
    widest = max(map(len, ticks.values()), default=0)
    return 8 + _LETTER_WIDTH * TICK_SIZE * max(widest, 3)


def _ticks(axis: Axis, most: int) -> dict[Any, str]:
    low, high = sorted([axis.low, axis.high])
    values: Any = axis.ticks
    if values is None and axis.log:
        powers = np.arange(np.ceil(np.log10(low) - 1e-9), np.log10(high) + 1e-9)
        values = 10.0 ** powers[:: len(powers) // (most + 2) + 1]
    elif values is None:
        values = round_numbers(low, high, max(most, 2))
    if not hasattr(values, "items"):
        values = {value: _tick_text(value, 0 if axis.log else high - low) for value in values}
    slack = 1e-9 * (low if axis.log else high - low)
    return {v: str(text) for v, text in values.items() if low - slack <= v <= high + slack}


@lru_cache(maxsize=64)
def round_numbers(low: float, high: float, most: int) -> tuple[float, ...]:
    """Return the multiples of 1, 2 or 5 times a power of ten that leave at most `most` gaps.

    If that gives fewer than two numbers, the next smaller step is taken.
    """
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    steps = [factor * power for factor in (0.2, 0.5, 1, 2, 5, 10, 20)]
    first = next(step for step in steps if step >= least)
    for step in reversed(steps[: steps.index(first) + 1]):
        multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
        numbers = tuple(k * step for k in multiples)
        if sum(low <= number <= high for number in numbers) >= 2:
            break
    return numbers


def _tick_text(value: float, span: float) -> str:
    value = 0 if abs(value) < 1e-9 * span else value
    return f"{value:,.12g}".replace("-", "−")
