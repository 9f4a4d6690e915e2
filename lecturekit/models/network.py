"""A neural network: softmax regression on features that it learns for itself."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import pairwise
from math import ceil
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lecturekit._arguments import check_choice, check_count, check_positive
from lecturekit.models._solvers.stopping import until_settled
from lecturekit.models.base import Classifier
from lecturekit.models.descent import descent_steps
from lecturekit.models.logistic import sigmoid
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.objective import Objective
from lecturekit.models.rescaling import Rescaled, center_and_size
from lecturekit.models.runs import Run, Seed, converted, finish
from lecturekit.models.softmax import log_softmax, softmax

_MOST_WEIGHTS = 20_000_000
_AUTO_UPDATES = 1000


class Activation(NamedTuple):
    """A hidden unit's function h = f(z), and its slope, written in terms of h."""

    f: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda h: 1 - h**2),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda h: h > 0),
    "logistic": Activation(sigmoid, lambda h: h * (1 - h)),
}


def forward(layers: Sequence[Array], X: Matrix, activation: Activation) -> tuple[list[Any], Array]:
    """Return the input of each layer, and the class scores. A layer has a row per unit, bias first.

    >>> layers = [np.array([[0, 1], [0, -1]]), np.array([[-1, 1, 1]])]  # |x| − 1
    >>> forward(layers, np.array([[-3], [0]]), ACTIVATIONS["relu"])[1].ravel()
    array([ 2, -1])
    """
    inputs = [X]
    for W in layers[:-1]:
        inputs.append(activation.f(W[:, 0] + inputs[-1] @ W[:, 1:].T))  # h = f(w·x), for each unit
    W = layers[-1]
    return inputs, W[:, 0] + inputs[-1] @ W[:, 1:].T


def backpropagate(
    layers: Sequence[Array], X: Matrix, Y: Array, activation: Activation
) -> list[Array]:
    """Return the slope of the mean cross-entropy along each weight of each layer."""
    inputs, Z = forward(layers, X, activation)
    errors = (softmax(Z) - Y) / len(Y)  # δ = p − y at the output, as in softmax regression
    gradients = []
    for W, H in zip(reversed(layers), reversed(inputs)):
        gradients.append(np.column_stack([errors.sum(axis=0), errors.T @ H]))  # δ times input
        if H is not X:
            errors = errors @ W[:, 1:] * activation.slope(H)  # δ ← (Σ δ w) · slope
    return gradients[::-1]


