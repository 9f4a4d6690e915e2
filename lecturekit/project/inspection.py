"""Look into a fitted model: its worst errors, and the features that it relies on."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from lecturekit._inputs import as_column, as_numbers, as_rows, check_one_kind, one_per_row
from lecturekit.project._explaining import TextTable, class_weights
from lecturekit.project._scoring import class_scores
from lecturekit.project.folds import take_rows


def worst_errors(model: Any, X: Any, y: Any, count: int = 5) -> pd.DataFrame:
    """Return the misclassified rows in which the true class trails the furthest."""
    X = as_rows(X)
    rows, true, predicted = _worst(model, X, y, count)
    return _with_labels(_rows_of(X, rows), true, predicted)


def explain_errors(
    model: Any, X: Any, y: Any, count: int = 4, *, show: Any = None, names: Any = None
) -> pd.DataFrame:
    """Return a linear model's worst errors, each with the features that misled it most.

    `model` is a fitted pipeline that takes the texts X. Or X holds numbers, `show` the texts (or a
    table) that they came from, and `names` the names of the columns. A feature's number is how
    far it moved the score toward the predicted class and away from the true one.
    """
    X = as_rows(X)
    rows, true, predicted = _worst(model, X, y, count)
    errors = _rows_of(X if show is None else as_rows(show), rows).rename(columns={0: "text"})
    features = take_rows(X, rows)
    if isinstance(model, Pipeline):
        encoder = model[:-1]
        model = model[-1]
        names = encoder.get_feature_names_out() if names is None else names
        features = encoder.transform(features) if len(rows) else np.empty((0, len(names)))
    names = getattr(features, "columns", None) if names is None else names
    features = sparse.csr_array(as_numbers(features, "Give the pipeline that counts it."))
    names = [f"column {j}" for j in range(features.shape[1])] if names is None else list(names)
    W = dict(zip(model.classes_.tolist(), class_weights(model)))
    # A true class that training never saw has no weights, so it counts as 0.
    pushes = [
        features[[i]].toarray()[0] * (W[wrong] - W.get(right, 0))
        for i, (right, wrong) in enumerate(zip(true.tolist(), predicted.tolist()))
    ]
    errors["misled by"] = [_strongest(push, names, +1) for push in pushes]
    errors["in spite of"] = [_strongest(push, names, -1) for push in pushes]
    return TextTable(_with_labels(errors, true, predicted))


def telling_features(pipeline: Any, count: int = 8) -> pd.DataFrame:
    """Return for each class the features whose weights favor it most over the other classes.

    `pipeline` is fitted, and ends in a linear model. Only weights that favor a class are listed,
    so a column may end in empty strings.
    """
    if not hasattr(pipeline, "steps") or callable(pipeline.steps) or len(pipeline) < 2:
        raise ValueError("Give a fitted pipeline: make_pipeline(features, model).fit(X, y).")
    model = pipeline[-1]
    W = class_weights(model)
    names = pipeline[:-1].get_feature_names_out()
    top = np.argsort(-W, axis=1, kind="stable")[:, :count]
    cells = np.where(np.take_along_axis(W, top, axis=1) > 0, names[top], "")
    table = pd.DataFrame(cells.T, columns=model.classes_, index=range(1, top.shape[1] + 1))
    return table[(table != "").any(axis=1)]


def _worst(model: Any, X: Any, y: Any, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the positions of the worst errors, their true labels and their predictions."""
    predicted = model.predict(X)
    scores = class_scores(model, X)
    y = one_per_row(as_column(y, "y"), len(predicted))
    check_one_kind([*y[:1].tolist(), *predicted[:1].tolist()])
    true = pd.Index(model.classes_).get_indexer(y)
    own = np.where(true < 0, -np.inf, scores[np.arange(len(y)), true])  # −1: never seen in training
    wrong = np.flatnonzero(predicted != y)
    rows = wrong[np.argsort((own - scores.max(axis=1))[wrong], kind="stable")][:count]
    return rows, y[rows], predicted[rows]


def _rows_of(X: Any, rows: np.ndarray) -> pd.DataFrame:
    if sparse.issparse(X):
        return pd.DataFrame(X[rows].toarray(), index=rows)
    return pd.DataFrame(X).iloc[rows].copy()


def _with_labels(errors: pd.DataFrame, true: np.ndarray, predicted: np.ndarray) -> pd.DataFrame:
    errors.insert(0, "predicted", predicted, allow_duplicates=True)
    errors.insert(0, "true", true, allow_duplicates=True)
    return errors


def _strongest(push: np.ndarray, names: list[Any], sign: int) -> str:
    top = [j for j in np.argsort(-sign * push, kind="stable")[:3] if sign * push[j] > 0]
    return ", ".join(f"{names[j]} ({push[j]:+.2f})".replace("(-", "(−") for j in top)
