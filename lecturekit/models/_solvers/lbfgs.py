"""The default solver: scipy's L-BFGS, on our own loss and gradient."""

from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize

from lecturekit.models._solvers.stopping import CONVERGED
from lecturekit.models.matrices import Array, Matrix
from lecturekit.models.objective import Objective
from lecturekit.models.runs import Ending


def lbfgs(
    J: Objective, X: Matrix, y: Array, w: Array, max_iter: int, tol: float
) -> tuple[Array, int, Ending]:
    """Return the weights that minimize J, the number of iterations, and how it ended."""
    shape = w.shape
    smooth = replace(J, l1=0.0)
    memory = 10 if w.size < 1000 else 4  # With many weights, old steps cost more than they save.
    options = {"maxiter": max_iter, "gtol": tol, "ftol": 1e-15, "maxls": 50, "maxcor": memory}
    settings = {"jac": True, "method": "L-BFGS-B", "options": options}

    def value_and_gradient(flat: Array) -> tuple[float, Array]:
        w = flat.reshape(shape)
        return smooth.value(w, X, y), smooth.gradient(w, X, y).ravel()

    if np.any(J.l1):
        # With w = up − down and both at least 0, |w| is the smooth up + down. The solver holds a
        # part at its bound, which makes the zeros exact.
        l1 = np.tile(np.broadcast_to(J.l1, shape).ravel(), 2)

        def in_parts(parts: Array) -> tuple[float, Array]:
            value, gradient = value_and_gradient(np.subtract(*np.split(parts, 2)))
            return value + (l1 * parts).sum(), np.r_[gradient, -gradient] + l1

        start = np.r_[w.ravel(), -w.ravel()].clip(0)
        result = minimize(in_parts, start, bounds=Bounds(0, np.inf), **settings)
        w = np.subtract(*np.split(result.x, 2)).reshape(shape)
    else:
        result = minimize(value_and_gradient, w.ravel(), **settings)
        w = result.x.reshape(shape)

    # Near the bottom the loss stops changing in its 16 digits while the slope is still 1e-8.
    if J.slopes(w, X, y).max() <= 10 * max(tol, 1e-7):
        return w, result.nit, CONVERGED
    return w, result.nit, Ending("max_iter", f"Stopped after {result.nit:,} iterations.")
