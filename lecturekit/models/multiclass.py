"""Two ways to make a classifier for many classes out of one for two."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if

from lecturekit._arguments import check_choice
from lecturekit._inputs import as_cells, one_per_row
from lecturekit.models._solvers.rounding import log_odds
from lecturekit.models.base import Classifier
from lecturekit.models.logistic import cross_entropy, sigmoid
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.softmax import softmax


def one_vs_rest(model: Any, X: Matrix, y: Array, classes: Any) -> list[Any]:
    """Return a fitted copy of the model for each class: that class is 1, all others are 0."""
    return [clone(model).fit(X, (y == c).astype(int)) for c in classes]


def one_vs_one(model: Any, X: Matrix, y: Array, classes: Any) -> list[Any]:
    """Return a fitted copy for each pair (a, b), trained on those two alone: a is 0, b is 1."""
    duels = []
    for a, b in combinations(classes, 2):
        rows = np.flatnonzero((y == a) | (y == b))
        duels.append(clone(model).fit(X[rows], (y[rows] == b).astype(int)))
    return duels


def confidence(model: Any, X: Matrix) -> Array:
    """Return how sure a binary model is of class 1: its score, or else its log odds."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    if hasattr(model, "predict_log_proba") or hasattr(model, "predict_proba"):
        return log_odds(model, X)
    return 2.0 * model.predict(X) - 1  # a bare vote


class _Committee(MetaEstimatorMixin, Classifier):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = get_tags(self.model).input_tags.sparse
        return tags

    def confidences(self, X: Any) -> Array:
        """Return the `confidence` in each row of each of the `estimators_`."""
        X = self._query_data(X)
        return np.column_stack([confidence(model, X) for model in self.estimators_])

    def _answers(self, X: Any) -> Array:
        X = self._query_data(X)
        # Stored column by column, the short rows are several times quicker to sum.
        return np.array([model.predict(X) == 1 for model in self.estimators_]).T


class OneVsRest(_Committee):
    """One copy of `model` for each class, in `estimators_`; the most confident one wins.

    If `y` is a table of zeros and ones with a column for each label, the task is multi-label,
    and `predict` returns every claim.
    """

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Any, y: Any) -> Self:
        Y = np.empty(0) if y is None else as_cells(y)
        self.multilabel_ = Y.ndim == 2 and Y.shape[1] > 1
        if self.multilabel_:
            X = self._features(X, fitting=True)
            if not np.isin(one_per_row(Y, X.shape[0]), [0, 1]).all():
                raise ValueError("A y with several columns must hold only 0 and 1, one per label.")
            self.classes_ = np.arange(Y.shape[1])
            self.estimators_ = [clone(self.model).fit(X, label.astype(int)) for label in Y.T]
            return self
        if not any(hasattr(self.model, name) for name in ("decision_function", "predict_proba")):
            raise ValueError(
                "One-vs-rest needs a model with scores or probabilities. Use OneVsOne."
            )
        X, codes = self._labeled_data(X, y)
        self.estimators_ = one_vs_rest(self.model, X, codes, range(len(self.classes_)))
        return self

    def claims(self, X: Any) -> Array:
        """Return for each row and class whether that class's own classifier says yes."""
        return self._answers(X)

    def decision_function(self, X: Any) -> Array:
        """Return each classifier's confidence; for two classes, half the second one's lead."""
        Z = self.confidences(X)
        return (Z[:, 1] - Z[:, 0]) / 2 if Z.shape[1] == 2 and not self.multilabel_ else Z

    def predict(self, X: Any) -> Array:
        if getattr(self, "multilabel_", False):
            return self.claims(X).astype(int)
        return super().predict(X)

    @available_if(lambda self: hasattr(self.model, "predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """Return each classifier's probability, scaled to sum to 1 unless multi-label."""
        Z = self.confidences(X)
        # softmax(log p) is p / Σp, and survives probabilities that are all tiny.
        return sigmoid(Z) if self.multilabel_ else softmax(-cross_entropy(Z, 1))


class OneVsOne(_Committee):
    """One copy of `model` for each of the `pairs_` of classes, in `estimators_`. They vote.

    With `voting="plain"` each has one vote, and the largest summed confidence breaks a tie.
    With "weighted", each splits its vote between its two classes by the sigmoid of its confidence.
    """

    _most_classes = 100  # 4,950 pairs

    def __init__(self, model: Any, *, voting: str = "plain") -> None:
        self.model = model
        self.voting = voting

    def fit(self, X: Any, y: Any) -> Self:
        check_choice("voting", self.voting, ("plain", "weighted"))
        X, codes = self._labeled_data(X, y)
        self.pairs_ = list(combinations(self.classes_.tolist(), 2))
        self.estimators_ = one_vs_one(self.model, X, codes, range(len(self.classes_)))
        return self

    def votes(self, X: Any) -> Array:
        """Return the votes for each row and class."""
        won = self._answers(X) if self.voting == "plain" else sigmoid(self.confidences(X))
        return self._tally(first=1 - won, second=won)

    def summed_confidence(self, X: Any) -> Array:
        """Return for each row and class its confidence, added up over its duels."""
        Z = self.confidences(X)
        return self._tally(first=-Z, second=Z)

    def decision_function(self, X: Any) -> Array:
        """Return the votes; plain ones with the summed confidence squeezed into ±⅓ of a vote."""
        scores = self.votes(X)
        if self.voting == "plain":
            sums = self.summed_confidence(X)
            largest = np.abs(sums).max(axis=1, keepdims=True)
            scores = scores + sums / np.where(largest > 0, 3 * largest, 1)
        if scores.shape[1] == 2:
            return self.confidences(X)[:, 0]
        return scores

    def _tally(self, first: Array, second: Array) -> Array:
        """Add up for each class what it got as the first and as the second of a pair."""
        one_hot = np.eye(len(self.classes_))
        a, b = np.triu_indices(len(one_hot), 1)  # the pairs, in the order of `combinations`
        return first @ one_hot[a] + second @ one_hot[b]
