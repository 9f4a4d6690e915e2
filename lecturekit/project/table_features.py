"""Turn a table of numbers, categories and texts into rows of numbers."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted

from lecturekit._inputs import as_numbers, as_rows
from lecturekit.features import CountVectorizer

_ENCODERS = {
    "number": make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
    ),
    "category": OneHotEncoder(handle_unknown="ignore"),
    "words": CountVectorizer(),
    "characters": CountVectorizer(analyzer="char", ngram_range=(1, 3)),
}
_MOST_DENSE = 500  # features
_MOST_CATEGORIES = 100


def column_kinds(X: pd.DataFrame) -> dict[Any, str]:
    """Guess for each column whether it is a "number", a "category", "words" or "characters".

    >>> column_kinds(pd.DataFrame({"a": [1, 2], "b": ["x", "x"], "c": ["so dull", "a fine film"]}))
    {'a': 'number', 'b': 'category', 'c': 'words'}
    """
    return {name: _kind(column.dropna()) for name, column in _table(X).items()}


def _table(X: Any) -> pd.DataFrame:
    table = pd.DataFrame(as_rows(X))
    for name, column in table.items():
        nested = (isinstance(cell, list | set | dict | np.ndarray) for cell in column)
        if column.dtype == object and any(nested):
            raise ValueError(
                f"The column {name!r} holds lists. Join tokens into one text, with "
                f'table[{name!r}].str.join(" "), or leave it out.'
            )
    return table


def _kind(column: pd.Series) -> str:
    if column.infer_objects().dtype.kind in "iuf":
        return "number"
    distinct = pd.Series(column.unique(), dtype=object).map(str)
    repeated = 2 * len(distinct) <= len(column)
    if column.dtype == "category" or (repeated and len(distinct) <= _MOST_CATEGORIES):
        return "category"
    if distinct.head(1000).map(lambda text: len(text.split())).mean() >= 2:
        return "words"
    return "category" if repeated or distinct.empty else "characters"


class TableFeatures(TransformerMixin, BaseEstimator):
    """Encode each column by its kind, learning only from the rows given to `fit`.

    Numbers are standardized, with the median for a gap. Categories are one-hot, with a gap as one
    more category. "words" are counted, and so are the 1- to 3-grams of "characters". In place of a
    kind, `kinds` may hold a vectorizer. `groups_` lists the features that each column became.

    >>> X = pd.DataFrame({"size": [1, 3], "note": ["so so", "fine"]})
    >>> features = TableFeatures({"size": "number", "note": "words"}).fit(X)
    >>> features.groups_
    {'size': ['size'], 'note': ['note: fine', 'note: so']}
    >>> features.transform(X).toarray()
    array([[-1.,  0.,  2.],
           [ 1.,  1.,  0.]])
    """

    def __init__(self, kinds: Mapping[Any, Any]) -> None:
        self.kinds = kinds

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn from a table, or a list of dictionaries, and return its rows of numbers."""
        X = _table(X)
        self._encoders = {}
        self.groups_ = {}
        parts = []
        for name in X.columns:
            kind = self._kind_of(name)
            encoder = clone(_ENCODERS[kind] if isinstance(kind, str) else kind)
            cells = _cells(X[name], kind)
            if isinstance(encoder, CountVectorizer) and not _has_terms(encoder, cells):
                continue  # A column of remarks may be empty in all of one fold's training rows.
            parts.append(encoder.fit_transform(cells))
            self._encoders[name] = encoder
            self.groups_[name] = _names(name, kind, encoder)
        if not parts:
            raise ValueError("There are no features: every column is empty.")
        return self._joined(parts)

    def transform(self, X: Any) -> Any:
        """Return rows of numbers: sparse if there is text or a great many features."""
        check_is_fitted(self)
        X = _table(X)
        absent = [name for name in self._encoders if name not in X.columns]
        if absent:
            raise ValueError(f"The table lacks the columns {absent}, which it had in training.")
        parts = [
            encoder.transform(_cells(X[name], self.kinds[name]))
            for name, encoder in self._encoders.items()
        ]
        return self._joined(parts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return names such as "mass", "island=Dream" and "text: whale"."""
        check_is_fitted(self)
        return np.array([name for names in self.groups_.values() for name in names], dtype=object)

    def _kind_of(self, name: Any) -> Any:
        kind = self.kinds.get(name)
        if not (kind in _ENCODERS if isinstance(kind, str) else hasattr(kind, "fit_transform")):
            raise ValueError(
                f"The kind of {name!r} is {kind!r}. Use one of {list(_ENCODERS)}, or a vectorizer."
            )
        return kind

    def _joined(self, parts: list[Any]) -> Any:
        X = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr", dtype=float)
        no_text = all(self.kinds[name] in ("number", "category") for name in self._encoders)
        return X.toarray() if no_text and X.shape[1] <= _MOST_DENSE else X


def _cells(column: pd.Series, kind: Any) -> Any:
    """Return a column in the form that its encoder takes."""
    if kind == "number":
        values = as_numbers(column, "Give it another kind.", f"The column {column.name!r}")
        return np.where(np.isfinite(values), values, np.nan)[:, None]
    gap = "(missing)" if kind == "category" else ""
    texts = [gap if absent else _text(cell) for cell, absent in zip(column, column.isna())]
    return np.array(texts, dtype=object)[:, None] if kind == "category" else texts


def _text(cell: Any) -> str:
    # A single gap makes pandas turn a column's 3 into 3.0.
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _has_terms(vectorizer: CountVectorizer, texts: list[str]) -> bool:
    return any(map(vectorizer.build_analyzer(), texts))


def _names(column: Any, kind: Any, encoder: Any) -> list[str]:
    if kind == "number":
        return [str(column)]
    if kind == "category":
        return [f"{column}={value}" for value in encoder.categories_[0]]
    return [f"{column}: {term}" for term in encoder.get_feature_names_out()]
