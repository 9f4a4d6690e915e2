"""What the mouse has changed in a player, so that it can be taken back."""

from collections import deque
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import ipywidgets

from lecturekit.player.controls import Handle, trait_of
from lecturekit.scene import PointSet

_MOST_STEPS = 100


class History:
    def __init__(self, controls: Mapping[str, Any]) -> None:
        self._edited = [one for one in controls.values() if isinstance(one, Handle | PointSet)]
        widgets = [one for one in controls.values() if isinstance(one, ipywidgets.DOMWidget)]
        self._settings = [(widget, getattr(widget, trait_of(widget))) for widget in widgets]
        self._start, self._gesture = self._state(), None
        self._steps = deque[list[dict[str, Any]]](maxlen=_MOST_STEPS)

    def remember(self, gesture: Any) -> None:
        """Call this before a change. All the moves of one drag share a gesture, and one undo."""
        if gesture is None or gesture != self._gesture:
            self._steps.append(self._state())
        self._gesture = gesture

    def undo(self) -> None:
        if self._steps:
            self._restore(self._steps.pop())

    def reset(self) -> None:
        """Go back to the lesson's data and settings. An undo brings the edited data back."""
        self.remember(None)
        self._restore(self._start)
        for widget, value in self._settings:
            setattr(widget, trait_of(widget), value)

    def _state(self) -> list[dict[str, Any]]:
        return [deepcopy(vars(one)) for one in self._edited]

    def _restore(self, state: list[dict[str, Any]]) -> None:
        self._gesture = None
        for one, values in zip(self._edited, deepcopy(state)):
            vars(one).update(values)
