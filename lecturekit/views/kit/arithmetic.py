"""Calculations that hold as they are printed: whoever redoes one gets the printed result."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from lecturekit.views.words import DUST, without_dust

_MOST_DIGITS = 17  # A float has no more.


def calculation(
    template: str, formula: Callable[..., Any], *operands: Any, digits: int | Sequence[int] = 2
) -> str:
    """Return a template filled with some numbers or vectors, and then with their formula's result.

    All get `digits` decimals, or each gets its own from a list. An operand gets more if the result
    depends on them. `{:()}` puts a negative number in parentheses, `{:+}` gives a positive one its
    sign, and `{0[1]}` is one entry of a vector. In the formula a vector is a row, so sum it with
    `axis=-1`.

    >>> calculation("{} · {:()} = {}", np.multiply, 0.00055263, -1808.0419, digits=3)
    '0.0005526 · (−1808.042) = −0.999'
    >>> calculation("{} + {} = {}", np.add, [1 / 3, 5], [1 / 3, -1])
    '(0.333, 5) + (0.333, −1) = (0.67, 4)'
    """
    return calculations(template, formula, *([one] for one in operands), digits=digits)[0]


def calculations(
    template: str, formula: Callable[..., Any], *operands: Any, digits: int | Sequence[int] = 2
) -> list[str]:
    """Return a `calculation` for each frame, far quicker than one by one.

    An operand has a number or a vector for each frame, or is one number for them all.
    """
    arrays = [np.asarray(one, dtype=float) for one in operands]
    frames = max(len(one) for one in arrays if one.ndim)
    if not frames:
        return []
    rows = [one.reshape(frames, -1) if one.ndim else np.full((frames, 1), one) for one in arrays]
    with np.errstate(all="ignore"):  # A diverging run is printed too.
        printed, result = _printed(formula, list(map(without_dust, rows)), digits)
    texts = [_written(values, one.ndim == 2) for values, one in zip(printed, arrays)]
    texts.append(_written(result, result.shape[1] > 1))
    if re.search(r"\{\d*[:[]", template):  # Plain strings, which are far quicker, will not do.
        texts = [list(map(_Printed, column)) for column in texts]
    return list(map(template.format, *texts))


def vectors(rows: np.ndarray, digits: int = 2) -> list[str]:
    """Return each row as a calculation would print it, far quicker than `vector` one by one."""
    with np.errstate(all="ignore"):
        rounded, _ = _rounded(without_dust(rows), np.array(digits))
    return _written(rounded, are_vectors=True)


def dot(left: Any, right: Any, digits: int = 2, *, terms: bool = False) -> str:
    """Return a dot product and its result, which the printed numbers really give.

    >>> dot([0.334, 2], [100, 1]), dot([0.5, -3], [2, 4], terms=True)
    ('(0.334, 2) · (100, 1) = 35.4', '0.5 · 2 + (−3) · 4 = −11')
    """
    both = products(0, 1, len(left)) if terms else "{0} · {1}"
    return calculation(both + " = {2}", np.vecdot, left, right, digits=digits)


def products(left: int, right: int, length: int) -> str:
    """Return the template of a dot product, term by term, of the operands with these numbers.

    >>> products(0, 1, 2)
    '{0[0]:()} · {1[0]:()} + {0[1]:()} · {1[1]:()}'
    """
    return " + ".join(f"{{{left}[{j}]:()}} · {{{right}[{j}]:()}}" for j in range(length))


def step_against(w: Any, eta: Any, slope: Any) -> Any:
    """The formula of "w − η · slope"."""
    return w - eta * slope


def _printed(
    formula: Callable[..., Any], exact: list[np.ndarray], digits: int | Sequence[int]
) -> tuple[list[np.ndarray], np.ndarray]:
    """Return the operands and the result as they are to be printed, with a row for each frame."""
    frames = len(exact[0])

    def apply(operands: list[np.ndarray]) -> np.ndarray:
        return np.asarray(formula(*operands), dtype=float).reshape(frames, -1)

    *least, result_digits = np.full(len(exact) + 1, digits)
    true = apply(exact)
    # A result that rounding errors in the operands could undo is what is left of a 0.
    shaken = [one * (1 + DUST * np.arange(i, i + one.shape[1])) for i, one in enumerate(exact)]
    is_dust = abs(true) < abs(apply(shaken) - true)
    result, unit = _rounded(np.where(is_dust, 0, true), np.full(true.shape, result_digits))

    # The operands stand side by side, to be rounded all at once.
    widths = [one.shape[1] for one in exact]
    columns = list(pairwise(accumulate(widths, initial=0)))
    entries = np.concatenate(exact, axis=1)
    decimals = np.full((frames, len(exact)), least)
    for _ in range(_MOST_DIGITS * len(exact)):
        rounded, _ = _rounded(entries, decimals.repeat(widths, axis=1))
        printed = [rounded[:, start:end] for start, end in columns]
        holds = np.abs(apply(printed) - result) <= unit * (0.5 + 1e-6)
        is_off = ~holds & np.isfinite(result)
        if not is_off.any():
            break
        # The operands whose rounding does the most harm get one more digit.
        results = [apply([*exact[:i], one, *exact[i + 1 :]]) for i, one in enumerate(printed)]
        errors = np.fmin(np.abs(results - true) / unit, np.inf)  # NaN counts as infinite.
        harms = np.where(is_off, errors, 0).max(axis=2)
        is_harmful = (harms >= harms.max(axis=0) / 3) & (harms > 0)
        if not is_harmful.any():
            break
        decimals += is_harmful.T
    return printed, result


def _rounded(values: np.ndarray, decimals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return many values as `number` rounds one, and the unit of each one's last digit."""
    scale = 10.0**decimals
    rounded = np.rint(values * scale) / scale
    is_extreme = ((rounded == 0) & (values != 0)) | (abs(values) >= 1e7)
    is_below_1 = (rounded == 1) & (1 - values >= 1e-9)
    if (is_extreme | is_below_1).any():
        significant = np.maximum(decimals, 2) - 1 - np.floor(np.log10(abs(values)))
        places = np.where(is_extreme, significant.clip(-300, 300), decimals)
        scale = 10.0 ** np.where(is_below_1, 1 + np.floor(-np.log10(2 - 2 * values)), places)
        rounded = np.rint(values * scale) / scale
    return rounded + 0.0, 1 / scale


class _Printed(str):
    """A number or a vector, as a template takes it."""

    def __format__(self, spec: str) -> str:
        if self.startswith("−"):
            return f"({self!s})" if spec == "()" else str(self)
        return f"+{self!s}" if spec == "+" else str(self)

    def __getitem__(self, entry: Any) -> "_Printed":
        return _Printed(self.strip("()").split(", ")[entry])


def _written(rows: np.ndarray, are_vectors: bool) -> list[str]:
    entries = rows.ravel().tolist()
    entry = "%.15g"
    if not (abs(rows) < 1e7).all():
        entries = [entry % v if abs(v) < 1e7 else _huge(v) for v in entries]
        entry = "%s"
    row = ", ".join([entry] * rows.shape[1])
    form = "\n".join([f"({row})" if are_vectors else row] * len(rows))
    return (form % tuple(entries)).replace("-", "−").splitlines()


def _huge(value: float) -> str:
    text = np.format_float_scientific(float(f"{value:.15g}"), trim="-")
    return text.replace("inf", "∞").replace("nan", "undefined")
