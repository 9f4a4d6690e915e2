"""The perceptron: a threshold unit that learns from its mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lecturekit._arguments import check_choice, check_count, check_positive
from lecturekit.models.base import Classifier
from lecturekit.models.matrices import Array, Matrix, with_bias
from lecturekit.models.runs import Ending, Run, Seed, Step, finish, starting_weights


def threshold(z: Array) -> Array:
    """Return +1 where the score is above zero, and −1 elsewhere.

    >>> threshold(np.array([2.0, 0.0, -2.0]))
    array([ 1, -1, -1])
    """
    return np.where(z > 0, 1, -1)


def perceptron_steps(
    X: Matrix, y: Array, w: Array, eta: float, choose: Callable[[Array], Array]
) -> Iterator[tuple[Step, int]]:
    """Yield the weights and their number of mistakes, before and after each update."""
    rows = None
    while True:
        mistakes = np.flatnonzero(threshold(X @ w) != y)
        yield Step(w, rows), len(mistakes)
        if len(mistakes) == 0:
            return
        rows = choose(mistakes)  # online: one of them; batch: all of them
        w = w + eta * y[rows] @ X[rows]  # w ← w + η Σ y⁽ⁱ⁾ x⁽ⁱ⁾


@dataclass(kw_only=True, eq=False, repr=False)
class Perceptron(Classifier):
    """A linear classifier for two classes; the later one in sorted order is +1.

    `mode="online"` corrects the first mistake (a random one with `shuffle=True`), and "batch" all
    of them at once. `init` is "zeros", "random" or the weights, bias first. Training stops after
    `max_updates`, at `max_mistakes` or fewer, or after `patience` updates with no new low in
    mistakes; `ending_` says which.

    >>> model = Perceptron().fit([[-1], [2]], ["no", "yes"])
    >>> model.intercept_, model.coef_, model.ending_.rule
    (array([1.]), array([[2.]]), 'converged')
    """

    eta: float = 1.0
    mode: str = "online"
    init: ArrayLike = "zeros"
    max_updates: int = 1000
    max_mistakes: int = 0
    patience: int | None = None
    shuffle: bool = False
    random_state: Seed = None

    _binary = True

    def steps(self, X: Any, y: Any) -> Run:
        """Yield the starting weights, then those after each update. Return why it stopped."""
        self._check_settings()
        X, codes = self._labeled_data(X, y)
        rng = np.random.default_rng(self.random_state)
        w = starting_weights(self.init, (X.shape[1] + 1,), rng)

        def choose(mistakes: Array) -> Array:
            if self.mode == "batch":
                return mistakes
            position = rng.integers(len(mistakes)) if self.shuffle else 0
            return mistakes[position : position + 1]

        signs = 2 * codes - 1
        return self._until_stopped(perceptron_steps(with_bias(X), signs, w, self.eta, choose))

    def fit(self, X: Any, y: Any) -> Self:
        w, self.n_updates_, self.ending_ = finish(self.steps(X, y))
        self.intercept_ = w[:1]
        self.coef_ = w[None, 1:]
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the score z = w·x of each row."""
        return self._query_data(X) @ self.coef_[0] + self.intercept_[0]

    def _until_stopped(self, steps: Iterator[tuple[Step, int]]) -> Run:
        fewest = np.inf
        best_update = 0
        for update, (step, mistakes) in enumerate(steps):
            yield step
            if mistakes < fewest:
                fewest = mistakes
                best_update = update
            if 0 < mistakes <= self.max_mistakes:
                return Ending("max_mistakes", f"Stopped: few enough mistakes ({mistakes}).")
            if mistakes and update - best_update == self.patience:
                return Ending("patience", f"Stopped: no improvement in {self.patience} updates.")
            if mistakes and update == self.max_updates:
                return Ending("max_updates", f"Stopped at the limit of {update:,} updates.")
        return Ending("converged", "Converged: every point is on the correct side.")

    def _check_settings(self) -> None:
        check_positive("eta", self.eta)
        check_choice("mode", self.mode, ("online", "batch"))
        check_count("max_updates", self.max_updates, least=0)
        check_count("max_mistakes", self.max_mistakes, least=0)
        if self.patience is not None:
            check_count("patience", self.patience)
