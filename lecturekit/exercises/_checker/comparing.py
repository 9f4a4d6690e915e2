"""Compare a student's value, which may be anything at all, with the expected one."""

from collections.abc import Collection, Mapping, Set
from typing import Any

import numpy as np


def same(got: Any, expected: Any) -> bool:
    """Compare by value: a list equals an array, 1 equals 1.0, and NaN equals NaN."""
    try:
        return _same(unwrapped(got), unwrapped(expected))
    except Exception:  # `pd.NA == 1` is neither true nor false, for one.
        return False


def _same(got: Any, expected: Any) -> bool:
    kind = kind_of(expected)
    if kind_of(got) != kind or (kind == "sequence" and len(got) != len(expected)):
        return False
    if kind == "mapping":
        return got.keys() == expected.keys() and all(same(got[k], expected[k]) for k in expected)
    a, b = as_numbers(got), as_numbers(expected)
    if a is not None and b is not None:
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9, equal_nan=True)
    return all(map(same, got, expected)) if kind == "sequence" else bool(got == expected)


def unwrapped(value: Any) -> Any:
    """Return a table or a sparse matrix as an array, and a numpy scalar as Python's own."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if hasattr(value, "__array__"):
        value = np.asarray(value)
        return value if value.ndim else value.item()
    return value


def kind_of(value: Any) -> str:
    """Return the family of types that may stand in for one another."""
    if getattr(value, "ndim", None) == 0:
        value = unwrapped(value)
    kinds = {"text": str, "mapping": Mapping, "set": Set, "sequence": Collection}
    return next((name for name, kind in kinds.items() if isinstance(value, kind)), "single")


def as_numbers(value: Any) -> np.ndarray | None:
    """Return the value as an array of floats, or None if it is something else."""
    try:
        array = np.asarray(unwrapped(value))
    except Exception:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None
