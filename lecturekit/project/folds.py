"""Folds that every variant in an experiment shares."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from lecturekit import _inputs
from lecturekit._progress import progress

Fold = tuple[np.ndarray, np.ndarray]  # the rows to train on, and the rows to score


def examples(X: Any, y: Any, *, classes: bool = True) -> tuple[Any, np.ndarray]:
    """Return X in a container that has rows, and y as a column that any estimator takes."""
    X = _inputs.as_rows(X)
    rows = X.shape[0] if sparse.issparse(X) else len(X)
    if not classes:
        several = _inputs.as_cells(y).shape[1:] > (1,)
        return X, _inputs.as_cells(y) if several else _inputs.as_targets(y, rows)
    # With fewer than two examples to a class, no fold could both train and test on it.
    most = min(_inputs.MOST_CLASSES, max(rows // 2, 20))
    return X, _inputs.for_scikit_learn(_inputs.as_labels(y, rows, most))


def make_folds(X: Any, y: Any, cv: Any, *, stratify: bool = True) -> list[Fold]:
    """Return the folds as a list, so that every variant is scored on the very same ones.

    `cv` is a scikit-learn splitter, a list of (train, test) rows, or a number of folds. Given a
    number, the rows are shuffled with a fixed seed, since a table is often sorted by its label.
    """
    if isinstance(cv, Integral):
        splitter = StratifiedKFold if stratify else KFold
        cv = splitter(cv, shuffle=True, random_state=0)
    folds = list(check_cv(cv, y, classifier=stratify).split(X, y))
    if len(folds) < 2:
        raise ValueError("A spread needs at least two folds. Use cv=5, for example.")
    return folds


def folds_of(X: Any, y: Any, cv: Any) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Yield `split_rows` of each fold, with a progress bar."""
    for fold in progress(make_folds(X, y, cv), "Comparing", unit="fold"):
        yield split_rows(X, y, fold)


def take_rows(data: Any, rows: np.ndarray) -> Any:
    """Return some rows, by position, of a table, a matrix or a list."""
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    return data.iloc[rows] if hasattr(data, "iloc") else data[rows]


def split_rows(X: Any, y: Any, fold: Fold) -> tuple[Any, Any, Any, Any]:
    """Return X and y to train on, then X and y to score."""
    train, held_out = fold
    return take_rows(X, train), y[train], take_rows(X, held_out), y[held_out]
