"""The default solver: scipy's L-BFGS, on our own loss and gradient."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.optimize import Bounds, minimize

from lecturekit.models._solvers.stopping import CONVERGED
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.objective import Objective
from lecturekit.models.runs import Ending

# Near its optimum a model is sure of most examples, so their loss bends far less than it can.
_USUAL_CURVATURE = 0.005
_TIGHT = 1e-7


def lbfgs(
    J: Objective, X: Matrix, y: Array, w: Array, max_iter: int, tol: float
) -> tuple[Array, int, Ending]:
    """Return the weights that minimize J, the number of iterations, and how it ended.

    X is `Rescaled`, so that its features have a spread of about 1 at most.
    """

    # scipy gets one flat vector. Taken feature by feature, it needs no copy for X @ W.T.
    def shaped(flat: Array) -> Array:
        return flat.reshape(w.shape, order="F")

    l2 = _flat(np.broadcast_to(J.l2, w.shape))
    l1 = _flat(np.broadcast_to(J.l1, w.shape))
    smooth = replace(J, l2=shaped(l2), l1=0.0)
    # It searches for v = w / unit. Far from the optimum, w's own units are the best. But a tight
    # tol spends most steps near it, where these make J bend about equally along each part of v.
    unit = 1 / np.sqrt(1 + l2 / _USUAL_CURVATURE) if tol <= _TIGHT else np.ones(w.size)

    def value_and_gradient(v: Array) -> tuple[float, Array]:
        tried = shaped(unit * v)
        return smooth.value(tried, X, y), unit * _flat(smooth.gradient(tried, X, y))

    v, iterations = _search(value_and_gradient, _flat(w) / unit, unit * l1, max_iter, tol)
    w = np.ascontiguousarray(shaped(unit * v))

    # Near the bottom the loss stops changing in its 16 digits while the slope is still 1e-8.
    if J.slopes(w, X, y).max() <= 10 * max(tol, _TIGHT):
        return w, iterations, CONVERGED
    return w, iterations, Ending("max_iter", f"Stopped after {iterations:,} iterations.")


def _flat(w: Array) -> Array:
    return w.ravel(order="F")


def _search(
    value_and_gradient: Callable[[Array], tuple[float, Array]],
    v: Array,
    l1: Array,
    max_iter: int,
    tol: float,
) -> tuple[Array, int]:
    """Return the v that minimizes a smooth value plus Σⱼ l1ⱼ |vⱼ|, and the number of iterations."""
    memory = 10 if v.size < 1000 else 4  # With many weights, old steps cost more than they save.
    options = {"maxiter": max_iter, "gtol": tol, "ftol": 1e-15, "maxls": 50, "maxcor": memory}
    search = partial(minimize, jac=True, method="L-BFGS-B", options=options)
    if not l1.any():
        result = search(value_and_gradient, v)
        return result.x, result.nit

    # With v = up − down and both at least 0, |v| is the smooth up + down. The solver holds a part
    # at its bound, which makes the zeros exact.
    l1 = np.tile(l1, 2)

    def joined(parts: Array) -> Array:
        return parts[: v.size] - parts[v.size :]

    def in_parts(parts: Array) -> tuple[float, Array]:
        value, gradient = value_and_gradient(joined(parts))
        return value + (l1 * parts).sum(), np.concatenate([gradient, -gradient]) + l1

    result = search(in_parts, np.concatenate([v, -v]).clip(0), bounds=Bounds(0, np.inf))
    return joined(result.x), result.nit
