"""What a formula from the book needs on a computer, whose numbers have 16 digits and an end."""

from typing import Any

import numpy as np

from lecturekit.models.matrices import Array, Matrix


def midpoints(low: Array, high: Array) -> Array:
    """Return (low + high) / 2; between neighboring floats, where there is none, the lower one."""
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


def safe_unit(X: Matrix) -> float:
    """Return a power of two near X's largest value. Dividing by it changes no digit."""
    return np.ldexp(0.5, max(np.frexp(abs(X).max())[1], -1000))


def with_winners_ahead(shares: Array, winners: Array) -> Array:
    """Raise the winner of each tied row by the last digit, so that it is the row's arg max."""
    tied = np.flatnonzero(np.sum(shares == shares.max(axis=1, keepdims=True), axis=1) > 1)
    shares[tied, winners[tied]] = np.nextafter(shares[tied, winners[tied]], 1)
    return shares


def overshoots(loss: float, before: float, share: float) -> bool:
    """Tell whether a share of a jump, still worth halving, raised the loss beyond its rounding."""
    return loss > before * (1 + 1e-14) and share > 1e-30


def log_odds(model: Any, X: Matrix) -> Array:
    """Return log P(class 1) − log P(class 0), kept finite where a probability is 0."""
    if hasattr(model, "predict_log_proba"):
        with np.errstate(divide="ignore"):
            log_p = np.nan_to_num(model.predict_log_proba(X), nan=np.nan, neginf=-750)
    else:
        log_p = np.log(np.maximum(model.predict_proba(X), 1e-300))
    return log_p[:, 1] - log_p[:, 0]
