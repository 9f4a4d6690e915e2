"""Fixed places for the label of a cluster or of a region. Spots are x + iy, in pixels."""

from collections.abc import Sequence

import numpy as np

from lecturekit.scene.anchors import Places
from lecturekit.scene.axes import PlotArea
from lecturekit.scene.crowd import Crowd, is_inside, spots_of
from lecturekit.scene.layers import Layer

_CLEAR = 4 + 4j  # No point is this near to a cluster's label,
_NEAR = 26 + 26j  # and some of its own are this near.
_MOST_PLACES = 24


class Clusters:
    """The still crowds of points in one panel."""

    def __init__(self, layers: Sequence[Layer], area: PlotArea) -> None:
        self._area = area
        self._numbers = {id(layer): number for number, layer in enumerate(layers)}
        groups = [spots_of(layer.at("xy", 0)) for layer in layers]
        self._groups = [spots[is_inside(spots, area)] for spots in groups]
        self._crowd = Crowd.of_groups(area, [*self._groups, np.concatenate(self._groups)])

    def places_by(self, layer: Layer, half: complex, side: complex | None) -> Places | None:
        """Return free spots with a cluster's points nearby, and few of any other's."""
        number = self._numbers[id(layer)]
        if not len(self._groups[number]):
            return None
        middle = self._groups[number].mean()
        spots = _lattice(self._area, half, 12)
        if side is not None:
            spots = spots[abs(np.angle((spots - middle) / side)) < np.pi / 3]
        ours, everyone = self._crowd.under(spots, half + _NEAR, np.array([[number], [-1]]))
        others = everyone - ours
        costs = abs(spots - middle) + 25 * others - 4 * np.minimum(ours, 6)
        is_ours = ours > 3 * others
        spots = spots[is_ours][costs[is_ours].argsort(kind="stable")]
        free = spots[self._crowd.under(spots, half + _CLEAR, -1) == 0]
        return Places(free[:_MOST_PLACES, None], np.ones(1, dtype=bool))


def places_in_region(
    layer: Layer, half: complex, area: PlotArea, shown: np.ndarray
) -> Places | None:
    """Return spots that stay inside a region, the most central first."""
    present = np.array(layer.tracks["xy"].lengths) > 2
    frames = np.flatnonzero(shown & present)
    if len(frames) == 0:
        return None
    spots = _lattice(area, half, 18)
    for frame in {frames[0], frames[len(frames) // 2], frames[-1]}:
        for end in (-half.real, half.real):
            spots = spots[_encloses(layer, frame, spots + end)]
    if len(spots) == 0:
        return None
    return Places(spots[abs(spots - spots.mean()).argsort()[:_MOST_PLACES], None], present)


def _lattice(area: PlotArea, half: complex, step: float) -> np.ndarray:
    """Return spots all over the panel. They are few, so that a small edit seldom moves a label."""
    xs = area.left + np.arange(half.real + 2, area.width - half.real, 1.5 * step)
    ys = area.top + np.arange(half.imag + 2, area.height - half.imag, step)
    return np.asarray(xs + 1j * ys[:, None]).ravel()


def _encloses(layer: Layer, frame: int, spots: np.ndarray) -> np.ndarray:
    """Tell which spots lie in some outlines: a ray from those crosses an odd number of edges."""
    ends = spots_of(layer.at("xy", frame))
    paths = np.split(ends, layer.at("counts", frame).cumsum()[:-1])
    a = np.concatenate([np.roll(path, 1) for path in paths]) - spots[:, None]
    b = ends - spots[:, None]
    crosses = ((a.imag > 0) != (b.imag > 0)) & (((a.conj() * b).imag > 0) == (b.imag > 0))
    return np.asarray(crosses.sum(axis=1) % 2 == 1)