@dataclass(eq=False, repr=False)
class NeuralNetwork(Classifier):
    """Hidden layers of the given sizes under a softmax output, trained by mini-batch descent.

    `activation` is "tanh", "relu" or "logistic". `C` sets an L2 penalty as in `SoftmaxRegression`.
    `max_iter="auto"` is enough epochs for 1,000 updates, and at least 5. Reaching it is the usual
    ending, so only divergence warns. Training sees standardized features, to which `eta` and `C`
    refer; `layers_` holds the weights for the features as given, a row per unit, bias first.

    >>> X, y = [[-1, -1], [-1, 1], [1, -1], [1, 1]], [0, 1, 1, 0]
    >>> NeuralNetwork(random_state=0).fit(X, y).predict(X)
    array([0, 1, 1, 0])
    """

    hidden_layer_sizes: int | Sequence[int] = (8,)
    _: KW_ONLY
    activation: str = "tanh"
    C: float = 100.0
    eta: float | str = "auto"
    batch_size: int = 100
    max_iter: int | str = "auto"
    tol: float = 1e-4
    random_state: Seed = None

    def fit(self, X: Any, y: Any) -> Self:
        run, in_given_units = self._run(X, y)
        w, updates, self.ending_ = finish(run)
        self.layers_ = self.layers_of(in_given_units(w))
        self.n_iter_ = ceil(updates / self._batches)  # the epochs that were begun
        if self.ending_.rule == "diverged":
            warnings.warn(self.ending_.message, ConvergenceWarning, stacklevel=2)
        return self

    def steps(self, X: Any, y: Any) -> Run:
        """Yield all the layers' weights as one vector, at the start and after each update."""
        return converted(*self._run(X, y))

    def decision_function(self, X: Any) -> Array:
        """Return each class's score; for two classes, the lead of the second over the first."""
        Z = self._scores(X)
        return Z[:, 1] - Z[:, 0] if Z.shape[1] == 2 else Z

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, in the order of `classes_`."""
        return softmax(self._scores(X))

    def layers_of(self, w: Array) -> list[Array]:
        """Return the layers that lie end to end in one vector, such as `steps` yields."""
        layers = []
        start = 0
        for units, n in self.layer_shapes_:
            layers.append(w[start : start + units * n].reshape(units, n))
            start += units * n
        return layers

    def _scores(self, X: Any) -> Array:
        X = self._query_data(X)
        return forward(self.layers_, X, ACTIVATIONS[self.activation])[1]

    def _run(self, X: Any, y: Any) -> tuple[Run, Callable[[Array], Array]]:
        """Return a descent on standardized features, and what converts its weights back."""
        self._check_settings()
        X, codes = self._labeled_data(X, y)
        self.layer_shapes_ = self._layer_shapes(X.shape[1])
        units = Rescaled(X, measure=center_and_size)
        X = units.features
        Y = np.eye(len(self.classes_))[codes]
        J = self._objective(len(Y))
        # Units that start equal would stay equal. This spread keeps every score near ±1 at first.
        rng = np.random.default_rng(self.random_state)
        w = np.concatenate([rng.normal(0, (n - 1) ** -0.5, u * n) for u, n in self.layer_shapes_])

        self._batches = ceil(len(Y) / self.batch_size)  # in an epoch
        enough = max(5, ceil(_AUTO_UPDATES / self._batches))
        epochs = enough if self.max_iter == "auto" else int(self.max_iter)
        self.max_updates_ = epochs * self._batches
        self.eta_ = self._suitable_rate(J, len(Y)) if self.eta == "auto" else float(self.eta)
        steps = descent_steps(J, X, Y, w, self.eta_, self.batch_size, rng)
        run = until_settled(steps, J, X, Y, w, epochs, self.tol)
        return run, partial(self._in_given_units, units)

    def _suitable_rate(self, J: Objective, m: int) -> float:
        """Return 0.5, or less for many hidden units, for tiny batches or for a strong penalty."""
        units = sum(units for units, _ in self.layer_shapes_[:-1])
        noise = (min(m, 32) / min(m, 32, self.batch_size)) ** 0.5
        return float(1 / (noise * max(2, units**0.5 / 2) + 2 * np.max(J.l2)))

    def _objective(self, m: int) -> Objective:
        activation = ACTIVATIONS[self.activation]

        def loss(w: Array, X: Matrix, Y: Array) -> float:
            return -np.sum(Y * log_softmax(forward(self.layers_of(w), X, activation)[1])) / len(Y)

        def gradient(w: Array, X: Matrix, Y: Array) -> Array:
            return np.concatenate(backpropagate(self.layers_of(w), X, Y, activation), axis=None)

        not_bias = np.concatenate([np.arange(u * n) % n > 0 for u, n in self.layer_shapes_])
        return Objective(loss, gradient, l2=not_bias / (self.C * m))

    def _in_given_units(self, units: Rescaled, w: Array) -> Array:
        first, *others = self.layers_of(w)
        return np.concatenate([units.to_original(first), *others], axis=None)

    def _layer_shapes(self, n: int) -> list[tuple[int, int]]:
        given: Any = self.hidden_layer_sizes
        sizes = list(given) if np.iterable(given) else [given]
        if not all(isinstance(size, Integral) and int(size) > 0 for size in sizes):
            raise ValueError(
                f"hidden_layer_sizes must be whole numbers above 0, such as (8, 4), not {given!r}."
            )
        shapes = [(int(b), int(a) + 1) for a, b in pairwise([n, *sizes, len(self.classes_)])]
        count = sum(units * inputs for units, inputs in shapes)
        if count > _MOST_WEIGHTS:
            raise ValueError(
                f"This network would have {count:,} weights, and the limit is {_MOST_WEIGHTS:,}. "
                "Use fewer hidden units or fewer features."
            )
        return shapes

    def _check_settings(self) -> None:
        check_choice("activation", self.activation, ACTIVATIONS)
        check_positive("C", self.C)
        check_count("batch_size", self.batch_size)
        if self.eta != "auto":
            check_positive("eta", self.eta)
        if self.max_iter != "auto":
            check_count("max_iter", self.max_iter)
