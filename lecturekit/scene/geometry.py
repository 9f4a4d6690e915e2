"""Exact shapes for linear models, and traced outlines for any other."""

from collections.abc import Callable

import contourpy
import numpy as np

from lecturekit.scene._scene import Axis


def grid(x: Axis, y: Axis, columns: int = 40, rows: int = 32) -> np.ndarray:
    """Return the centers of a grid's cells, shape (rows, columns, 2), as a `Field` wants them."""
    across = x.value_at((np.arange(columns) + 0.5) / columns)
    up = y.value_at((np.arange(rows) + 0.5) / rows)
    return np.stack(np.meshgrid(across, up), axis=-1)


def positive_regions(weights: np.ndarray, x: Axis, y: Axis) -> np.ndarray:
    """Return, for each set of w's, the part of the panel where all have w₀ + w₁x + w₂y > 0.

    Shape (sets, cuts, 3) gives (sets, 4 + cuts, 2): a region with fewer corners repeats its last.
    It reaches a little past the panel, so that an outline shows only on the real boundaries.
    """
    (left, right), (bottom, top) = ((a.value_at(-0.02), a.value_at(1.02)) for a in (x, y))
    # A corner is the complex number x + iy: numpy is slow along an axis as short as a pair.
    box = np.array([left, right, right, left]) + 1j * np.array([bottom, bottom, top, top])
    corners = np.tile(box, (len(weights), 1))
    for w in np.swapaxes(weights, 0, 1):
        z = w[:, :1] + w[:, 1:2] * corners.real + w[:, 2:] * corners.imag
        previous = np.arange(z.shape[1]) - 1
        starts = corners[:, previous]
        z_start = z[:, previous]
        crosses = (z > 0) != (z_start > 0)
        t = np.divide(z_start, z_start - z, out=np.zeros(z.shape), where=crosses)
        # Each edge offers the spot where it crosses the line, and its own end.
        offered = np.stack([starts + t * (corners - starts), corners], axis=2)
        kept = np.stack([crosses, z > 0], axis=2)
        counts = kept.sum(axis=(1, 2))[:, None]
        places = counts.cumsum(axis=0) - counts + np.minimum(np.arange(z.shape[1] + 1), counts - 1)
        corners = np.append(offered[kept], box[0])[np.where(counts, places, -1)]
    return np.stack([corners.real, corners.imag], axis=-1)


def winning_regions(weights: np.ndarray, x: Axis, y: Axis) -> np.ndarray:
    """Return for each frame's matrix W, and each class, where that class's score is the highest."""
    frames, K, _ = weights.shape
    leads = (weights[:, :, None] - weights[:, None])[:, ~np.eye(K, dtype=bool)]
    return positive_regions(leads.reshape(frames * K, K - 1, 3), x, y).reshape(frames, K, -1, 2)


def half_plane(w: np.ndarray, x: Axis, y: Axis) -> np.ndarray:
    """Return four far-off corners that enclose w₀ + w₁x + w₂y > 0, the first two on the line.

    Unlike a clipped region it always has the same corners, so it can glide from one w to the next.
    With w₁ = w₂ = 0 the line lies outside the panel. Shape (..., 3) gives (..., 4, 2).
    """
    center = np.array([x.value_at(0.5), y.value_at(0.5)])
    span = np.array([x.high - x.low, y.high - y.low])
    score = w[..., :1] + w[..., 1:] @ center[:, None]
    normal = w[..., 1:] * span  # in units of the panel's size
    length = np.hypot(normal[..., :1], normal[..., 1:])
    outside = np.where(score > 0, 2.0, -2.0)
    distance = np.divide(score, length, out=outside, where=np.abs(score) < 2 * length)
    normal = np.where(length > 0, normal / np.where(length > 0, length, 1), (1, 0))
    foot = -distance * normal
    along = normal[..., ::-1] * (-20, 20)
    corners = [foot - along, foot + along, foot + along + 20 * normal, foot - along + 20 * normal]
    return np.asarray(center + span * np.stack(corners, axis=-2))


def traced_regions(
    label_at: Callable[[np.ndarray], np.ndarray], count: int, x: Axis, y: Axis, cells: int = 90
) -> list[list[np.ndarray]]:
    """Return the outlines of the regions where `label_at(points)` is 0, 1, ... count − 1.

    A grid finds the cell edges that a boundary crosses, and bisection finds where on each edge.
    So the outlines are smooth, and need nothing from a model but its answers.
    """

    def labels(indices: np.ndarray) -> np.ndarray:
        fractions = (indices - 0.5) / (cells - 2)  # half a cell past the panel on every side
        points = np.column_stack([x.value_at(fractions[:, 0]), y.value_at(fractions[:, 1])])
        return np.asarray(label_at(points))

    nodes = np.array(np.meshgrid(np.arange(cells), np.arange(cells)), dtype=float)
    on_grid = labels(nodes.reshape(2, -1).T).reshape(cells, cells)
    rings = [(c, ring) for c in range(count) for ring in rings_above(0.5, on_grid == c, nodes)]
    if not rings:
        return [[] for _ in range(count)]
    sizes = [len(ring) for _, ring in rings]
    corners = np.concatenate([ring for _, ring in rings])

    crossing = np.flatnonzero((corners % 1 != 0).any(axis=1))
    if len(crossing):
        # The regions on both sides of a boundary cross the same edges, which are searched once.
        edges, edge_of = np.unique(corners[crossing] @ (1, 1j), return_inverse=True)
        middle = np.column_stack([edges.real, edges.imag])
        a = np.floor(middle)
        b = np.ceil(middle)
        at_a = on_grid[a[:, 1].astype(int), a[:, 0].astype(int)]
        for _ in range(4):
            like_a = (labels(middle) == at_a)[:, None]
            a, b = np.where(like_a, middle, a), np.where(like_a, b, middle)
            middle = (a + b) / 2
        corners[crossing] = middle[edge_of]

    fractions = (corners - 0.5) / (cells - 2)
    points = np.column_stack([x.value_at(fractions[:, 0]), y.value_at(fractions[:, 1])])
    regions: list[list[np.ndarray]] = [[] for _ in range(count)]
    for (c, _), ring in zip(rings, np.split(points, np.cumsum(sizes)[:-1])):
        regions[c].append(ring)
    return regions


def rings_above(level: float, values: np.ndarray, nodes: np.ndarray) -> list[np.ndarray]:
    """Return the outlines of where a grid's values exceed a level; holes wind the other way.

    `nodes` holds the grid's x and its y. Between two nodes, the value changes along a line.
    """
    x, y = nodes
    # `contour_generator` would take longer to look for NaNs than the tracing takes.
    tracer = contourpy.SerialContourGenerator(
        x,
        y,
        values.astype(float),
        np.zeros(values.shape, dtype=bool),  # No node is left out.
        corner_mask=False,
        line_type=contourpy.LineType.Separate,
        fill_type=contourpy.FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )
    (corners,), (offsets,) = tracer.filled(level, np.inf)  # type: ignore[misc]
    if corners is None or offsets is None:
        return []
    return np.split(corners, offsets[1:-1])
