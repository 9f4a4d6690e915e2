"""Fixed places for the label of a cluster or of a region. Spots are x + iy, in pixels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lecturekit.scene.anchors import Places
from lecturekit.scene.axes import UNIT, PlotArea
from lecturekit.scene.crowd import Crowd, is_inside, spots_of
from lecturekit.scene.layers import Layer

_CLEAR = 7 + 7j  # No point is this near to a cluster's label,
_NEAR = 30 + 30j  # and some of its own are this near.
_CLOUD = 45 + 45j
_MOST_PLACES = 24


class _Clusters:
    """The still crowds of points in one panel."""

    def __init__(self, groups: Sequence[np.ndarray], area: PlotArea) -> None:
        self._area = area
        self._groups = [spots[is_inside(spots, area)] for spots in groups]
        self._crowd = Crowd.of_groups(area, [*self._groups, np.concatenate(self._groups)])

    def places_by(self, number: int, half: complex, side: complex | None) -> Places | None:
        """Return free spots with a cluster's points nearby, and few of any other's."""
        own = self._groups[number]
        if not len(own):
            return None
        # A class may have several clouds, with another class at its mean.
        densest = own[self._crowd.under(own, _CLOUD, number).argmax()]
        middle = own[abs(own - densest) < 1.5 * abs(_CLOUD)].mean()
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


def places_by_cluster(
    layer: Layer, clusters: list[Layer], half: complex, side: complex | None, area: PlotArea
) -> Places | None:
    """Return the places for the label of one of a panel's clusters."""
    groups = tuple(spots_of(one.at("xy", 0)).tobytes() for one in clusters)
    number = [one is layer for one in clusters].index(True)
    return _places_by(groups, replace(area, x=UNIT, y=UNIT), number, half, side)


@lru_cache(maxsize=32)  # Most refits leave the data as it is.
def _places_by(
    groups: tuple[bytes, ...], area: PlotArea, number: int, half: complex, side: complex | None
) -> Places | None:
    return _clusters(groups, area).places_by(number, half, side)


@lru_cache(maxsize=1)
def _clusters(groups: tuple[bytes, ...], area: PlotArea) -> _Clusters:
    return _Clusters([np.frombuffer(spots, complex) for spots in groups], area)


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
