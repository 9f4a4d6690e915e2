"""Decorators that let a formula be written as in the book, and still take any scores."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

Formula = Callable[..., Any]

_SEQUENCES = (list, tuple, range)


def elementwise(formula: Formula) -> Formula:
    """Take lists as arrays, and let eᶻ reach infinity without a warning, since 1 / ∞ is 0."""

    @wraps(formula)
    @np.errstate(over="ignore")
    def on_arrays(*values: Any, **named: Any) -> Any:
        for name, value in named.items():
            named[name] = _array(value)
        return formula(*map(_array, values), **named)

    return on_arrays


def rowwise(formula: Formula) -> Formula:
    """Store a table column by column, which makes short rows several times quicker to sum."""

    @wraps(formula)
    def on_columns(*tables: Any, **named: Any) -> Any:
        return formula(*map(np.asfortranarray, tables), **named)

    return on_columns


def _array(value: Any) -> Any:
    return np.array(value) if isinstance(value, _SEQUENCES) else value
