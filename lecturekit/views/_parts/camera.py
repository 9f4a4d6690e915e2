"""Three dimensions on a flat panel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lecturekit.scene import Axis, Lines, Panel, PerFrame, Text
from lecturekit.scene.marks import Mark

_FLOOR = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 0)])
_HEIGHT = 0.75  # the cube is drawn a little flat, to suit a wide panel


class Camera:
    """A view of the unit cube. Per frame, it is turned (0 to 90) and tilted by some degrees."""

    def __init__(self, turns: Any, tilts: Any) -> None:
        self.turns, self.tilts = np.radians(turns), np.radians(tilts)

    @staticmethod
    def edge_on(normal: np.ndarray) -> tuple[float, float]:
        """Return a turn and a tilt from which a plane with this normal looks like a line."""
        flat = np.hypot(*normal[:2])
        bearing = np.arctan2(normal[1], normal[0])
        tilt = min(np.radians(14), np.arctan2(0.9 * _HEIGHT * flat, abs(normal[2])))
        # The line of sight, (sin turn, cos turn, −tan tilt / height), must lie in the plane.
        lean = np.arcsin(normal[2] * np.tan(tilt) / _HEIGHT / flat) if flat else 0.0
        turns = (np.degrees(np.array([lean, np.pi - lean]) - bearing) + 120) % 360 - 120
        return float(turns[np.abs(turns - 60).argmin()]), float(np.degrees(tilt))

    def project(self, points: Any, frame: Any) -> np.ndarray:
        """Return where points of the cube, shape (..., 3), land on the panel."""
        x, y, z = np.moveaxis(np.subtract(points, 0.5), -1, 0)
        turn = self.turns[frame]
        tilt = self.tilts[frame]
        across = x * np.cos(turn) - y * np.sin(turn)
        away = x * np.sin(turn) + y * np.cos(turn)
        return np.stack([across, _HEIGHT * z * np.cos(tilt) + away * np.sin(tilt)], axis=-1)

    def follow(self, points: Any) -> PerFrame:
        """Return the places of some fixed points on every frame."""
        return PerFrame(self.project(points, frame) for frame in range(len(self.turns)))

    def panel(self, marks: Sequence[Mark], labels: Sequence[Any], **options: Any) -> Panel:
        """Return the marks inside a frame whose three directions have these labels."""
        # A direction that points at the viewer has no length, and gets no label.
        upright = PerFrame(self.tilts < np.radians(75))
        deep = PerFrame(self.tilts > np.radians(8))
        frame = [
            Lines(self.follow(_FLOOR), color="muted", width=1),
            Lines(self.follow([(0, 1, 0), (0, 1, 1)]), color="muted", width=1),
        ]
        left: dict[str, Any] = {"offset": (-16, -8), "align": "right", "visible": deep}
        names = [
            Text(self.follow((0.5, 0, 0)), labels[0], offset=(14, -24), halo=True),
            Text(self.follow((0, 0.5, 0)), labels[1], halo=True, **left),
            Text(self.follow((0, 1, 1)), labels[2], offset=(0, 14), halo=True, visible=upright),
        ]
        options = {"width": 640, "height": 420, "axes": False, "equal": True, **options}
        return Panel(Axis(-1.05, 1.05), Axis(-0.72, 0.72), [*frame, *marks, *names], **options)
