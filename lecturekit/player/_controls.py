"""Turn `interact`-style abbreviations into controls, and read their values."""

import inspect
import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import ipywidgets
import traitlets

from lecturekit.player._widget import close_widget
from lecturekit.scene import PointSet

# The course's notation, for arguments that Python spells out.
_LABELS = {
    "eta": "learning rate η",
    "alpha": "smoothing α",
    "n_neighbors": "neighbors k",
    "hidden_layer_sizes": "hidden units",
    "random_state": "seed",
}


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

    def _move(self, x: float, y: float) -> None:
        self.x = x if "x" in self.along else self.x
        self.y = y if "y" in self.along else self.y


class _MenuWithNone(ipywidgets.Dropdown):
    """To ipywidgets, None means that nothing is chosen, so choosing it would blank the menu."""

    @traitlets.observe("value")
    def _propagate_value(self, change: Any) -> None:
        if change.new is None:
            self.index = _choices(self).index(None)
        else:
            super()._propagate_value(change)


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
    if isinstance(given, dict):
        given = list(given.items())
    control = ipywidgets.interactive.widget_from_abbrev(given)
    if control is None:
        raise ValueError(
            f"{name}={given!r} is no control. Give a range (low, high), a list of choices or a "
            "widget; wrap a constant in ipywidgets.fixed()."
        )
    if isinstance(given, tuple) and isinstance(control, ipywidgets.FloatSlider):
        if len(given) == 2:  # interact's step of 0.1 is too coarse for a range such as (0, 0.1).
            control.step = min(control.step, (control.max - control.min) / 20)
        control.readout_format = f".{max(2, math.ceil(-math.log10(control.step)))}f"
    if isinstance(given, tuple) and isinstance(default, int | float) and hasattr(control, "min"):
        if control.min <= default <= control.max:
            control.value = default
    elif isinstance(default, str | int | float) and default in _choices(control):
        control.value = default
    if isinstance(control, ipywidgets.Dropdown) and None in _choices(control):
        index = _choices(control).index(None) if default is None else control.index
        options = control.options
        close_widget(control)
        return _MenuWithNone(options=options, index=index)
    return control


def _choices(control: ipywidgets.Widget) -> list[Any]:
    """Return a menu's values. One that cannot be compared, such as an array, stands as `...`."""
    options = getattr(control, "options", ())
    values = [option[1] if isinstance(option, tuple) else option for option in options]
    return [value if isinstance(value, str | int | float | None) else ... for value in values]


def value_of(control: Any) -> Any:
    """Return what the scene's function is given for a control."""
    return control if isinstance(control, PointSet) else control.value


def describe(control: ipywidgets.Widget) -> str:
    """Return a widget's setting in words, for a player that has no kernel."""
    value = getattr(control, "label", None) or control.value
    shown = f"{value:.4g}" if isinstance(value, float) else str(value)
    return f"{getattr(control, 'description', '')}: {shown[:200]}"
