"""The decision tree: a classifier that asks about one feature at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import entr

from lecturekit._arguments import check_choice, check_count
from lecturekit.models._solvers.rounding import midpoints
from lecturekit.models._solvers.scores import rowwise
from lecturekit.models.base import Classifier
from lecturekit.models.matrices import Array

Impurity = Callable[[Array], Array]

_MOST_COUNTS = 10_000_000  # rows times classes


@rowwise
def gini(counts: Any) -> Array:
    """Return the Gini impurity of a group, given its count of each class.

    >>> gini([[4, 0], [3, 1], [2, 2]])
    array([0.   , 0.375, 0.5  ])
    """
    p = counts / np.sum(counts, axis=-1, keepdims=True)
    return 1 - np.sum(p**2, axis=-1)  # 1 − Σ p²


@rowwise
def entropy(counts: Any) -> Array:
    """Return the entropy of a group in bits, given its count of each class."""
    p = counts / np.sum(counts, axis=-1, keepdims=True)
    return np.sum(entr(p), axis=-1) / np.log(2)  # −Σ p log₂ p, where 0 log 0 is 0


IMPURITIES = {"gini": gini, "entropy": entropy}


def questions(X: Array, Y: Array, impurity: Impurity) -> tuple[Array, Array, Array]:
    """Return each question's feature and threshold, and the impurity it leaves. Y is one-hot."""
    order = X.T.argsort()  # a row for each feature
    x = np.sort(X.T)
    features, cuts = (x[:, :-1] < x[:, 1:]).nonzero()  # the places between two different values
    running_counts = Y.take(order, axis=0).cumsum(axis=1)
    yes = running_counts[features, cuts]  # the count of each class up to the cut
    no = Y.sum(axis=0) - yes
    share = (cuts + 1) / len(X)
    thresholds = midpoints(x[features, cuts], x[features, cuts + 1])
    return features, thresholds, share * impurity(yes) + (1 - share) * impurity(no)


def scan(x: Array, Y: Array, impurity: Impurity) -> tuple[Array, Array]:
    """Return each threshold on the one feature x, and the impurity that it leaves."""
    _, thresholds, remaining = questions(x[:, None], Y, impurity)
    return thresholds, remaining


def best_split(X: Array, Y: Array, impurity: Impurity) -> tuple[int, float] | None:
    """Return the feature and threshold that leave the least impurity; of equals, the first."""
    best = None
    least = np.inf
    at_once = 1 + 50_000 // Y.size  # a large group takes a few features at a time, to save memory
    for start in range(0, X.shape[1], at_once):
        features, thresholds, remaining = questions(X[:, start : start + at_once], Y, impurity)
        remaining = remaining.round(12)  # so that equally good questions tie exactly
        if len(thresholds) and remaining.min() < least:
            i = remaining.argmin()
            best = (start + int(features[i]), float(thresholds[i]))
            least = remaining[i]
    return best


@dataclass
class Node:
    """A group of training examples, with its count of each class and the class that it predicts.

    Unless it is a leaf, it asks "is x[feature] ≤ threshold?", and `yes` and `no` are the
    positions in the tree's `nodes_` to go on to.
    """

    counts: Array
    winner: int
    depth: int
    feature: int | None = None
    threshold: float = np.nan
    yes: int = -1
    no: int = -1


def grow(X: Array, Y: Array, impurity: Impurity, max_depth: int | None) -> list[Node]:
    """Return a tree's nodes, level by level from the root."""
    nodes: list[Node] = []
    labels = Y.argmax(axis=1)
    by_first_example = np.argsort(Y.argmax(axis=0))  # the ranking that settles the root's ties
    groups = [(np.arange(len(X)), 0, by_first_example)]
    for rows, depth, ranking in groups:  # the list grows while we walk along it
        counts = np.bincount(labels[rows], minlength=Y.shape[1])
        ranking = ranking[(-counts[ranking]).argsort(kind="stable")]  # ties keep their order
        node = Node(counts, int(ranking[0]), depth)
        nodes.append(node)
        if counts[node.winner] == len(rows) or depth == max_depth:
            continue
        X_group = X.take(rows, axis=0)
        split = best_split(X_group, Y.take(rows, axis=0), impurity)
        if split is None:  # the examples all have the same features
            continue
        node.feature, node.threshold = split
        node.yes, node.no = len(groups), len(groups) + 1
        yes = X_group[:, node.feature] <= node.threshold
        groups += [(rows[yes], depth + 1, ranking), (rows[~yes], depth + 1, ranking)]
    return nodes


class DecisionTree(Classifier):
    """Split the examples by the best question, again and again, down to `max_depth` questions.

    `criterion` is "gini" or "entropy". `nodes_` lists the tree level by level. A tie in a leaf is
    settled by the nearest group above that has none, and at last by which class came first in `y`.

    >>> tree = DecisionTree().fit([[1], [2], [4], [8]], ["a", "a", "b", "b"])
    >>> tree.nodes_[0].threshold, tree.predict([[2.9], [3.1]]).tolist()
    (3.0, ['a', 'b'])
    """

    _takes_sparse = False

    def __init__(self, *, criterion: str = "gini", max_depth: int | None = None) -> None:
        self.criterion = criterion
        self.max_depth = max_depth

    def fit(self, X: Any, y: Any) -> Self:
        check_choice("criterion", self.criterion, IMPURITIES)
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, least=0)
        X, codes = self._labeled_data(X, y)
        if len(X) * len(self.classes_) > _MOST_COUNTS:
            raise ValueError(
                f"{len(X):,} rows times {len(self.classes_):,} classes is over the limit of "
                f"{_MOST_COUNTS:,}. Use a sample, or merge rare classes."
            )
        Y = np.eye(len(self.classes_), dtype=int)[codes]
        self.nodes_ = grow(X, Y, IMPURITIES[self.criterion], self.max_depth)
        return self

    def apply(self, X: Any) -> Array:
        """Return for each row the position in `nodes_` of the leaf that it ends in."""
        X = self._query_data(X)
        leaves = np.empty(len(X), dtype=int)
        groups = [(0, np.arange(len(X)))]
        while groups:
            position, rows = groups.pop()
            node = self.nodes_[position]
            if node.feature is None:
                leaves[rows] = position
            elif len(rows):
                yes = X[rows, node.feature] <= node.threshold
                groups += [(node.yes, rows[yes]), (node.no, rows[~yes])]
        return leaves

    def predict(self, X: Any) -> Array:
        """Return the most common label in each row's leaf."""
        leaves = self.apply(X)
        return self.classes_[np.array([node.winner for node in self.nodes_])[leaves]]

    def predict_proba(self, X: Any) -> Array:
        """Return the share of each class in each row's leaf."""
        leaves = self.apply(X)
        counts = np.array([node.counts for node in self.nodes_])[leaves]
        return counts / counts.sum(axis=1, keepdims=True)
