"""Nearest neighbors: keep the examples, and ask the closest ones."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from lecturekit._arguments import check_count
from lecturekit.models._solvers.distances import (
    MOST_CELLS,
    nearest_by_partial_sort,
    squared_distances,
)
from lecturekit.models._solvers.rounding import safe_unit, with_winners_ahead
from lecturekit.models.base import Classifier, Model
from lecturekit.models.matrices import Array, Matrix

_FEW_QUERIES = 20


def nearest(queries: Matrix, X: Matrix, k: int) -> tuple[Array, Array]:
    """Return the distances to each query's k nearest rows of X, and those rows, nearest first.

    >>> nearest(np.array([[0, 0]]), np.array([[6, 8], [3, 4], [0, 1]]), k=2)
    (array([[1., 5.]]), array([[2, 1]]))
    """
    D = squared_distances(queries, X)  # Σⱼ (qⱼ − xⱼ)², for every query and every example
    rows = np.argsort(D, stable=True)[:, :k]  # of two equally near examples, the earlier first
    return np.sqrt(np.sort(D)[:, :k]), rows


def vote(labels: Array, K: int) -> tuple[Array, Array]:
    """Return the winner and the votes, for each row of neighbors' labels (0 to K − 1).

    >>> vote(np.array([[2, 1, 0, 0, 1]]), K=3)
    (array([1]), array([[2, 2, 1]]))
    """
    votes = np.column_stack([np.sum(labels == c, axis=1) for c in range(K)])
    support = np.take_along_axis(votes, labels, axis=1)  # the votes for each neighbor's class
    first = support.argmax(axis=1)  # in a tie, the class with the nearest neighbor wins
    return labels[np.arange(len(labels)), first], votes


class _Neighbors(Model):
    """The stored examples, and a search that takes the queries a block at a time."""

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def kneighbors(self, X: Any) -> tuple[Array, Array]:
        """Return the distances to each row's neighbors and their training rows, nearest first."""
        distances, rows = zip(*self._search(X))
        return np.concatenate(distances), np.concatenate(rows)

    def _remember(self, X: Matrix, targets: Array) -> Self:
        self._check_k(len(targets))
        self._unit = safe_unit(X)  # keeps the squares in range
        self._X = X / self._unit
        self._targets = targets
        return self

    def _search(self, X: Any) -> Iterator[tuple[Array, Array]]:
        X = self._query_data(X)
        self._check_k(len(self._targets))
        size = MOST_CELLS // len(self._targets) + 1
        # In a long search, a partial sort stands in for sorting every row in full.
        search = nearest if X.shape[0] <= _FEW_QUERIES else nearest_by_partial_sort
        for start in range(0, X.shape[0], size):
            block = X[start : start + size] / self._unit
            distances, rows = search(block, self._X, self.n_neighbors)
            yield distances * self._unit, rows

    def _ask(self, X: Any, combine: Callable[[Array], Array]) -> Array:
        """Return `combine` of the targets of each row's neighbors."""
        return np.concatenate([combine(self._targets[rows]) for _, rows in self._search(X)])

    def _check_k(self, m: int) -> None:
        check_count("n_neighbors", self.n_neighbors)
        if self.n_neighbors > m:
            raise ValueError(
                f"n_neighbors={self.n_neighbors} is more than the {m} sample(s) to learn from. "
                "Lower it, or add examples."
            )


class KNearestNeighbors(_Neighbors, Classifier):
    """Predicts the most common label among the `n_neighbors` nearest training examples.

    A tied vote goes to the tied class with the nearest neighbor, whatever the classes are called.

    >>> KNearestNeighbors(n_neighbors=2).fit([[0], [10]], ["pear", "fig"]).predict([[1]]).tolist()
    ['pear']
    """

    def fit(self, X: Any, y: Any) -> Self:
        return self._remember(*self._labeled_data(X, y))

    def predict(self, X: Any) -> Array:
        """Return the label that wins the vote for each row."""
        winners = self._ask(X, lambda labels: vote(labels, len(self.classes_))[0])
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Array:
        """Return each class's share of the votes, in the order of `classes_`.

        The winner of a tie is ahead in the last digit, so that the arg max agrees with `predict`.
        """
        return self._ask(X, self._shares)

    def _shares(self, labels: Array) -> Array:
        winners, votes = vote(labels, len(self.classes_))
        return with_winners_ahead(votes / self.n_neighbors, winners)


class KNearestNeighborsRegressor(RegressorMixin, _Neighbors):
    """Predicts the mean target of the `n_neighbors` nearest training examples.

    >>> KNearestNeighborsRegressor(n_neighbors=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[2]])
    array([15.])
    """

    def fit(self, X: Any, y: Any) -> Self:
        return self._remember(*self._numeric_data(X, y))

    def predict(self, X: Any) -> Array:
        """Return the mean of the neighbors' targets for each row."""
        return self._ask(X, lambda targets: targets.mean(axis=1))
