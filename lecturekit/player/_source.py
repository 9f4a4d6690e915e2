"""A function from controls to a Scene, and its drawing. Nothing here is on screen."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import ipywidgets
import numpy as np

from lecturekit.player.controls import Handle, describe, value_of
from lecturekit.player.wire import pack
from lecturekit.scene import PointSet, Scene
from lecturekit.scene.drawing import Drawing, draw


class Source:
    """What a player shows at one setting of its controls."""

    def __init__(self, function: Callable[..., Scene], controls: dict[str, Any]) -> None:
        self._function = function
        self.controls = controls
        self._widgets = list(self._controls_of(ipywidgets.DOMWidget).values())

    @property
    def scene(self) -> Scene:
        return self._drawing.scene

    @property
    def frame(self) -> int:
        return self.scene.start

    @property
    def _note(self) -> str:
        notes = [self.scene.note, *(data.note for data in self._controls_of(PointSet).values())]
        notes += [str(caught.message) for caught in self._warnings]
        return " ".join(dict.fromkeys(note.strip() for note in notes if note))

    def _controls_of(self, kind: type) -> dict[str, Any]:
        return {name: one for name, one in self.controls.items() if isinstance(one, kind)}

    @cached_property
    def _drawing(self) -> Drawing:
        return self._build()

    def _build(self) -> Drawing:
        """Draw the scene for the controls' values. Its warnings are kept, to show beneath it."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            # A deprecation that one library finds in another is nothing that a student can mend.
            warnings.filterwarnings("ignore", "", DeprecationWarning, "(?!__main__|lecturekit)")
            scene = self._function(**{name: value_of(c) for name, c in self.controls.items()})
            if not isinstance(scene, Scene):
                raise TypeError(f"The function must return a Scene, not {type(scene).__name__}.")
            drawing = draw(scene)
        self._warnings = caught
        return drawing

    def _packed(self, compression: int = 1, **overrides: Any) -> bytes:
        return pack(self._drawing, self._extras() | overrides, compression)

    def _extras(self) -> dict[str, Any]:
        """Return what the browser needs to know besides the drawing."""
        handles = []
        for name, handle in self._controls_of(Handle).items():
            area = self._drawing.sheets[handle.panel].area
            x, y = area.to_pixels(np.array([handle.value], dtype=float))[0]
            handles.append({"name": name, "panel": handle.panel, "x": x, "y": y})
        sets = list(self._controls_of(PointSet).values())
        return {
            "handles": handles,
            "classes": sets[0].class_names if sets else None,
            "settings": [describe(widget) for widget in self._widgets],
            "typed": [w.value for w in self._widgets if hasattr(w, "placeholder")],
            "note": self._note,
        }
