"""A menu whose choices may be anything: None, tuples, arrays, models."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets
import numpy as np
import traitlets


class Menu(ipywidgets.Dropdown):
    """ipywidgets would take None for "nothing chosen", and cannot look an array up."""

    index: int | None

    @traitlets.validate("value")
    def _validate_value(self, proposal: traitlets.Bunch) -> Any:
        values = [value for _, value in self.options]
        if any(value is proposal.value for value in values) or proposal.value is None:
            return proposal.value
        position = position_of(proposal.value, values)
        if position is None:
            raise traitlets.TraitError(f"{proposal.value!r} is not on the menu. Choose from it.")
        return values[position]

    @traitlets.observe("value")
    def _propagate_value(self, change: traitlets.Bunch) -> None:
        values = [value for _, value in self.options]
        if self.index is None or values[self.index] is not change.new:
            self.index = position_of(change.new, values)


def menu(name: str, given: Iterable[Any], default: Any) -> ipywidgets.Dropdown:
    """Return a menu of choices, or of {label: choice}, that starts at the default or the first."""
    choices = list(map(plain, given.items() if isinstance(given, Mapping) else given))
    if not choices:
        raise ValueError(f"There is nothing to choose for {name}. Give at least one choice.")
    labeled = all(map(_is_labeled, choices)) and position_of(default, choices) is None
    pairs = choices if labeled or isinstance(given, Mapping) else zip(choices, choices)
    options = [(_label(label), value) for label, value in pairs]
    index = position_of(default, [value for _, value in options]) or 0
    return Menu(options=options, index=index)


def plain(value: Any) -> Any:
    """Return a value with Python's numbers and strings in place of numpy's."""
    if type(value) in (tuple, list):
        return type(value)(map(plain, value))
    if isinstance(value, np.floating):
        return float(str(value))  # so that a float32's 0.1 stays 0.1
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        return value.item()
    return value


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_labeled(choice: Any) -> bool:
    """Tell ("deep", 4), a label and its choice, from (8, 4), which is one choice."""
    is_pair = isinstance(choice, tuple | list) and len(choice) == 2
    return is_pair and any(isinstance(part, str) for part in choice)


def _label(value: object) -> str:
    return str(float(f"{value:.12g}") if isinstance(value, float) else value)


def position_of(value: Any, choices: list[Any]) -> int | None:
    matches = [i for i, choice in enumerate(choices) if _same(choice, value)]
    # To scikit-learn, 1 may be a count where 1.0 is a share.
    return min(matches, key=lambda i: type(choices[i]) is not type(value), default=None)


def _comparable(value: Any) -> Any:
    return plain(value.tolist() if isinstance(value, np.ndarray) else value)


def _same(a: Any, b: Any) -> bool:
    a, b = _comparable(a), _comparable(b)
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-12)  # np.arange makes 0.30000000000000004.
    if hasattr(type(a), "get_params") and type(a) is type(b):  # `animate` has a seeded copy.
        ours, theirs = a.get_params(deep=False), b.get_params(deep=False)
        return all(_same(ours[name], theirs[name]) for name in ours.keys() - {"random_state"})
    try:
        return a is b or bool(a == b)
    except (ValueError, TypeError):  # Tables compare cell by cell.
        return False
