"""Look into a fitted model: its worst errors, and the features that it relies on."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from lecturekit._inputs import as_column, as_rows, check_one_kind, one_per_row
from lecturekit.project._scoring import class_scores


def worst_errors(model: Any, X: Any, y: Any, count: int = 5) -> pd.DataFrame:
    """Return the misclassified rows in which the true class trails the furthest."""
    X = as_rows(X)
    predicted, scores = model.predict(X), class_scores(model, X)
    y = one_per_row(as_column(y, "y"), len(predicted))
    check_one_kind([*y[:1].tolist(), *predicted[:1].tolist()])
    true = pd.Index(model.classes_).get_indexer(y)
    own = np.where(true < 0, -np.inf, scores[np.arange(len(y)), true])  # −1: never seen in training
    wrong = np.flatnonzero(predicted != y)
    rows = wrong[np.argsort((own - scores.max(axis=1))[wrong], kind="stable")][:count]
    if sparse.issparse(X):
        errors = pd.DataFrame(X[rows].toarray(), index=rows)
    else:
        errors = pd.DataFrame(X).iloc[rows].copy()
    errors.insert(0, "predicted", predicted[rows], allow_duplicates=True)
    errors.insert(0, "true", y[rows], allow_duplicates=True)
    return errors


def telling_features(pipeline: Any, count: int = 8) -> pd.DataFrame:
    """Return for each class the features whose weights favor it most over the other classes.

    `pipeline` is fitted, and ends in a linear model. Only weights that favor a class are listed,
    so a column may end in empty strings.
    """
    if not hasattr(pipeline, "steps") or callable(pipeline.steps) or len(pipeline) < 2:
        raise ValueError("Give a fitted pipeline: make_pipeline(features, model).fit(X, y).")
    model = pipeline[-1]
    check_is_fitted(model)
    if hasattr(model, "linear_weights"):
        W = model.linear_weights()[:, 1:]
    elif hasattr(model, "coef_"):
        W = np.atleast_2d(model.coef_)
    else:
        raise ValueError(
            f"{type(model).__name__} has no weights to read. Fit a SoftmaxRegression for this."
        )
    W = np.vstack([-W, W]) if len(W) == 1 else W - W.mean(axis=0)
    names = pipeline[:-1].get_feature_names_out()
    top = np.argsort(-W, axis=1, kind="stable")[:, :count]
    cells = np.where(np.take_along_axis(W, top, axis=1) > 0, names[top], "")
    table = pd.DataFrame(cells.T, columns=model.classes_, index=range(1, top.shape[1] + 1))
    return table[(table != "").any(axis=1)]
