"""Read a problem as a student does: its given numbers, its table, and its printed arithmetic."""

import ast
import math
import operator
import re
from fractions import Fraction

import numpy as np

_NUMBER = r"-?\d+(?:\.\d+)?"
_FUNCTIONS = {"ln": math.log, "sqrt": math.sqrt, "tanh": math.tanh, "e": math.e}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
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


def _arithmetic_in(step):
    """Yield each "arithmetic = result" of a step, as Python and as digits."""
    python = re.sub(r"<sup>(.*?)</sup>", r"**(\1)", step)
    for sign, name in {"−": "-", "·": "*", "√": "sqrt"}.items():
        python = python.replace(sign, name)
    for arithmetic, result in _ARITHMETIC.findall(python):
        if re.search(r"\d", arithmetic):
            yield arithmetic.strip(), result


def calculations(step):
    """Yield what a calculator makes of each piece of arithmetic, and the printed result."""
    for arithmetic, result in _arithmetic_in(step):
        yield eval(arithmetic, dict(_FUNCTIONS)), result


def redone(steps, keep):
    """Return a student's own result for each printed one.

    This student follows the solution, but rounds by `keep` after every single operation, and goes
    on from their own results wherever the solution goes on from one that it has rounded.
    """
    own, instead = {}, {}

    def value(node):
        match node:
            case ast.Constant(number):
                return instead.get(number, keep(number))
            case ast.Name(name):
                return _FUNCTIONS[name]
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, sign, right):
                return keep(_OPERATORS[type(sign)](value(left), value(right)))
            case ast.Call(function, [argument]):
                return keep(value(function)(value(argument)))

    for arithmetic, digits in _arithmetic_in(" ".join(steps)):
        printed = float(digits)
        own[printed] = value(ast.parse(arithmetic, mode="eval").body)
        if len(digits.partition(".")[2]) >= 3:  # A shorter one may be a given number as well.
            instead[abs(printed)] = math.copysign(1, printed) * own[printed]
    return own


def numbers_in(step):
    return [float(number) for number in re.findall(_NUMBER, step.replace("−", "-"))]


def slope(f, w, h=1e-6):
    w = np.array(w, float)
    return np.array([(f(w + h * e) - f(w - h * e)) / (2 * h) for e in np.eye(len(w))])


def log_loss(z, y):
    return np.logaddexp(0, -z if y else z)


def with_ones(X):
    return np.array([[1, *x] for x in X])
