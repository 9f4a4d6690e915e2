"""The loss over a bias and one weight, as a contour map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from lecturekit.models import LinearRegression, LogisticRegression
from lecturekit.models.matrices import with_bias
from lecturekit.models.rescaling import Rescaled
from lecturekit.scene import Axis, Lines, Panel, Points, PointSet, Polygons
from lecturekit.scene.marks import Mark
from lecturekit.views._losses import losses
from lecturekit.views._parts.common import weights_of
from lecturekit.views.words import number, vector

Limits = Sequence[tuple[float, float]]

_RINGS = 9
_RAYS = 72
_SAMPLES = 28


class Surface:
    """What a linear or logistic regression minimizes on one feature."""

    def __init__(self, model: Any, data: PointSet) -> None:
        if not isinstance(model, LinearRegression | LogisticRegression):
            raise TypeError("A loss surface needs a LinearRegression or a LogisticRegression.")
        if data.X.shape[1] != 1:
            raise ValueError("A loss surface has room for two weights. Choose a single feature.")
        self.squared = isinstance(model, LinearRegression)
        if data.regression != self.squared:
            raise ValueError(f"For this model, make the PointSet with regression={self.squared}.")
        self.name = "mean squared error" if self.squared else "cross-entropy"
        exact = clone(model).set_params(
            solver="analytic" if self.squared else "lbfgs", init="zeros", max_iter=1000
        )
        X, self.y, self.J = exact.problem(data.X, data.y)
        self.X = with_bias(X)
        self.units = Rescaled(X)
        self.bottom = weights_of(exact.fit(data.X, data.y))
        if np.any(self.J.l1) or np.any(self.J.l2):
            self.name += " + penalty"

    def heights(self, W: np.ndarray) -> np.ndarray:
        """Return the loss at each row of W."""
        return losses(self.J, W, self.X, self.y)

    def limits_around(self, start: np.ndarray) -> Limits:
        """Return a window on the bottom that holds `start`, and an overshoot of the same size."""
        v, bottom = self.units.from_original(np.array([start, self.bottom]))
        scale = self.units.scale[0]
        center = self.units.center[0]
        reach = 1.3 * (np.hypot(*(v - bottom)) or 1) * np.array([np.hypot(scale, center), 1])
        return list(zip(self.bottom - reach / scale, self.bottom + reach / scale))

    def rings(self, limits: Limits) -> tuple[np.ndarray, np.ndarray]:
        """Return rising levels of the loss, and for each the ring of weights that have it.

        A convex loss only rises along a ray from its bottom, so each ray meets each ring once.
        Rays spread evenly in standardized units trace a valley that is too thin for any grid.
        """
        corners = np.stack(np.meshgrid(*limits), axis=-1).reshape(-1, 2)
        floor = self.heights(self.bottom[None])[0]
        # The root of the loss above the floor grows about evenly with the distance.
        top = np.sqrt(max(self.heights(corners).max() - floor, 1e-300))
        wanted = top * (np.arange(1, _RINGS + 1) / (_RINGS + 0.5)) ** 1.5
        center = self.units.from_original(self.bottom)
        far = 8 * np.linalg.norm(self.units.from_original(corners) - center, axis=1).max()
        radii = np.r_[0, np.geomspace(far / 1000, far, _SAMPLES)]
        angles = np.linspace(0, 2 * np.pi, _RAYS + 1)
        rays = np.c_[np.cos(angles), np.sin(angles)]
        spots = self.units.to_original(center + rays[:, None] * radii[:, None])
        rises = np.sqrt(np.maximum(self.heights(spots.reshape(-1, 2)) - floor, 0))
        reach = [np.interp(wanted, rise, radii) for rise in rises.reshape(len(rays), -1)]
        rings = self.units.to_original(center + np.transpose(reach)[..., None] * rays)
        return floor + wanted**2, rings

    def panel(self, limits: Limits, marks: Sequence[Mark], **options: Any) -> Panel:
        """Return the marks on the contour map, which is darker where the loss is lower."""
        x, y = Axis(*limits[0], "bias w₀"), Axis(*limits[1], "weight w₁")
        rings = self.rings(limits)[1]
        layers = [
            *(Polygons(ring, color="muted", opacity=0.035) for ring in rings),
            Lines(rings, color="muted", width=1, opacity=0.6),
            *(mark for mark in marks if not isinstance(mark, Points)),
            Points(self.bottom, size=8, color="paper"),  # stands out from a tangle of paths
            Points(self.bottom, size=8, hollow=True, label="lowest loss", numbers=True),
            *(mark for mark in marks if isinstance(mark, Points)),
        ]

        def probe(_frame: int, *spot: float) -> str:
            w = np.array(spot)
            loss = self.heights(w[None])[0]
            slopes = self.J.gradient(w, self.X, self.y)
            return f"At w = {vector(w)} the loss is {number(loss, 3)}; gradient {vector(slopes)}."

        # With one scale on both axes, a gradient is seen to cross the rings at a right angle.
        equal = 0.6 < (x.high - x.low) / (y.high - y.low) < 1.6
        options = {"title": "Rings of equal loss", "equal": equal, "probe": probe, **options}
        return Panel(x, y, layers, grid=False, **options)
