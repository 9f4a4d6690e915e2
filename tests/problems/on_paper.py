"""Read a problem as a student does: its given numbers, its table, and its printed arithmetic."""

import math
import re
from fractions import Fraction

import numpy as np

_NUMBER = r"-?\d+(?:\.\d+)?"
_FUNCTIONS = {"ln": math.log, "sqrt": math.sqrt, "tanh": math.tanh, "e": math.e}
_ARITHMETIC = re.compile(
    r"(?<![\w₀₁₂.])((?:[-+*/() ]|[\d.]*\d|ln|sqrt|tanh|e(?=\*\*))+) = (" + _NUMBER + ")"
)


class Statement:
    """Numbers are exact fractions, in arrays of objects."""

    def __init__(self, problem):
        self.questions = [answer.question for answer in problem.answers]
        self.text = " ".join([problem.statement, *self.questions]).replace("−", "-")
        lines = re.findall(r"(?m)^\| (.*) \|$", self.text)
        self.header, _, *self.rows = [line.split(" | ") for line in lines] or [[], []]
        self.names = [row[0] for row in self.rows]
        self.quoted = re.findall('"(.*?)"', self.text)

    def number(self, pattern):
        """Return the number that stands where the pattern has a #."""
        return Fraction(re.search(pattern.replace("#", f"({_NUMBER})"), self.text)[1])

    def vector(self, name):
        return _exact(re.search(rf"\b{name} = \((.*?)\)", self.text)[1].split(", "))

    @property
    def table(self):
        """The cells that hold numbers, but for the first column."""
        return np.array([_exact(c for c in r[1:] if re.fullmatch(_NUMBER, c)) for r in self.rows])


def _exact(texts):
    return np.array([Fraction(text) for text in texts], dtype=object)


def calculations(step):
    """Yield each "arithmetic = result" of a step: what a calculator makes of it, and the result."""
    python = re.sub(r"<sup>(.*?)</sup>", r"**(\1)", step)
    for sign, operator in {"−": "-", "·": "*", "√": "sqrt"}.items():
        python = python.replace(sign, operator)
    for arithmetic, result in _ARITHMETIC.findall(python):
        if re.search(r"\d", arithmetic):
            yield eval(arithmetic.strip(), dict(_FUNCTIONS)), result


def numbers_in(step):
    return [float(number) for number in re.findall(_NUMBER, step.replace("−", "-"))]
