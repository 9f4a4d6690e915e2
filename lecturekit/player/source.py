"""A function from controls to a Scene, and its drawing. Nothing here is on screen."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import ipywidgets
import numpy as np
from threadpoolctl import ThreadpoolController

from lecturekit.player.controls import Handle, describe, value_of
from lecturekit.player.wire import pack
from lecturekit.scene import PointSet, Scene
from lecturekit.scene.drawing import Drawing, draw

_thread_pools = cache(ThreadpoolController)  # Finding them takes as long as a refit.


class Source:
    """What a player shows at one setting of its controls."""

    def __init__(self, function: Callable[..., Scene], controls: dict[str, Any]) -> None:
        self._function = function
        self.controls = controls
        self.widgets = list(self.controls_of(ipywidgets.DOMWidget).values())
        self.warnings: list[warnings.WarningMessage] = []

    @cached_property
    def drawing(self) -> Drawing:
        return self.build()

    @property
    def scene(self) -> Scene:
        return self.drawing.scene

    @property
    def warning(self) -> str:
        """What the function warned of, and which of the points are not drawn."""
        texts = [data.note for data in self.controls_of(PointSet).values()]
        texts += [str(caught.message) for caught in self.warnings]
        return " ".join(dict.fromkeys(text.strip() for text in texts if text))

    def controls_of(self, kind: type) -> dict[str, Any]:
        return {name: one for name, one in self.controls.items() if isinstance(one, kind)}

    def at(self, values: Mapping[str, Any]) -> "Source":
        """Return a stand-in whose controls have these values. No widget changes."""
        controls = dict(self.controls)
        for name, value in values.items():
            if isinstance(controls[name], Handle):
                controls[name] = replace(controls[name], x=value[0], y=value[1])
            else:
                controls[name] = ipywidgets.fixed(value)
        other = Source(self._function, controls)
        other.widgets = self.widgets
        return other

    def build(self) -> Drawing:
        """Draw the scene for the controls' values. Its warnings are kept, to show beneath it."""
        # Idle threads of the linear algebra spin for a while, on the cores that the browser needs.
        with (
            _thread_pools().limit(limits=1, user_api="blas"),
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("always")
            # A deprecation that one library finds in another is nothing that a student can mend.
            warnings.filterwarnings("ignore", "", DeprecationWarning, "(?!__main__|lecturekit)")
            scene = self._function(**{name: value_of(c) for name, c in self.controls.items()})
            if not isinstance(scene, Scene):
                raise TypeError(f"The function must return a Scene, not {type(scene).__name__}.")
            drawing = draw(scene)
        self.warnings = caught
        return drawing

    def packed(self, compression: int = 1, **overrides: Any) -> bytes:
        return pack(self.drawing, self.extras() | overrides, compression)

    def extras(self) -> dict[str, Any]:
        """Return what the browser needs to know besides the drawing."""
        handles = []
        for name, handle in self.controls_of(Handle).items():
            area = self.drawing.sheets[handle.panel].area
            x, y = area.to_pixels(np.array([handle.value], dtype=float))[0]
            handles.append({"name": name, "panel": handle.panel, "x": x, "y": y})
        sets = list(self.controls_of(PointSet).values())
        return {
            "handles": handles,
            "classes": sets[0].class_names if sets else None,
            "settings": [describe(widget) for widget in self.widgets],
            "typed": [w.value for w in self.widgets if hasattr(w, "placeholder")],
            "warning": self.warning,
        }
