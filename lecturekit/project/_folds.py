"""Folds that every variant in an experiment shares, and a progress bar for long runs."""

import sys
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.model_selection import KFold, StratifiedKFold, check_cv
from tqdm import tqdm

Fold = tuple[np.ndarray, np.ndarray]  # the rows to train on, and the rows to score

QUIET_SECONDS = 3.0


def make_folds(X: Any, y: Any, cv: Any, *, stratify: bool = True) -> list[Fold]:
    """Return the folds as a list, so that every variant is scored on the very same ones.

    `cv` is a scikit-learn splitter, a list of (train, test) rows, or a number of folds. Given a
    number, the rows are shuffled with a fixed seed, since a table is often sorted by its label.
    """
    rows = X.shape[0] if sparse.issparse(X) else len(X)
    if rows != len(y):
        raise ValueError(f"X has {rows} rows but y has {len(y)}. Give one label per row.")
    if pd.isna(np.asarray(y, dtype=object)).any():
        raise ValueError("y holds missing labels (NaN). Drop those rows first, with dropna().")
    if isinstance(cv, Integral):
        cv = (StratifiedKFold if stratify else KFold)(cv, shuffle=True, random_state=0)
    folds = list(check_cv(cv, y, classifier=stratify).split(X, y))
    if len(folds) < 2:
        raise ValueError("A spread needs at least two folds. Use cv=5, for example.")
    return folds


def take_rows(data: Any, rows: np.ndarray) -> Any:
    """Return some rows, by position, of a table, a matrix or a list."""
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    return data.iloc[rows] if hasattr(data, "iloc") else data[rows]


def progress(jobs: Iterable[Any] | None, description: str, total: int | None = None) -> Any:
    """Return a tqdm bar over the jobs, which shows only once the run has proved to be long."""
    # A notebook paints stderr red, like a warning.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(jobs, description, total, leave=False, file=stream, unit="fit", delay=QUIET_SECONDS)
