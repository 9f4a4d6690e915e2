"""Find the features that a user names, and take them away from the data and from the model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import Pipeline

from lecturekit.project.folds import Fold, split_rows

Group = Any  # a feature's name, a list of names, or a function that says whether a name belongs


@dataclass
class Split:
    """One fold as two tables with named columns, and the model that is still to be fitted."""

    model: Any
    names: list[Any]
    X_train: Any
    y_train: Any
    X_test: Any
    y_test: Any


def split_of(model: Any, X: Any, y: Any, fold: Fold, names: Sequence[Any] | None) -> Split:
    """Return a fold's tables. Texts or dictionaries go through the pipeline's vectorizer first."""
    X_train, y_train, X_test, y_test = split_rows(X, y, fold)
    vectorizer = None
    while not _is_table(X_train):
        if not isinstance(model, Pipeline) or len(model) < 2:
            raise ValueError(
                "X has no columns to remove. Give a table, or for texts a pipeline that begins "
                "with a vectorizer: make_pipeline(CountVectorizer(), model)."
            )
        vectorizer = clone(model[0])
        model = model[1:]
        X_train, X_test = vectorizer.fit_transform(X_train, y_train), vectorizer.transform(X_test)
    X_train, X_test = _indexable(X_train), _indexable(X_test)
    if names is None and isinstance(X_train, pd.DataFrame):
        names = X_train.columns
    elif names is None and hasattr(vectorizer, "get_feature_names_out"):
        names = vectorizer.get_feature_names_out()  # type: ignore[union-attr]
    names = list(range(X_train.shape[1]) if names is None else names)
    if not len(names) == len(set(names)) == X_train.shape[1]:
        raise ValueError(
            f"There are {X_train.shape[1]:,} features and {len(set(names)):,} different names. "
            "Give each feature a name of its own."
        )
    return Split(model, names, X_train, y_train, X_test, y_test)


def members_of(
    groups: Mapping[str, Group] | Iterable[Any] | None, names: list[Any]
) -> dict[str, set[Any]]:
    """Return each group's label, and the names of the features in it."""
    if not isinstance(groups, Mapping):
        singles = names if groups is None else _listed(groups)
        if any(callable(one) or isinstance(one, list | set) for one in singles):
            raise ValueError('Give each group a label: groups={"size": ["length", "width"]}.')
        groups = {name: [name] for name in singles}
    if not groups:
        raise ValueError("groups is empty. Name a feature, or leave groups out to try them all.")
    found = {}
    known = set(names)
    for label, group in groups.items():
        members = list(filter(group, names)) if callable(group) else _listed(group)
        if not members:
            raise ValueError(f"The group {label!r} holds no feature. Correct it, or leave it out.")
        for name in members:
            if name not in known:
                close = get_close_matches(str(name), map(str, names)) or names[:5]
                raise ValueError(f"There is no feature {name!r}. Some that exist: {close}.")
        found[str(label)] = set(members)
    return found


def _listed(group: Group) -> list[Any]:
    return list(group) if np.iterable(group) and not isinstance(group, str) else [group]


def _is_table(X: Any) -> bool:
    if hasattr(X, "shape"):
        return len(X.shape) == 2
    return np.ndim(X[0]) == 1 and not all(isinstance(cell, str) for cell in X[0])  # not tokens


def _indexable(X: Any) -> Any:
    if sparse.issparse(X):
        return X.tocsr()
    return X if isinstance(X, pd.DataFrame) else np.asarray(X)


def take_columns(X: Any, columns: np.ndarray) -> Any:
    return X.iloc[:, columns] if isinstance(X, pd.DataFrame) else X[:, columns]


def narrowed(model: Any, names: list[Any], kept: np.ndarray) -> Any:
    """Return a copy of the model that asks for no removed column; with none left, a guess."""
    model = clone(model)
    first = model  # the step that meets the columns
    while isinstance(first, Pipeline) or hasattr(first, "estimator"):
        first = first[0] if isinstance(first, Pipeline) else first.estimator
    anything_left = len(kept) > 0
    if isinstance(first, ColumnTransformer):
        parts = [(*part, _moved(columns, names, kept)) for *part, columns in first.transformers]
        first.set_params(transformers=parts)
        used = any(step != "drop" and columns != [] for _, step, columns in parts)
        anything_left &= used or first.remainder != "drop"
    if anything_left:
        return model
    return DummyClassifier() if is_classifier(model) else DummyRegressor()


def _moved(columns: Any, names: list[Any], kept: np.ndarray) -> Any:
    """Return where a ColumnTransformer finds what is left of its columns."""
    if callable(columns):
        return columns
    place = pd.Series(pd.Index(kept).get_indexer(range(len(names))), index=names)  # −1: removed
    keys = [columns.start, columns.stop] if isinstance(columns, slice) else _listed(columns)
    by_name = any(isinstance(key, str) for key in keys)
    found = place.loc[columns] if by_name else place.iloc[columns]
    if np.ndim(found):
        return found[found >= 0].tolist()
    return int(found) if found >= 0 else []  # A text column is given bare, not in a list.
