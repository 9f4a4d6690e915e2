"""The course's colors and marker shapes."""

from collections.abc import Iterable
from typing import Any

import numpy as np

# Each color is (on a light page, on a dark page). Classes follow Okabe and Ito's palette, which
# stays distinct under the common kinds of color blindness.
CLASS_COLORS = [
    ("#0072b2", "#56b4e9"),
    ("#e07b00", "#f5a93b"),
    ("#009e73", "#2fc79b"),
    ("#c2609a", "#e597c4"),
    ("#8a7a00", "#f0e442"),
    ("#3aa5dd", "#a9dcf7"),
    ("#8c4a1f", "#c98d63"),
    ("#5f6670", "#b4bac4"),
]
ROLE_COLORS = {
    "ink": ("#1d232b", "#eceff3"),
    "muted": ("#636c78", "#a3acb9"),
    "faint": ("#e2e5ea", "#363b43"),
    "paper": ("#ffffff", "#14171b"),
    "accent": ("#7638c9", "#c3a0ff"),
    "bad": ("#c9252d", "#ff7b7b"),
    "good": ("#12784a", "#5fd69b"),
    # Quantities that keep one color in pictures, captions and formulas.
    "weights": ("#00606b", "#6fe0d8"),
    "step": ("#7638c9", "#c3a0ff"),
    "query": ("#7638c9", "#c3a0ff"),
    "key": ("#a85400", "#ffb454"),
    "value": ("#00606b", "#6fe0d8"),
}
COLORS = CLASS_COLORS + list(ROLE_COLORS.values())
_ROLE_NUMBERS = {name: len(CLASS_COLORS) + i for i, name in enumerate(ROLE_COLORS)}


def _ring(radii: list[float], turn: float = 0) -> list[list[float]]:
    """Return corners at equal angles around the origin, the first straight up (y runs down)."""
    angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn)
    corners = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.c_[radii]
    return list(corners.round(3).tolist())


# Outlines of about equal area, so that no class looks heavier than another.
SHAPES = {
    "circle": _ring([1.0] * 24),
    "triangle": _ring([1.4] * 3),
    "square": _ring([1.25] * 4, turn=1 / 8),
    "diamond": _ring([1.3] * 4),
    "wedge": _ring([1.4] * 3, turn=1 / 2),
    "star": _ring([1.55, 0.7] * 5),
    "cross": _ring([1.6, 0.55] * 4, turn=1 / 8),
    "pentagon": _ring([1.15] * 5),
}
_SHAPE_NUMBERS = {name: i for i, name in enumerate(SHAPES)}

# Classes that recur in the course keep their look even when only some of them are drawn.
_COURSE_STYLES = {"Adelie": 0, "Gentoo": 1, "Chinstrap": 2}


def class_styles(classes: Iterable[Any]) -> list[int]:
    """Return for each class the number to use as its color and as its shape.

    >>> class_styles(["no", "yes"]), class_styles(["Chinstrap", "Gentoo"])
    ([0, 1], [2, 1])
    """
    names = [str(name) for name in classes]
    if all(name in _COURSE_STYLES for name in names):
        return [_COURSE_STYLES[name] for name in names]
    return list(range(len(names)))


def class_in_words(name: Any) -> str:
    """Return a class's name for a picture. A bare digit would be lost among the numbers."""
    is_number = str(name).lstrip("+-−").replace(".", "", 1).isdigit()
    return f"class {name}" if is_number else str(name)


def color_numbers(colors: Any) -> np.ndarray:
    """Return positions in COLORS for one color or several, each a class number or a role."""
    return _numbers(colors, _ROLE_NUMBERS, len(CLASS_COLORS), "color")


def shape_numbers(shapes: Any) -> np.ndarray:
    """Return positions in SHAPES for one shape or several, each a class number or a name."""
    return _numbers(shapes, _SHAPE_NUMBERS, len(SHAPES), "shape")


def _numbers(values: Any, names: dict[str, int], cycle: int, kind: str) -> np.ndarray:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iub":
        return values.ravel().astype(int) % cycle
    values = [values] if np.isscalar(values) else values
    try:
        return np.array([names[v] if isinstance(v, str) else int(v) % cycle for v in values])
    except KeyError as error:
        raise ValueError(
            f"There is no {kind} {error}. Use a class number or one of: {', '.join(names)}."
        ) from None
