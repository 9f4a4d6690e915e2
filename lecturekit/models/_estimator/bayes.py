"""Bayes' rule in logs: the part that every naive Bayes model shares."""

from numbers import Real
from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn.utils import Tags

from lecturekit.models.base import Classifier
from lecturekit.models.matrices import Array, Matrix


class NaiveBayes(Classifier):
    """A subclass learns P(x | c) in `fit`, and gives its log in `_log_likelihood`."""

    def _count_classes(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        """Learn the prior P(c). Return X, and each label as its position in `classes_`."""
        X, y = self._labeled_data(X, y)
        self.class_count_ = np.bincount(y).astype(float)
        self.class_log_prior_ = np.log(self.class_count_ / len(y))
        return X, y

    def predict_joint_log_proba(self, X: Any) -> Array:
        """Return log P(c) + log P(x | c), with one column per class."""
        return self._log_likelihood(self._query_data(X)) + self.class_log_prior_

    def predict_log_proba(self, X: Any) -> Array:
        return log_softmax(self._defined_joint(X), axis=1)  # divides by P(x) = Σ P(c, x)

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> Array:
        """Return each row's most probable class. P(x) is the same for all, so it is dropped."""
        best = self._defined_joint(X).argmax(axis=1)
        return self.classes_[best]

    def _defined_joint(self, X: Any) -> Array:
        joint = self.predict_joint_log_proba(X)
        zero = joint == -np.inf
        if not zero.any():
            return joint
        impossible = np.flatnonzero(zero.all(axis=1))
        if len(impossible):
            raise ValueError(
                f"Row {impossible[0]} has probability 0 in every class, so P(c | x) is 0/0: "
                "undefined. Use smoothing: set alpha above 0."
            )
        return joint

    def _log_likelihood(self, X: Matrix) -> Array:
        raise NotImplementedError


class CountingNB(NaiveBayes):
    """A model that learns by counting, and adds `alpha` to every count."""

    def __init__(self, *, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # scikit-learn's checks score it on measurements
        return tags

    def _labeled_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        if not (isinstance(self.alpha, Real) and 0 <= float(self.alpha) < np.inf):
            raise ValueError(f"alpha must be a number, 0 or more, not {self.alpha!r}.")
        return super()._labeled_data(X, y)


def class_totals(X: Matrix, y: Array) -> Array:
    """Return the sum of each class's rows."""
    one_hot = (y[:, None] == np.arange(y.max() + 1)).astype(float)
    return (X.T @ one_hot).T


def log(p: Array) -> Array:
    """Return log p, with log 0 = −∞ and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(p)


def weighted_logs(X: Matrix, logs: Array, complement: bool = False) -> Array:
    """Return X @ logs.T, or (1 − X) @ logs.T, keeping X sparse and taking 0 · log 0 as 0."""

    def product(W: Array) -> Array:
        return W.sum(axis=1) - X @ W.T if complement else X @ W.T

    never = logs == -np.inf
    if not never.any():
        return product(logs)
    return np.where(product(never.astype(float)) > 0, -np.inf, product(np.where(never, 0, logs)))
