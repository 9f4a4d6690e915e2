"""Numbers as captions write them."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


def number(value: float, digits: int = 2, signed: bool = False) -> str:
    """Return a short number with a real minus sign, never rounded away to 0, or up to 1.

    >>> number(-1.0), number(0.256), number(0.00031), number(3, signed=True), number(1e-17)
    ('−1', '0.26', '0.00031', '+3', '1e−17')
    >>> number(0.9951), number(0.99997), number(1 - 1e-12)
    ('0.995', '0.99997', '1')
    """
    text = f"{value + 0.0:.{_digits_below_1(value, digits)}f}"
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
    text = f"{p:.{digits}f}"
    return number(p, digits) if float(text) in (0, 1) else text


def _digits_below_1(value: float, digits: int) -> int:
    """Return the decimals that tell a value from 1. Nearer than 1e-9, it is a rounding error."""
    while digits and 1e-9 <= 1 - value < 1 and float(f"{value:.{digits}f}") == 1:
        digits += 1
    return digits


def printed(values: Any, digits: int = 2) -> Any:
    """Return a number, or an array of them, as a reader gets it from `number` or `vector`."""
    read = np.vectorize(lambda v: float(number(v, digits).replace("−", "-")), otypes=[float])
    return read(values)[()]


def enough_digits(formula: Callable[..., Any], *operands: Any, digits: int = 2) -> int:
    """Return the decimals that operands need, for a reader to get the result to `digits` decimals.

    >>> enough_digits(np.dot, [-38.98512, 0.23641, -0.00219], [1, 165, 80])
    5
    """
    result = vector(np.ravel(formula(*operands)), digits)
    for more in range(digits, 9):
        if vector(np.ravel(formula(*(printed(one, more) for one in operands))), digits) == result:
            break
    return more


def dot(left: Any, right: Any, digits: int = 2, *, terms: bool = False) -> str:
    """Return a dot product and its result, which the printed numbers really give.

    >>> dot([0.334, 2], [100, 1]), dot([0.5, -3], [2, 4], terms=True)
    ('(0.334, 2) · (100, 1) = 35.4', '0.5 · 2 + (−3) · 4 = −11')
    """
    more = enough_digits(np.dot, left, right, digits=digits)
    both = products(left, right, more) if terms else f"{vector(left, more)} · {vector(right, more)}"
    return f"{both} = {number(np.dot(left, right), digits)}"


def factor(value: float, digits: int = 2) -> str:
    """Return a number to multiply by: a negative one goes in parentheses."""
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def vector(values: Iterable[Any], digits: int = 2) -> str:
    """Return numbers in parentheses. What is left of a sum that cancels is written as 0."""
    numbers = values.tolist() if hasattr(values, "tolist") else list(values)
    dust = 1e-13 * max(map(abs, numbers), default=0)
    return f"({', '.join([number(v if abs(v) > dust else 0, digits) for v in numbers])})"


def products(left: Iterable[float], right: Iterable[float], digits: int = 2) -> str:
    """Return a dot product term by term, as in "1 · 2 + (−3) · 4"."""
    return " + ".join(f"{factor(a, digits)} · {factor(b, digits)}" for a, b in zip(left, right))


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
