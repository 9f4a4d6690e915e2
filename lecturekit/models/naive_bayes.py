"""Naive Bayes: P(c, x) = P(c) · Π P(xⱼ | c). The four models differ only in P(xⱼ | c)."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lecturekit._arguments import check_count
from lecturekit._inputs import as_cells
from lecturekit.models._estimator.bayes import (
    CountingNB,
    NaiveBayes,
    class_totals,
    log,
    weighted_logs,
)
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.rescaling import center_and_spread
from lecturekit.models.runs import Seed

_LEAST_VARIANCE = 1e-9  # as a share of the feature's variance over all the classes


def smoothed(counts: Array, alpha: float) -> Array:
    """Turn each row of counts into probabilities, after adding α to every count.

    >>> smoothed(np.array([[3, 1, 0, 0]]), alpha=1)
    array([[0.5  , 0.25 , 0.125, 0.125]])
    """
    padded = counts + alpha
    return padded / padded.sum(axis=1, keepdims=True)


class MultinomialNB(CountingNB):
    """Each token of a text is drawn from its class's own distribution over the vocabulary.

    >>> model = MultinomialNB(alpha=1).fit([[1, 0], [0, 1]], ["a", "b"])
    >>> model.predict_proba([[2, 0]]).round(3)
    array([[0.8, 0.2]])
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._labeled_data(X, y)  # checks them, and numbers the classes from 0
        self.class_count_ = np.bincount(y).astype(float)
        self.class_log_prior_ = log(self.class_count_ / len(y))  # log P(c)
        self.feature_count_ = np.array([X[y == c].sum(axis=0) for c in np.unique(y)])
        self.feature_log_prob_ = log(smoothed(self.feature_count_, self.alpha))  # log P(word | c)
        return self

    def predict_joint_log_proba(self, X: Any) -> Array:
        """Return log P(c) + Σⱼ xⱼ log P(word j | c), with one column per class."""
        X = self._query_data(X)
        return self.class_log_prior_ + X @ self.feature_log_prob_.T

    def linear_weights(self) -> Array:
        """Return one row of weights per class, bias first, such that w·x = log P(c, x)."""
        check_is_fitted(self)
        return np.column_stack([self.class_log_prior_, self.feature_log_prob_])

    def sample(self, label: Any, length: int, random_state: Seed = None) -> Array:
        """Write a text of the given class, and return the column of each word in turn."""
        check_is_fitted(self)
        check_count("length", length, least=0)
        labels = self.classes_.tolist()
        if label not in labels:
            raise ValueError(f"There is no class {label!r}. Choose one of {labels}.")
        p = np.exp(self.feature_log_prob_[labels.index(label)])
        return np.random.default_rng(random_state).choice(len(p), size=length, p=p)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags

    def _matrix(self, table: Any) -> Matrix:
        X = super()._matrix(table)
        if ((X.data if sparse.issparse(X) else X) < 0).any():
            raise ValueError(
                "Negative values in data cannot be counts. Use GaussianNB for measurements."
            )
        return X

    def _labeled_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        X, y = super()._labeled_data(X, y)
        if self.alpha > 0:
            return X, y
        empty = self.classes_[np.bincount(y, X.sum(axis=1)) == 0]
        if len(empty):
            raise ValueError(f"Class {empty[0]} has no words to count. Smooth with alpha above 0.")
        return X, y

    def _query_data(self, X: Any) -> Matrix:
        X = super()._query_data(X)
        if np.isinf(self.feature_log_prob_).any():  # A sparse product skips every 0 · log 0.
            X = sparse.csr_array(X, copy=True)
            X.eliminate_zeros()
        return X


