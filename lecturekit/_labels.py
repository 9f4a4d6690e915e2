"""Checks on the labels and scores that a metric is given, kept apart from the formulas."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lecturekit._inputs import as_column, as_numbers, check_one_kind


class UnnamedPositiveError(ValueError):
    """A metric of one class was not told which."""


def encoded(
    y_true: Any, y_predicted: Any, classes: Any = None
) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """Return the classes, and each true and each predicted label as its position among them."""
    codes, seen = _factorized(y_true, y_predicted)
    names = _sorted_classes(seen)
    if classes is not None:
        names = _column(classes, "classes").tolist()
        if len(set(names)) < len(names):
            raise ValueError("classes names a class twice. List each one once.")
    position = {name: c for c, name in enumerate(names)}
    unlisted = [label for label in seen if label not in position]
    if unlisted:
        raise ValueError(f"The label {unlisted[0]!r} is not in classes. Add it there.")
    codes = np.array([position[label] for label in seen])[codes]
    true, predicted = np.split(codes, 2)
    return pd.Index(names), true, predicted


def position_of_positive(classes: pd.Index, positive: Any) -> int | None:
    """Return where the positive class is among the classes, or None if only negatives occur."""
    names = classes.tolist()
    if positive is None:
        if not (set(names) <= {0, 1} or set(names) <= {-1, 1}):
            raise UnnamedPositiveError(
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
    column = as_numbers(column, "Use predict_proba(X)[:, 1], not predict(X).", "scores")
    c = position_of_positive(classes, positive)
    if c is None:
        return np.zeros(len(codes), dtype=bool), column
    return codes == c, column


def checked_probabilities(y_true: Any, p: Any, positive: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return whether each example is positive, and the probability that was given for that."""
    is_positive, p = checked_scores(y_true, p, positive)
    outside = p[(p < 0) | (p > 1)]
    if len(outside):
        raise ValueError(
            f"Probabilities lie from 0 to 1, but one is {outside[0]}. Use predict_proba(X)[:, 1], "
            "not scores or percentages."
        )
    return is_positive, p


def aligned(**given: Any) -> list[Any]:
    """Return columns of one length. Text is coded, which makes it quick to read again and again."""
    columns = [_column(values, name) for name, values in given.items()]
    for name, column in zip(given, columns):
        _need_same_length(columns[0], column, name, next(iter(given)))
    texts = [column for column in columns if isinstance(column[0], str)]
    names = pd.CategoricalDtype(pd.unique(np.concatenate([[], *texts], dtype=object)))
    return [pd.Categorical(c, dtype=names) if isinstance(c[0], str) else c for c in columns]


def _factorized(y_true: Any, y_predicted: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return a code for each label of both, end to end, and the label that each code stands for."""
    if _coded_alike(y_true, y_predicted):
        codes, used = pd.factorize(np.concatenate([y_true.codes, y_predicted.codes]))
        return codes, np.asarray(y_true.categories, dtype=object)[used]
    true = _column(y_true, "y_true")
    predicted = _column(y_predicted, "y_predicted")
    _need_same_length(true, predicted, "y_predicted")
    whole = true.dtype == predicted.dtype and true.dtype.kind in "biu"  # these compare as they are
    codes, seen = pd.factorize(np.concatenate([true, predicted], dtype=None if whole else object))
    return codes, seen.astype(object)


def _coded_alike(one: Any, other: Any) -> bool:
    """Tell whether two columns came from `aligned`, or are as sound as those."""
    return (
        isinstance(one, pd.Categorical)
        and isinstance(other, pd.Categorical)
        and one.dtype is other.dtype
        and len(one) == len(other) > 0
        and min(one.codes.min(), other.codes.min()) >= 0  # −1 is a gap
    )


def _column(values: Any, name: str) -> np.ndarray:
    column = as_column(values, name)
    if not len(column):
        raise ValueError(f"{name} is empty. Give at least one value.")
    return column


def _need_same_length(
    true: np.ndarray, other: np.ndarray, name: str, first: str = "y_true"
) -> None:
    if len(true) != len(other):
        raise ValueError(
            f"{first} has {len(true)} values but {name} has {len(other)}. Give one per example."
        )


def _sorted_classes(labels: np.ndarray) -> list[Any]:
    check_one_kind(labels.tolist())
    fractions = [label for label in labels if isinstance(label, Real) and float(label) % 1]
    if fractions:
        raise ValueError(
            f"{fractions[0]} looks like a score or another number, not a label. Use predict(X), "
            "or compare the scores with a threshold first."
        )
    return sorted(labels)
