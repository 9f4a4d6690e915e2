"""Find the arithmetic in a text, and redo it from the printed digits, as with a calculator."""

import ast
import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np

N = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
V = rf"\({N}(?:, {N})*\)"
FUNCTIONS = {
    "log": np.log,
    "exp": np.exp,
    "tanh": np.tanh,
    "sqrt": np.sqrt,
    "sum": np.sum,
    "sigmoid": lambda z: (1 + np.tanh(z / 2)) / 2 if z > 0 else np.exp(z) / (1 + np.exp(z)),
    "softmax": lambda z: np.exp(z - z.max()) / np.exp(z - z.max()).sum(),
}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: np.dot,  # of two vectors, the dot product
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
SIGNS = str.maketrans(
    {"−": "-", "·": "*", "×": "*", "≈": "=", "[": "(", "]": ")", "²": "**2", "³": "**3"}
    | {"√": "sqrt", "σ": "sigmoid"}
)
# Arithmetic that the captions put in words.
PHRASES = {
    rf"({N}), so P\([^()]*\) = (?:sigmoid\(z\) = )?({N})(?! -|[\d.]*\d)": r"sigmoid(\1) = \2",
    rf"moves by ({N}), which is ({N}) times the ({N})": r"\2 * \3 = \1",
    rf"adding ({N}) to .* by ({N})\. That is ({N}) for each unit": r"\2 / \1 = \3",
    rf"p - y = ({N}) and x = ({N}): it is ({N})": r"\1 * \2 = \3",
    rf"({V}), with the sum ({N})": r"sum(\1) = \2",
    rf"Softmax turns the scores ({V}) into p = ({V})": r"softmax(\1) = \2",
    rf"product of (\d+) factors? of ({N}) is ({N})": r"\2 ** \1 = \3",
    rf"(\d+) of (\d+) (?:right|are on the diagonal)[,:] accuracy ({N})": r"\1 / \2 = \3",
    rf"(\d+ \+ \d+) of (\d+) right: ({N})": r"(\1) / \2 = \3",
}
TOKEN = rf"(?<![\w.]){N}|\b(?:{'|'.join(FUNCTIONS)})\b|[-+*/(),= ]"
RUN = re.compile(rf"(?:{TOKEN})+")


class Calculation(NamedTuple):
    text: str
    redone: np.ndarray
    holds: bool


@lru_cache(maxsize=50_000)  # Most texts come again at the next setting.
def calculations(text):
    """Return each "arithmetic = result" of a text. In a chain, every part must give the last."""
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.translate(SIGNS))
    text = re.sub(rf"\b(log|sqrt) ?({N})", r"\1(\2)", text)
    runs = RUN.findall(text)
    for phrase, equation in PHRASES.items():
        runs += [found.expand(equation) for found in re.finditer(phrase, text)]
    found = []
    for run in runs:
        for clause in _clauses(run):
            *parts, last = clause.split("=")
            if not parts or not (result := _beginning(last)):
                continue
            for part in filter(None, [_ending(parts[0]), *parts[1:]]):
                if _is_arithmetic(part):
                    redone = _value(_parsed(part))
                    found.append(Calculation(f"{part}={result}", redone, _agree(redone, result)))
    return found


def _clauses(run):
    """Split at the commas that stand outside parentheses."""
    clauses, depth = [""], 0
    for letter in run:
        depth = max(0, depth + (letter == "(") - (letter == ")"))
        if letter == "," and not depth:
            clauses.append("")
        else:
            clauses[-1] += letter
    return clauses


def _ending(part):
    """Return the expression that a part ends in, unless it continues a formula in letters."""
    if re.match(r"\)* *[-+*/] ", part):
        return ""
    return next((part[i:] for i in range(len(part)) if _parsed(part[i:])), "")


def _beginning(part):
    if re.search(r"[-+*/] *\(*$", part):  # It goes on in letters.
        return ""
    return next((part[:i] for i in range(len(part), 0, -1) if _parsed(part[:i])), "")


@lru_cache(maxsize=256)
def _parsed(text):
    if not re.search(r"\d", text) or re.search(r"[\d)] *\(", text):
        return None
    try:
        return ast.parse(text.strip(), mode="eval").body
    except SyntaxError:
        return None


def _is_arithmetic(text):
    tree = _parsed(text)
    return tree and any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(tree))


def _value(node):
    match node:
        case ast.Constant(value):
            return np.float64(value)
        case ast.Tuple(entries):
            return np.array([_value(entry) for entry in entries])
        case ast.UnaryOp(sign, operand):
            return -_value(operand) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name(name), [argument]):
            return FUNCTIONS[name](_value(argument))
    raise AssertionError(f"cannot redo {ast.unparse(node)}")


def _agree(redone, result):
    """Tell whether a value rounds to the printed result. There, "3" stands for 3.00."""
    printed = _value(_parsed(result))
    if _is_arithmetic(result):  # such as a fraction
        return bool(np.allclose(redone, printed, rtol=1e-9, atol=0))
    units = []
    for digits in re.findall(N, result):
        unit = 10.0 ** Decimal(digits).as_tuple().exponent
        units.append(unit if "e" in digits else min(unit, 0.01))
    allowed = 0.5001 * np.array(units) + 1e-12 * np.abs(printed)
    return np.shape(redone) == np.shape(printed) and bool(np.all(abs(redone - printed) <= allowed))
