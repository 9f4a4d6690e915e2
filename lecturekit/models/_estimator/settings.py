"""Checks on the arguments that a model was made with."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from lecturekit.models._solvers.matrices import Array


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if not any(value is choice or (np.isscalar(value) and value == choice) for choice in choices):
        raise ValueError(f"{name}={value!r} is unknown. Use {' or '.join(map(repr, choices))}.")


def check_positive(name: str, value: Any) -> None:
    if not (isinstance(value, Real) and float(value) > 0):
        raise ValueError(f"{name} must be a number above 0, not {value!r}.")


def check_count(name: str, value: Any, least: int = 1) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def starting_weights(init: Any, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Return the weights that `init` asks for: "zeros", "random", or the numbers themselves."""
    if isinstance(init, str):
        check_choice("init", init, ("zeros", "random"))
        return np.zeros(shape) if init == "zeros" else rng.normal(size=shape)
    w = np.array(init, dtype=float)
    if w.shape != shape or not np.isfinite(w).all():
        raise ValueError(f"init must be finite weights of shape {shape}, bias first: got {init!r}.")
    return w