class BernoulliNB(CountingNB):
    """Each word of the vocabulary is present (above 0) or absent, and both are evidence.

    >>> model = BernoulliNB(alpha=1).fit([[1, 0], [0, 1]], ["a", "b"])
    >>> model.predict_proba([[5, 0]]).round(3)
    array([[0.8, 0.2]])
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._count_classes(X, y)  # the prior P(c)
        self.feature_count_ = class_totals(X > 0, y)  # how many texts of the class have the word
        texts = self.class_count_[:, None]
        outcomes = texts + 2 * self.alpha
        self.feature_log_prob_ = log((self.feature_count_ + self.alpha) / outcomes)
        self._absent_log_prob = log((texts - self.feature_count_ + self.alpha) / outcomes)
        return self

    def _log_likelihood(self, X: Matrix) -> Array:
        # Σ xⱼ log P(word j present | c) + Σ (1 − xⱼ) log P(word j absent | c)
        present = weighted_logs(X > 0, self.feature_log_prob_)
        return present + weighted_logs(X > 0, self._absent_log_prob, complement=True)


class CategoricalNB(CountingNB):
    """Each feature takes one of a few values, of any type. A value never seen is skipped.

    >>> model = CategoricalNB().fit([["oak"], ["elm"], ["elm"]], ["a", "b", "b"])
    >>> model.predict_proba([["oak"], ["fir"]]).round(3)
    array([[0.571, 0.429],
           [0.333, 0.667]])
    """

    _takes_sparse = False

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._count_classes(X, y)  # the prior P(c)
        self.categories_ = []
        self.category_count_ = []
        self.feature_log_prob_ = []
        for column in X.T:
            codes, values = pd.factorize(column, sort=True)
            counts = np.zeros((len(self.classes_), len(values)))
            np.add.at(counts, (y, codes), 1)
            self.categories_.append(values)
            self.category_count_.append(counts)
            self.feature_log_prob_.append(log(smoothed(counts, self.alpha)))
        return self

    def _log_likelihood(self, X: Matrix) -> Array:
        total = np.zeros((len(X), len(self.classes_)))
        for column, values, logs in zip(X.T, self.categories_, self.feature_log_prob_):
            code_of = {value: code for code, value in enumerate(values)}
            codes = np.array([code_of.get(value, -1) for value in column])
            total[codes >= 0] += logs.T[codes[codes >= 0]]
        return total

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def _matrix(self, table: Any) -> Matrix:
        X = self._shaped(table if sparse.issparse(table) else as_cells(table))
        if np.iscomplexobj(X):
            raise ValueError("Complex data not supported. Give each feature a few plain values.")
        if pd.isna(X).any() or np.isin(X.astype(object), [np.inf, -np.inf]).any():
            raise ValueError(
                'X holds missing values (NaN or inf). Drop those rows, or write fillna("unknown").'
            )
        return X


class GaussianNB(NaiveBayes):
    """Within a class, each feature follows a bell curve with mean `theta_` and variance `var_`.

    >>> model = GaussianNB().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> model.predict_proba([[3], [2.5]]).round(3)
    array([[0.5  , 0.5  ],
           [0.881, 0.119]])
    """

    _takes_sparse = False

    @property
    def theta_(self) -> Array:
        return self._center + self._means

    @property
    def var_(self) -> Array:
        return self._stds**2

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._count_classes(X, y)  # the prior P(c)
        self._center, spread = center_and_spread(X)
        self._varies = spread > 0  # a constant feature is no evidence
        spread = np.where(self._varies, spread, 1)
        Z = (X - self._center) / spread  # in standard units no square overflows or vanishes
        groups = [Z[y == c] for c in range(len(self.classes_))]
        self._means = spread * np.array([group.mean(axis=0) for group in groups])
        self._stds = spread * np.sqrt([group.var(axis=0) + _LEAST_VARIANCE for group in groups])
        return self

    def _log_likelihood(self, X: Matrix) -> Array:
        X = (X - self._center)[:, self._varies]
        means = self._means[:, self._varies]
        stds = self._stds[:, self._varies]
        # log of the bell curve: −½ ((x − mean) / std)² − log(std √(2π))
        logs = (
            -0.5 * ((X - mean) / std) ** 2 - np.log(std * np.sqrt(2 * np.pi))
            for mean, std in zip(means, stds)
        )
        return np.column_stack([per_feature.sum(axis=1) for per_feature in logs])
