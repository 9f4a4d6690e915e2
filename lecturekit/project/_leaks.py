"""Notice a column that gives the label away."""

import numpy as np
import pandas as pd

_SHARE = 0.05  # of the mistakes that the majority baseline makes
_SAMPLE = 2000


def gives_away(column: pd.Series, kind: str, y: pd.Series) -> bool:
    """Return whether a simple rule on this one column gets nearly every label right."""
    allowed = _SHARE * (len(y) - y.value_counts().max())
    if _lookup_mistakes(column, y, ordered=kind == "number") <= allowed:
        return True
    return kind in ("words", "characters") and _names_its_label(column, y)


def _lookup_mistakes(column: pd.Series, y: pd.Series, ordered: bool) -> int:
    """Count the mistakes of answering each value with its most common label."""
    values = pd.factorize(column, sort=ordered)[0] + 1  # A gap is a value too, number 0.
    labels, classes = pd.factorize(y)
    counts = np.zeros((values.max() + 1, len(classes)), dtype=int)
    np.add.at(counts, (values, labels), 1)
    counts = counts[counts.any(axis=1)]
    mistakes = len(y) - counts.max(axis=1).sum()
    if ordered and len(counts) > 2 * len(classes):
        # Along a number, K classes need K − 1 changes of answer. Any more are memorized.
        return mistakes + np.count_nonzero(np.diff(counts.argmax(axis=1))) - (len(classes) - 1)
    return mistakes + np.sum(counts.sum(axis=1) == 1)  # A value seen once tells nothing.


def _names_its_label(column: pd.Series, y: pd.Series) -> bool:
    """Return whether the longest label that a text contains is nearly always its own."""
    names = sorted({str(name).casefold() for name in y.unique()}, key=len, reverse=True)
    step = len(y) // _SAMPLE + 1
    rows = zip(column.iloc[::step].map(str), y.iloc[::step].map(str))
    found = [
        next((name for name in names if name in text.casefold()), None) == label.casefold()
        for text, label in rows
    ]
    return bool(np.mean(~np.array(found)) <= _SHARE * (1 - y.value_counts(normalize=True).max()))
