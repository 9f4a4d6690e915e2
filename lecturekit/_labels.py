"""Checks on the labels and scores that a metric is given, kept apart from the formulas."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


def encoded(
    y_true: Any, y_predicted: Any, classes: Any = None
) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """Return the classes, and each true and each predicted label as its position among them."""
    true, predicted = _column(y_true, "y_true"), _column(y_predicted, "y_predicted")
    _need_same_length(true, predicted, "y_predicted")
    codes, seen = pd.factorize(np.concatenate([true, predicted]))
    names = _sorted_classes(seen)
    if classes is not None:
        names = list(_column(classes, "classes"))
        if len(set(names)) < len(names):
            raise ValueError("classes names a class twice. List each one once.")
    position = {name: c for c, name in enumerate(names)}
    if unlisted := [label for label in seen if label not in position]:
        raise ValueError(f"The label {unlisted[0]!r} is not in classes. Add it there.")
    codes = np.array([position[label] for label in seen])[codes]
    return pd.Index(names), codes[: len(true)], codes[len(true) :]


def position_of_positive(classes: pd.Index, positive: Any) -> int | None:
    """Return where the positive class is among the classes, or None if only negatives occur."""
    names = classes.tolist()
    if positive is None:
        if not (set(names) <= {0, 1} or set(names) <= {-1, 1}):
            raise ValueError(
                f"Which class is the positive one? Name it, as in positive={names[-1]!r}. "
                'Precision, recall and F-score also take average="macro", "micro" or None.'
            )
        positive = 1
    if positive in names:
        return int(names.index(positive))
    if len(names) == 1 and isinstance(positive, str) == isinstance(names[0], str):
        return None
    shown = ", ".join(map(repr, names[:8])) + (", …" if len(names) > 8 else "")
    raise ValueError(f"positive={positive!r} is not among the labels. Choose from: {shown}.")


def checked_scores(y_true: Any, scores: Any, positive: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return whether each example is positive, and its score."""
    classes, codes, _ = encoded(y_true, y_true)
    column = _column(scores, "scores")
    _need_same_length(codes, column, "scores")
    if pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer"):
        raise ValueError("scores must be numbers. Use predict_proba(X)[:, 1], not predict(X).")
    c = position_of_positive(classes, positive)
    return codes == (-1 if c is None else c), column.astype(float)


def _column(values: Any, name: str) -> np.ndarray:
    # As objects, since numpy would turn a list of numbers and text into all text.
    column = np.asarray(values, dtype=object)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(
            f"{name} must be a list or one column, but has shape {column.shape}. "
            "From a table, choose a column, such as [:, 1]."
        )
    if not len(column):
        raise ValueError(f"{name} is empty. Give at least one value.")
    if pd.isna(column).any():
        raise ValueError(f"{name} holds missing values (NaN). Drop those rows first.")
    return column


def _need_same_length(true: np.ndarray, other: np.ndarray, name: str) -> None:
    if len(true) != len(other):
        raise ValueError(
            f"y_true has {len(true)} values but {name} has {len(other)}. Give one per example."
        )


def _sorted_classes(labels: np.ndarray) -> list[Any]:
    numbers = [label for label in labels if isinstance(label, Real | np.bool_)]
    if 0 < len(numbers) < len(labels):
        text = next(label for label in labels if label not in numbers)
        raise ValueError(
            f"The labels mix text ({text!r}) and numbers ({numbers[0]}), which never match. "
            "Convert one kind to the other."
        )
    if fractions := [label for label in numbers if float(label) % 1]:
        raise ValueError(
            f"{fractions[0]} looks like a score, not a label. Use predict(X), or compare the "
            "scores with a threshold first."
        )
    return sorted(labels)
