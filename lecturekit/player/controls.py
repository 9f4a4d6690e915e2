"""Turn `interact`-style abbreviations into controls, and read their values."""

import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import ipywidgets

from lecturekit.player._menus import Menu, is_number, menu, plain
from lecturekit.scene import PointSet

# The course's notation, for arguments that Python spells out.
_LABELS = {
    "eta": "learning rate η",
    "alpha": "smoothing α",
    "n_neighbors": "neighbors k",
    "hidden_layer_sizes": "hidden units",
    "random_state": "seed",
}
# These are no counts, even where the model's own value is a word such as "auto".
_CONTINUOUS = {"eta", "alpha", "C"}


@dataclass(eq=False)
class Handle:
    """A control that is a spot to drag, in panel number `panel`. Its value is the pair (x, y).

    With `along="x"` or `"y"` it moves in that direction only.
    """

    x: float
    y: float
    _: KW_ONLY
    panel: int = 0
    along: str = "xy"

    @property
    def value(self) -> tuple[float, float]:
        return self.x, self.y

    def move_to(self, x: float, y: float) -> None:
        """Go to a spot, as far as `along` allows."""
        if "x" in self.along:
            self.x = x
        if "y" in self.along:
            self.y = y


def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: one.default for name, one in inspect.signature(function).parameters.items()}


def make_control(name: str, given: Any, default: Any) -> Any:
    """Return the control that `given` stands for, set to `default` if it can hold that."""
    if isinstance(given, Handle | PointSet | ipywidgets.fixed):
        return given
    if isinstance(given, ipywidgets.ValueWidget):
        control = given
    else:
        control = _from_abbreviation(name, given, default)
    if not getattr(control, "description", True):
        control.description = _LABELS.get(name, name.replace("_", " "))
    return control


def _from_abbreviation(name: str, given: Any, default: Any) -> ipywidgets.Widget:
    given, default = plain(given), plain(default)
    if isinstance(given, tuple) and len(given) in (2, 3) and all(map(is_number, given)):
        return _slider(name, given, default)
    if isinstance(given, Iterable) and not isinstance(given, str | type):
        return menu(name, given, default)
    control = ipywidgets.interactive.widget_from_abbrev(given)
    if control is None:
        raise ValueError(
            f"{name}={given!r} is no control. Give a range (low, high), a list of choices or a "
            "widget; wrap a constant in ipywidgets.fixed()."
        )
    return control


def _slider(name: str, given: tuple[float, ...], default: Any) -> ipywidgets.Widget:
    """Return a slider for (low, high) or (low, high, step), at the default or the nearer end."""
    low, high, *step = given
    is_sequence = isinstance(default, tuple | list)
    in_order = low < high if is_sequence else low <= high  # (4, 4) was meant as two layers.
    if not (in_order and all(map(math.isfinite, given)) and min(step, default=1) > 0):
        raise ValueError(
            f"{name}={given!r} is no range. Write (low, high) or (low, high, step) with finite "
            f"numbers; for a menu, put the choices in a list, as in [{given!r}, …]."
        )
    if is_sequence and len(default) == 1:
        (default,) = default
    continuous = isinstance(default, float) if is_number(default) else name in _CONTINUOUS
    slider = ipywidgets.interactive.widget_from_abbrev(
        tuple(map(float, given)) if continuous else given
    )
    start = min(max(default, low), high) if is_number(default) else slider.value
    is_float = isinstance(slider, ipywidgets.FloatSlider)
    if is_float and not step and low < high:  # interact's 0.1 is too coarse for (0, 0.1).
        slider.step = min(0.1, 10 ** math.floor(math.log10((high - low) / 20)))
    if start < high:  # The browser would move the handle to a step, and so change the model.
        slider.step = type(slider.step)(_step_through(start, low, slider.step))
    if is_float:
        decimals = max(-int(_decimal(number).as_tuple().exponent) for number in (low, slider.step))
        slider.readout_format = f".{max(2, decimals)}f"
    slider.value = start
    return slider


def _step_through(value: float, low: float, step: float) -> Fraction:
    """Return the largest step from `low` that reaches the value and all the given steps."""
    a, b = Fraction(_decimal(step)), Fraction(_decimal(value) - _decimal(low))
    while b:  # Euclid's greatest common divisor
        a, b = b, a % b
    return a


def _decimal(number: float) -> Decimal:
    return Decimal(number if isinstance(number, int) else f"{number:.10g}")


def trait_of(widget: ipywidgets.Widget) -> str:
    """Return the trait to observe. A menu's value counts as unchanged between 1 and 1.0."""
    return "index" if isinstance(widget, Menu) else "value"


def value_of(control: Any) -> Any:
    """Return what the scene's function is given for a control."""
    return control if isinstance(control, PointSet) else control.value


def describe(control: ipywidgets.Widget) -> str:
    """Return a widget's setting in words, for a player that has no kernel."""
    value = getattr(control, "label", None) or control.value
    shown = f"{value:.4g}" if isinstance(value, float) else str(value)
    return f"{getattr(control, 'description', '')}: {shown[:200]}"
