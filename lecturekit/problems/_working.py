"""Arithmetic that writes itself down, so that a worked solution follows from its own digits."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce
from typing import SupportsFloat

_SUM, _QUOTIENT, _PRODUCT, _ATOM = range(4)  # how tightly an expression holds together


def digits(number: SupportsFloat, places: int = 4) -> str:
    """Return a number as a person rounds and writes it.

    >>> digits(-0.125, 2), digits(3.0), digits(-0.001, 2)
    ('−0.13', '3', '0')
    """
    exact = Decimal(f"{float(number):.9f}")  # The last bits differ from machine to machine.
    rounded = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP).normalize()
    if rounded.is_zero():  # It may have kept a minus sign.
        return "0"
    return f"{rounded:f}".replace("-", "−")


def vector(numbers: Iterable[SupportsFloat]) -> str:
    return f"({', '.join(map(digits, numbers))})"


def table(
    header: Sequence[str | SupportsFloat], rows: Iterable[Sequence[str | SupportsFloat]]
) -> str:
    """Return a Markdown table, with a blank line on each side."""
    lines = [header, ["---"] * len(header), *rows]
    cells = [[c if isinstance(c, str) else digits(c) for c in line] for line in lines]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in cells) + "\n\n"


@dataclass(frozen=True)
class Term:
    """A value, and the text of the arithmetic that gives it."""

    value: float
    text: str
    binding: int = _ATOM
    working: str = ""
    __array_ufunc__ = None  # so that numpy's numbers leave the operators to us

    def __str__(self) -> str:
        return self.working or self.text

    def __float__(self) -> float:
        return self.value

    def __add__(self, other: SupportsFloat) -> "Term":
        other = given(other)
        return Term(self.value + other.value, f"{self.text} + {other.within(_SUM)}", _SUM)

    def __sub__(self, other: SupportsFloat) -> "Term":
        other = given(other)
        return Term(self.value - other.value, f"{self.text} − {other.within(_QUOTIENT)}", _SUM)

    def __mul__(self, other: SupportsFloat) -> "Term":
        other = given(other)
        text = f"{self.within(_PRODUCT, is_first=True)} · {other.within(_PRODUCT)}"
        return Term(self.value * other.value, text, _PRODUCT)

    def __truediv__(self, other: SupportsFloat) -> "Term":
        other = given(other)
        text = f"{self.within(_PRODUCT, is_first=True)} / {other.within(_ATOM)}"
        return Term(self.value / other.value, text, _QUOTIENT)

    def __pow__(self, power: SupportsFloat) -> "Term":
        text = f"{self.within(_ATOM)}<sup>{digits(power)}</sup>"
        return Term(self.value ** float(power), text, _PRODUCT)

    def __neg__(self) -> "Term":
        return Term(-self.value, f"−{self.within(_PRODUCT)}", _PRODUCT)

    def __radd__(self, other: SupportsFloat) -> "Term":
        return given(other) + self

    def __rsub__(self, other: SupportsFloat) -> "Term":
        return given(other) - self

    def __rmul__(self, other: SupportsFloat) -> "Term":
        return given(other) * self

    def __rtruediv__(self, other: SupportsFloat) -> "Term":
        return given(other) / self

    def within(self, binding: int, is_first: bool = False) -> str:
        """Return the text as a part of a larger expression, in parentheses if it needs them."""
        is_safe = self.binding >= binding and (is_first or not self.text.startswith("−"))
        return self.text if is_safe else f"({self.text})"


def given(number: SupportsFloat, places: int = 4) -> Term:
    """Return a number to calculate with. Its value is just what its digits say."""
    if isinstance(number, Term):
        return number
    text = digits(number, places)
    return Term(float(text.replace("−", "-")), text)


def worked(term: SupportsFloat, places: int = 3) -> Term:
    """Return a rounded result, which prints with its arithmetic. Later steps use its digits.

    >>> p = worked(1 / (1 + exp(-given(0.5))))
    >>> print(p, "and", worked(p - 1))
    1 / (1 + e<sup>−0.5</sup>) = 0.622 and 0.622 − 1 = −0.378
    """
    term = given(term)
    result = given(term.value, places)
    working = f"{term.text} = {result.text}" if term.text != result.text else ""
    return Term(result.value, result.text, working=working)


def total(numbers: Iterable[SupportsFloat]) -> Term:
    return reduce(Term.__add__, map(given, numbers))


def dot(a: Iterable[SupportsFloat], b: Iterable[SupportsFloat]) -> Term:
    return total(given(one) * other for one, other in zip(a, b, strict=True))


def exp(number: SupportsFloat) -> Term:
    return Term(math.exp(given(number).value), f"e<sup>{given(number).text}</sup>")


def log(number: SupportsFloat) -> Term:
    return Term(math.log(given(number).value), f"ln({given(number).text})")


def sqrt(number: SupportsFloat) -> Term:
    return Term(math.sqrt(given(number).value), f"√({given(number).text})")


def tanh(number: SupportsFloat) -> Term:
    return Term(math.tanh(given(number).value), f"tanh({given(number).text})")
