"""Exact shapes for linear models, and traced outlines for any other."""

from collections.abc import Callable, Iterable, Sequence

import contourpy
import numpy as np

from lecturekit.scene._scene import Axis

Corner = tuple[float, float]


def grid(x: Axis, y: Axis, columns: int = 40, rows: int = 32) -> np.ndarray:
    """Return the centers of a grid's cells, shape (rows, columns, 2), as a `Field` wants them."""
    across = x._value((np.arange(columns) + 0.5) / columns)
    up = y._value((np.arange(rows) + 0.5) / rows)
    return np.stack(np.meshgrid(across, up), axis=-1)


def positive_region(weights: Iterable[Sequence[float]], x: Axis, y: Axis) -> list[Corner]:
    """Return the part of the panel where w₀ + w₁x + w₂y > 0 for every given w.

    It reaches a little past the panel, so that an outline shows only on the real boundaries.
    """
    (left, right), (bottom, top) = ((a._value(-0.02), a._value(1.02)) for a in (x, y))
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    for w0, w1, w2 in weights:
        scores = [w0 + w1 * u + w2 * v for u, v in corners]
        kept = []
        for i, (end, z) in enumerate(zip(corners, scores)):
            start, z_start = corners[i - 1], scores[i - 1]
            if (z > 0) != (z_start > 0):
                t = z_start / (z_start - z)
                kept.append(
                    (start[0] + t * (end[0] - start[0]), start[1] + t * (end[1] - start[1]))
                )
            if z > 0:
                kept.append(end)
        corners = kept
    return corners


def winning_regions(W: np.ndarray, x: Axis, y: Axis) -> list[list[Corner]]:
    """Return for each row of W the part of the panel where its score is the highest."""
    leads = (W[:, None] - W[None]).tolist()
    return [positive_region(lead[:c] + lead[c + 1 :], x, y) for c, lead in enumerate(leads)]


def half_plane(w: np.ndarray, x: Axis, y: Axis) -> np.ndarray:
    """Return four far-off corners that enclose w₀ + w₁x + w₂y > 0, the first two on the line.

    Unlike a clipped region it always has the same corners, so it can glide from one w to the next.
    With w₁ = w₂ = 0 the line lies outside the panel.
    """
    center = np.array([x._value(0.5), y._value(0.5)])
    span = np.array([x.high - x.low, y.high - y.low])
    score, normal = w[0] + w[1:] @ center, w[1:] * span  # in units of the panel's size
    length = np.hypot(*normal)
    outside = 2 if score > 0 else -2
    distance = score / length if abs(score) < 2 * length else outside
    normal = normal / length if length else np.array([1.0, 0.0])
    foot, along = -distance * normal, 20 * np.array([-normal[1], normal[0]])
    corners = [foot - along, foot + along, foot + along + 20 * normal, foot - along + 20 * normal]
    return np.asarray(center + span * np.array(corners))


def traced_regions(
    label_at: Callable[[np.ndarray], np.ndarray], count: int, x: Axis, y: Axis, cells: int = 90
) -> list[list[np.ndarray]]:
    """Return the outlines of the regions where `label_at(points)` is 0, 1, ... count − 1.

    A grid finds the cell edges that a boundary crosses, and bisection finds where on each edge.
    So the outlines are smooth, and need nothing from a model but its answers.
    """

    def labels(indices: np.ndarray) -> np.ndarray:
        fractions = (indices - 0.5) / (cells - 2)  # half a cell past the panel on every side
        points = np.column_stack([x._value(fractions[:, 0]), y._value(fractions[:, 1])])
        return np.asarray(label_at(points))

    nodes = np.stack(np.meshgrid(np.arange(cells), np.arange(cells)), axis=-1).reshape(-1, 2)
    on_grid = labels(nodes).reshape(cells, cells)
    rings = [(c, ring) for c in range(count) for ring in _rings(on_grid == c)]
    if not rings:
        return [[] for _ in range(count)]
    sizes = [len(ring) for _, ring in rings]
    corners = np.concatenate([ring for _, ring in rings])
    owner = np.repeat([c for c, _ in rings], sizes)

    crossing = np.flatnonzero((corners % 1 != 0).any(axis=1))
    if len(crossing):
        a, b, owner = np.floor(corners[crossing]), np.ceil(corners[crossing]), owner[crossing]
        a_inside = on_grid[a[:, 1].astype(int), a[:, 0].astype(int)] == owner
        for _ in range(4):
            middle = (a + b) / 2
            like_a = ((labels(middle) == owner) == a_inside)[:, None]
            a, b = np.where(like_a, middle, a), np.where(like_a, b, middle)
        corners[crossing] = (a + b) / 2

    fractions = (corners - 0.5) / (cells - 2)
    points = np.column_stack([x._value(fractions[:, 0]), y._value(fractions[:, 1])])
    regions: list[list[np.ndarray]] = [[] for _ in range(count)]
    for (c, _), ring in zip(rings, np.split(points, np.cumsum(sizes)[:-1])):
        regions[c].append(ring)
    return regions


def _rings(inside: np.ndarray) -> list[np.ndarray]:
    """Return the outlines of a mask in grid coordinates; holes wind the other way."""
    tracer = contourpy.contour_generator(z=inside.astype(float), fill_type="ChunkCombinedOffset")
    (corners,), (offsets,) = tracer.filled(0.5, 2)  # type: ignore[misc]
    if corners is None or offsets is None:
        return []
    return np.split(corners, offsets[1:-1])
