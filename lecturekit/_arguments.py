"""Checks on the settings that a model, a metric or a view is given."""

from collections.abc import Collection
from numbers import Integral, Real

import numpy as np


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not any(value is choice or (np.isscalar(value) and value == choice) for choice in choices):
        raise ValueError(f"{name}={value!r} is unknown. Use {' or '.join(map(repr, choices))}.")


def check_positive(name: str, value: object) -> None:
    if not (isinstance(value, Real) and float(value) > 0):
        raise ValueError(f"{name} must be a number above 0, not {value!r}.")


def check_count(name: str, value: object, least: int = 1, most: float = np.inf) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        allowed = f", {least} or more" if most == np.inf else f" from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number{allowed}, not {value!r}.")
