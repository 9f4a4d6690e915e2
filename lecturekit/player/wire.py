"""Pack a drawing for the browser. `web/decode.js` is the other half.

The bytes are zlib-compressed: the header's length (uint32), the header (JSON, padded to a multiple
of four bytes), and every number as a float32. A track in the header is [start, length, length, …]:
where its numbers begin, and how many belong to each frame. The values in a table are float64s, and
take two places each.
"""

import json
import struct
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np

from lecturekit.scene import Panel, Scene
from lecturekit.scene.drawing import Drawing, Sheet
from lecturekit.scene.layers import Layer
from lecturekit.scene.palette import COLORS, ROLE_COLORS, SHAPES
from lecturekit.scene.tables import Table
from lecturekit.scene.tracks import Track, frames_of


def seconds_per_frame(scene: Scene) -> float:
    """Return the scene's own pace, or one that plays a long run in about ten seconds."""
    if scene.seconds:
        return scene.seconds
    if len(scene) > 45:
        return max(1 / 60, 10 / len(scene))
    is_staged = any(mark.during for panel in scene.panels for mark in panel.marks)
    return 2.0 if is_staged else 0.9


class Parcel:
    """The numbers of one or more drawings. A track that they have in common is stored once."""

    def __init__(self) -> None:
        self._starts: dict[bytes, int] = {}
        self.count = 0

    def header(self, drawing: Drawing) -> dict[str, Any]:
        """Take in a drawing's numbers, and return the rest of it."""
        scene = drawing.scene
        return {
            "sheets": [
                self._sheet(one) | _facts(panel) for one, panel in zip(drawing.sheets, scene.panels)
            ],
            "legend": [{"label": label, **self._sheet(s)} for label, s in drawing.legend.items()],
            "captions": [str(caption) for caption in scene.captions],
            "coloredWords": list(scene.colored_words.items()),
            "questions": {
                int(frame): [asdict(q) | {"options": list(q.options.items())} for q in questions]
                for frame, questions in scene.questions.items()
            },
            "start": int(scene.start),
            "note": scene.note,
            "columns": scene.columns,
            "seconds": seconds_per_frame(scene),
            "colors": COLORS,
            "paper": ROLE_COLORS["paper"],
            "shapes": list(SHAPES.values()),
        }

    def sealed(self, header: Any, compression: int) -> bytes:
        text = json.dumps(
            header, separators=(",", ":"), default=lambda n: n.item(), check_circular=False
        ).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I", len(text)) + text + b"".join(self._starts)
        return zlib.compress(body, compression)

    def _sheet(self, one: Sheet) -> dict[str, Any]:
        area = [one.area.left, one.area.top, one.area.width, one.area.height]
        layers = [self._layer(each) for each in one.layers]
        return {"width": one.width, "height": one.height, "area": area, "layers": layers}

    def _layer(self, one: Layer) -> dict[str, Any]:
        tracks = {name: self._track(each) for name, each in one.tracks.items()}
        layer = {"kind": one.kind, "style": one.style, "texts": one.texts, "tracks": tracks}
        if one.table:
            layer["table"] = self._table(one.table)
        return layer

    def _table(self, table: Table) -> dict[str, Any]:
        columns: list[dict[str, Any]] = []
        for name, cells in table.columns:
            if cells.values.dtype.kind in "iuf":
                start = self._stored(cells.values.astype("<f8"))
                columns.append({"name": name, "values": [start, *(2 * n for n in cells.lengths)]})
            else:
                frames = np.split(cells.values.astype(str), np.cumsum(cells.lengths)[:-1])
                columns.append({"name": name, "words": [frame.tolist() for frame in frames]})
        return {"label": table.label, "columns": columns, "counts": table.counts}

    def _track(self, one: Track) -> list[int]:
        lengths = one.lengths if one.values.ndim == 1 else [2 * n for n in one.lengths]
        return [self._stored(one.values.astype("<f4")), *lengths]

    def _stored(self, values: np.ndarray) -> int:
        """Keep some numbers unless they are here already, and return where they begin."""
        numbers = values.tobytes()
        if numbers not in self._starts:
            self._starts[numbers] = self.count
            self.count += len(numbers) // 4
        return self._starts[numbers]


def pack(drawing: Drawing, extras: dict[str, Any], compression: int = 1) -> bytes:
    """Return the drawing as bytes, with `extras` added to the header."""
    parcel = Parcel()
    return parcel.sealed(parcel.header(drawing) | extras, compression)


def _facts(panel: Panel) -> dict[str, Any]:
    titles = [str(title) for title in frames_of(panel.title)]
    return {"probe": panel.probe is not None, "summary": _summary(panel), "titles": titles}


def _summary(panel: Panel) -> str:
    """Return what a screen reader says of a panel."""
    title = panel.title if isinstance(panel.title, str) else ""
    axes = " against ".join(filter(None, [panel.y.label, panel.x.label]))
    return ": ".join(filter(None, [title, axes])) or "Diagram, described by the caption"
