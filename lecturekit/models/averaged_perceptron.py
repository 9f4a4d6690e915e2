"""The averaged perceptron: learn from mistakes, and answer with the mean of all the weights."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from lecturekit._arguments import check_count
from lecturekit.models.base import Classifier
from lecturekit.models.matrices import Array, Matrix, with_bias
from lecturekit.models.runs import Seed


class Averaging(NamedTuple):
    """A run after so many examples. The loop goes on to change the arrays, so copy what you keep.

    `latest` has a row of weights for each class. An update is missing from all the weights that
    came before it, and `missed` adds up those gaps.
    """

    seen: int
    latest: Array
    missed: Array

    @property
    def w(self) -> Array:
        """The mean of the weights after each example so far."""
        return self.latest - self.missed / max(self.seen, 1)


def averaged_steps(X: Matrix, y: Array, W: Array, order: Iterable[int]) -> Iterator[Averaging]:
    """Visit the rows of a sparse X in this order. Yield the start, and the run after each row."""
    missed = np.zeros(W.shape)
    yield Averaging(0, W, missed)
    for earlier, i in enumerate(order):
        row = slice(X.indptr[i], X.indptr[i + 1])
        words, x = X.indices[row], X.data[row]  # only the features that are not 0
        guess = np.argmax(W[:, words] @ x)
        if guess != y[i]:
            W[y[i], words] += x  # toward the true class,
            W[guess, words] -= x  # and away from the guess
            missed[y[i], words] += earlier * x
            missed[guess, words] -= earlier * x
        yield Averaging(earlier + 1, W, missed)


@dataclass(kw_only=True, eq=False, repr=False)
class AveragedPerceptron(Classifier):
    """A perceptron for any number of classes, which makes `epochs` shuffled passes from zero.

    `coef_` and `intercept_` are the mean weights. Two classes have one row: the second's lead.

    >>> AveragedPerceptron(random_state=0).fit(np.eye(3), [7, 8, 9]).predict([[0, 1, 0]])
    array([8])
    """

    epochs: int = 10
    random_state: Seed = None

    def steps(self, X: Any, y: Any) -> Iterator[Averaging]:
        """Yield the start, and the run after each example. A step's `w` is the mean so far."""
        check_count("epochs", self.epochs)
        X, codes = self._labeled_data(X, y)
        X = sparse.csr_array(with_bias(X))
        X.sum_duplicates()
        rng = np.random.default_rng(self.random_state)
        order = (i for _ in range(self.epochs) for i in rng.permutation(len(codes)))
        return averaged_steps(X, codes, np.zeros((len(self.classes_), X.shape[1])), order)

    def fit(self, X: Any, y: Any) -> Self:
        (last,) = deque(self.steps(X, y), maxlen=1)
        W = last.w
        if len(W) == 2:
            W = W[1:] - W[:1]
        self.intercept_ = W[:, 0]
        self.coef_ = W[:, 1:]
        return self

    def decision_function(self, X: Any) -> Array:
        """Return each class's score for each row, or with two classes the second one's lead."""
        scores = self._query_data(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores
