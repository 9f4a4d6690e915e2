"""Numbers as captions write them."""

from collections.abc import Iterable
from typing import Any


def number(value: float, digits: int = 2, signed: bool = False) -> str:
    """Return a short number with a real minus sign, never rounded away to 0.

    >>> number(-1.0), number(0.256), number(0.00031), number(3, signed=True), number(1e-17)
    ('−1', '0.26', '0.00031', '+3', '1e−17')
    """
    text = f"{value + 0.0:.{digits}f}"
    text = text.rstrip("0").rstrip(".") if digits else text
    if (value and text in ("0", "-0")) or not -1e7 < value < 1e7:
        text = f"{value:.{max(digits, 2)}g}"
    return ("+" if signed and value > 0 else "") + text.replace("-", "−")


def factor(value: float, digits: int = 2) -> str:
    """Return a number to multiply by: a negative one goes in parentheses."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def vector(values: Iterable[Any], digits: int = 2) -> str:
    """Return numbers in parentheses. What is left of a sum that cancels is written as 0."""
    numbers = values.tolist() if hasattr(values, "tolist") else list(values)
    dust = 1e-13 * max(map(abs, numbers), default=0)
    return f"({', '.join([number(v if abs(v) > dust else 0, digits) for v in numbers])})"


def products(left: Iterable[float], right: Iterable[float]) -> str:
    """Return a dot product term by term, as in "1 · 2 + (−3) · 4"."""
    return " + ".join(f"{factor(a)} · {factor(b)}" for a, b in zip(left, right))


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
