"""Scenes, their panels and their axes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from lecturekit.scene.marks import Mark, PerFrame
from lecturekit.scene.palette import color_numbers


@dataclass(frozen=True)
class Axis:
    """A fixed range. `ticks` is a list of values or {value: words}; by default, round numbers."""

    low: float
    high: float
    label: str = ""
    _: KW_ONLY
    ticks: Sequence[float] | Mapping[Any, str] | None = None
    log: bool = False

    def __post_init__(self) -> None:
        if not np.isfinite([self.low, self.high]).all() or self.low == self.high:
            raise ValueError(f"An axis needs two different, finite ends: {self.low}, {self.high}.")
        if self.log and min(self.low, self.high) <= 0:
            raise ValueError("A logarithmic axis needs both ends above 0.")

    @classmethod
    def around(cls, values: Any, label: str = "", margin: float = 0.1) -> "Axis":
        """Return an axis that holds all the values, with a margin on both sides."""
        low, high = (np.min(values), np.max(values)) if np.size(values) else (-1, 1)
        room = margin * (high - low) or margin * abs(low) or 1
        return cls(float(low - room), float(high + room), label)

    def fraction(self, values: Any) -> np.ndarray:
        """Return how far along the axis each value lies, 0 at `low` and 1 at `high`."""
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / np.log(self.high / self.low)
        return np.subtract(values, self.low) / (self.high - self.low)

    def value_at(self, fraction: Any) -> Any:
        if self.log:
            return self.low * (self.high / self.low) ** fraction
        return self.low + fraction * (self.high - self.low)


@dataclass(eq=False)
class Panel:
    """Marks on a pair of axes, drawn in order.

    `width` and `height` are nominal pixels: the whole panel, text included, is scaled to fit the
    page, and a row of 880 fills a notebook. `equal` gives both axes one scale. `axes=False` leaves
    a bare sheet for tables and diagrams, and `grid=False` only the axes. `probe(frame, x, y)`
    describes a clicked spot.
    """

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    title: str | PerFrame = ""
    width: float = 440
    height: float = 360
    equal: bool = False
    axes: bool = True
    grid: bool = True
    probe: Callable[[int, float, float], str] | None = None


@dataclass(frozen=True)
class Question:
    """Something to predict. `options` maps each choice to its feedback; `answer` is one of them."""

    prompt: str
    options: Mapping[str, str]
    answer: str


@dataclass(eq=False)
class Scene:
    """Panels, and one caption for each frame.

    The player opens on frame `start`, shows the `note` under every frame, and puts `columns`
    panels in a row. `seconds` is the time for one frame; slow frames glide into each other.
    `questions` maps a frame to what the reader is asked there. `colors` maps words to the color
    that they have in every caption.
    """

    panels: Sequence[Panel]
    captions: Sequence[str]
    _: KW_ONLY
    start: int = 0
    note: str = ""
    columns: int = 3
    seconds: float | None = None
    questions: Mapping[int, Sequence[Question]] = field(default_factory=dict)
    colors: Mapping[str, int | str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.panels, Panel):
            self.panels = [self.panels]
        self.captions = [self.captions] if isinstance(self.captions, str) else list(self.captions)
        if not self.panels or not self.captions:
            raise ValueError("A scene needs at least one panel, and a caption for each frame.")
        if not -len(self) <= self.start < len(self):
            raise ValueError(f"start={self.start} is not one of the scene's {len(self)} frames.")
        self.start %= len(self)

    @property
    def colored_words(self) -> dict[str, int]:
        """The words of `colors`, the longest first, each with its place in the palette."""
        numbers = {str(words): int(color_numbers(color)[0]) for words, color in self.colors.items()}
        return {words: numbers[words] for words in sorted(numbers, key=len, reverse=True) if words}

    def __len__(self) -> int:
        return len(self.captions)
