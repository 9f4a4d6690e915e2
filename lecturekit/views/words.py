"""Numbers as captions write them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

DUST = 1e-13  # This share of a number is what rounding errors leave where it cancels.
_FIXED = "%.*f"  # A run's captions have thousands of numbers, and an f-string takes twice as long.


def number(value: float, digits: int = 2, signed: bool = False) -> str:
    """Return a short number with a real minus sign, never rounded away to 0, or up to 1.

    >>> number(-1.0), number(0.256), number(0.00031), number(3, signed=True), number(1e-17)
    ('−1', '0.26', '0.00031', '+3', '1e−17')
    >>> number(0.9951), number(0.99997), number(1 - 1e-12)
    ('0.995', '0.99997', '1')
    """
    value = float(value)  # numpy's own numbers are slower
    decimals = _digits_below_1(value, digits) if 0.9 < value < 1 else digits
    text = _FIXED % (decimals, value + 0.0)
    text = text.rstrip("0").rstrip(".") if digits else text
    if (value and text in ("0", "-0")) or not -1e7 < value < 1e7:
        text = f"{value:.{max(digits, 2)}g}"
    return ("+" if signed and value > 0 else "") + text.replace("-", "−")


def probability(p: float, digits: int = 2) -> str:
    """Return a probability with so many decimals, or with more if it would read as 0 or 1.

    >>> probability(0.5), probability(0.9951), probability(0.00031), probability(1 - 2e-12)
    ('0.50', '0.995', '0.00031', '1 − 2e−12')
    """
    if 0 < 1 - p < 1e-9:
        return f"1 − {number(float(f'{1 - p:.2g}'))}"
    text = _FIXED % (digits, p)
    return number(p, digits) if float(text) in (0, 1) else text


def _digits_below_1(value: float, digits: int) -> int:
    """Return the decimals that tell a value from 1. Nearer than 1e-9, it is a rounding error."""
    while digits and 1 - value >= 1e-9 and float(f"{value:.{digits}f}") == 1:
        digits += 1
    return digits


def factor(value: float, digits: int = 2) -> str:
    """Return a number to multiply by: a negative one goes in parentheses."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def vector(values: Iterable[Any], digits: int = 2) -> str:
    """Return numbers in parentheses. What is left of a sum that cancels is written as 0."""
    numbers = values.tolist() if hasattr(values, "tolist") else list(values)
    dust = DUST * max(map(abs, numbers), default=0)
    return f"({', '.join([number(v if abs(v) > dust else 0, digits) for v in numbers])})"


def without_dust(rows: np.ndarray) -> np.ndarray:
    """Return vectors, along the last axis, with 0 wherever `vector` writes it."""
    sizes = np.abs(rows)
    return np.where(sizes < DUST * sizes.max(axis=-1, keepdims=True), 0.0, rows)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return "1 mistake" or "2 mistakes"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[Any], nothing: str = "none") -> str:
    """Return "a", "a and b" or "a, b and c"."""
    *others, last = [str(item) for item in items] or [nothing]
    return f"{', '.join(others)} and {last}" if others else last


def shortened(text: str, letters: int) -> str:
    """Return a text cut down to so many letters, with a mark for the cut."""
    return text if len(text) <= letters else f"{text[: letters - 1].rstrip(' (')}…"


def subscripted(letter: str, index: int) -> str:
    """Return a name such as h₁."""
    return letter + str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
