"""Measures of one model on one test set: from its predictions, or from its scores."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lecturekit._inputs import check_class_count
from lecturekit._labels import checked_scores, encoded, position_of_positive


def confusion_matrix(y_true: Any, y_predicted: Any, *, classes: Any = None) -> pd.DataFrame:
    """Return how often each true class, in the rows, got each prediction, in the columns.

    >>> confusion_matrix(["a", "a", "b"], ["a", "b", "b"]).loc["a", "b"].item()
    1
    """
    names, true, predicted = encoded(y_true, y_predicted, classes)
    check_class_count(len(names))
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (true, predicted), 1)
    return pd.DataFrame(counts, names.rename("true"), names.rename("predicted"))


def accuracy(y_true: Any, y_predicted: Any) -> float:
    """Return the share of the predictions that are right."""
    _, true, predicted = encoded(y_true, y_predicted)
    return float(np.mean(true == predicted))


def precision(
    y_true: Any,
    y_predicted: Any,
    *,
    positive: Any = None,
    average: str | None = "binary",
    classes: Any = None,
) -> Any:
    """Return the share of the examples called positive that are positive.

    >>> precision([1, 1, 0, 0], [1, 1, 1, 1]), precision([1, 1, 0, 0], [0, 0, 0, 0])
    (0.5, nan)
    """
    matrix = confusion_matrix(y_true, y_predicted, classes=classes)
    return _score(lambda tp, fp, fn: share(tp, tp + fp), matrix, positive, average)


def recall(
    y_true: Any,
    y_predicted: Any,
    *,
    positive: Any = None,
    average: str | None = "binary",
    classes: Any = None,
) -> Any:
    """Return the share of the positive examples that are called positive."""
    matrix = confusion_matrix(y_true, y_predicted, classes=classes)
    return _score(lambda tp, fp, fn: share(tp, tp + fn), matrix, positive, average)


def f_score(
    y_true: Any,
    y_predicted: Any,
    *,
    positive: Any = None,
    average: str | None = "binary",
    classes: Any = None,
) -> Any:
    """Return 2PR / (P + R), from the counts, so that it is 0 when nothing is called positive."""
    matrix = confusion_matrix(y_true, y_predicted, classes=classes)
    return _score(lambda tp, fp, fn: share(2 * tp, 2 * tp + fp + fn), matrix, positive, average)


def report(y_true: Any, y_predicted: Any, *, classes: Any = None) -> pd.DataFrame:
    """Return precision, recall, F-score and size: a row for each class, then the two averages."""
    sizes = confusion_matrix(y_true, y_predicted, classes=classes).sum(axis=1)
    columns = {}
    for name, metric in {"precision": precision, "recall": recall, "F-score": f_score}.items():
        each = metric(y_true, y_predicted, average=None, classes=classes)
        macro = metric(y_true, y_predicted, average="macro", classes=classes)
        micro = metric(y_true, y_predicted, average="micro", classes=classes)
        columns[name] = np.r_[each, macro, micro]
    columns["examples"] = np.r_[sizes, sizes.sum(), sizes.sum()]
    return _Report(columns, index=[*sizes.index, "macro average", "micro average"])


class PrecisionRecall(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    thresholds: np.ndarray


class Roc(NamedTuple):
    false_positive_rate: np.ndarray
    recall: np.ndarray
    thresholds: np.ndarray


def precision_recall_curve(y_true: Any, scores: Any, *, positive: Any = None) -> PrecisionRecall:
    """Return precision, recall and threshold for each distinct score, the highest first.

    An example is called positive when its score is at or above the threshold.
    """
    tp, fp, thresholds = sweep(y_true, scores, positive)
    return PrecisionRecall(tp / (tp + fp), share(tp, tp[-1]), thresholds)


def average_precision(y_true: Any, scores: Any, *, positive: Any = None) -> float:
    """Return the area under the precision-recall curve, drawn as steps.

    >>> round(average_precision([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1]), 4)
    0.8333
    """
    curve = precision_recall_curve(y_true, scores, positive=positive)
    return float(np.diff(curve.recall, prepend=0) @ curve.precision)  # Σ (Rₜ − Rₜ₋₁) Pₜ


def roc_curve(y_true: Any, scores: Any, *, positive: Any = None) -> Roc:
    """Return false positive rate, recall and threshold, from (0, 0) at infinity to (1, 1)."""
    tp, fp, thresholds = sweep(y_true, scores, positive)
    tp, fp = np.r_[0, tp], np.r_[0, fp]
    return Roc(share(fp, fp[-1]), share(tp, tp[-1]), np.r_[np.inf, thresholds])


def roc_auc(y_true: Any, scores: Any, *, positive: Any = None) -> float:
    """Return the area under the ROC curve: how often a positive outscores a negative, ties half.

    >>> roc_auc([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1])
    0.875
    """
    curve = roc_curve(y_true, scores, positive=positive)
    return float(np.trapezoid(curve.recall, curve.false_positive_rate))


def sweep(y_true: Any, scores: Any, positive: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return TP and FP as the threshold comes down. Tied scores cross it together."""
    is_positive, scores = checked_scores(y_true, scores, positive)
    thresholds, level = np.unique(scores, return_inverse=True)
    tp = np.bincount(level, weights=is_positive)[::-1].cumsum()
    fp = np.bincount(level, weights=~is_positive)[::-1].cumsum()
    return tp, fp, thresholds[::-1]


def _score(
    formula: Callable[..., Any], matrix: pd.DataFrame, positive: Any, average: str | None
) -> Any:
    """Apply a formula of TP, FP and FN to one class, to each class, or to all together."""
    if average not in ("binary", "macro", "micro", None):
        raise ValueError(f'average={average!r} is unknown. Use "macro", "micro" or None.')
    if positive is not None and average != "binary":
        raise ValueError("positive= judges one class and average= all of them. Give only one.")
    counts = matrix.to_numpy()
    tp = counts.diagonal()
    fp, fn = counts.sum(axis=0) - tp, counts.sum(axis=1) - tp
    if average == "micro":
        return float(formula(tp.sum(), fp.sum(), fn.sum()))
    each = formula(tp, fp, fn)
    if average == "macro":
        return float(each.mean())
    if average is None:
        return pd.Series(each, matrix.index.rename("class"))
    c = position_of_positive(matrix.index, positive)
    return np.nan if c is None else float(each[c])


def share(part: Any, whole: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.divide(part, whole)


class _Report(pd.DataFrame):
    """A table that shows three decimals, and NaN as "undefined"."""

    def __repr__(self) -> str:
        return str(self.to_string(na_rep="undefined", float_format="{:.3f}".format))

    def _repr_html_(self) -> str:
        table = self.to_html(na_rep="undefined", float_format="{:.3f}".format, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'  # $ in a label is text
