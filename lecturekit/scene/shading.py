"""Probabilities as color: the likeliest class's, as strong as its lead over the next.

The lead is 0 on every border, so regions meet in pale seams. `web/images.js` does the same.
"""

import numpy as np
from scipy.special import softmax

from lecturekit.scene._scene import Axis

ROWS, COLUMNS = 72, 96  # the cells at which a painter works out a linear model


def shades(probabilities: np.ndarray) -> np.ndarray:
    """Return 256 · class + 255 · lead for each cell. The last axis is the class."""
    ranked = np.sort(probabilities, axis=-1)
    lead = ranked[..., -1] - (ranked[..., -2] if ranked.shape[-1] > 1 else 0)
    return np.asarray(256 * probabilities.argmax(axis=-1) + np.rint(255 * lead.clip(0, 1)))


def panel_weights(W: np.ndarray, x: Axis, y: Axis) -> np.ndarray:
    """Return rows (w₀, w₁, w₂) for features that run from 0 to 1 across the panel."""
    return np.asarray(W @ [[1, 0, 0], [x.low, x.high - x.low, 0], [y.low, 0, y.high - y.low]])


def linear_shades(W: np.ndarray) -> np.ndarray:
    """Return the shades of the softmax of some `panel_weights`, the bottom row first."""
    u, v = np.meshgrid((np.arange(COLUMNS) + 0.5) / COLUMNS, (np.arange(ROWS) + 0.5) / ROWS)
    return shades(softmax(np.stack([np.ones_like(u), u, v], axis=-1) @ W.T, axis=-1))
