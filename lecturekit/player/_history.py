"""What has changed in a player, so that it can be taken back."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import deepcopy
from typing import Any, TypeAlias

import ipywidgets
from traitlets import Bunch

from lecturekit.player._menus import Menu, position_of
from lecturekit.player.controls import Handle, trait_of
from lecturekit.scene import PointSet

_MOST_STEPS = 100

Control: TypeAlias = Handle | PointSet | ipywidgets.DOMWidget
Snapshot = list[tuple[Control, Any]]  # some controls, each with the state that it had


class History:
    """One step for each gesture: a drag, a key press, a choice from a menu or a spell of typing.

    While `is_gripped()`, the changes of one widget are one step.
    """

    def __init__(self, controls: Mapping[str, Any], is_gripped: Callable[[], bool]) -> None:
        self._controls = controls
        self._is_gripped = is_gripped
        self._edited = [one for one in controls.values() if isinstance(one, Handle | PointSet)]
        self._widgets = [one for one in controls.values() if isinstance(one, ipywidgets.DOMWidget)]
        self._start = _snapshot([*self._edited, *self._widgets])
        self._steps: deque[Snapshot] = deque(maxlen=_MOST_STEPS)
        self._gesture: Hashable = None
        self._is_restoring = False
        for widget in self._widgets:
            widget.observe(self._remember_widget, trait_of(widget))

    def remember(self, gesture: Hashable) -> None:
        """Call this before a handle or a point changes. The moves of one drag share a gesture."""
        if gesture is None or gesture != self._gesture:
            self._steps.append(_snapshot(self._edited))
        self._gesture = gesture

    def end_gesture(self) -> None:
        """Make the next change a step of its own, even if it is of the same widget."""
        self._gesture = None

    def undo(self) -> None:
        if self._steps:
            self._restore(self._steps.pop())

    def reset(self, values: Mapping[str, Any]) -> None:
        """Go back to the lesson's data and settings, but for these values. That can be undone."""
        self._steps.append(_snapshot([*self._edited, *self._widgets]))
        named = [(self._controls[name], value) for name, value in values.items()]
        others = [pair for pair in self._start if all(pair[0] is not one for one, _ in named)]
        self._restore(others + [(one, _state_at(one, value)) for one, value in named])

    def close(self) -> None:
        for widget in self._widgets:
            widget.unobserve(self._remember_widget, trait_of(widget))

    def _remember_widget(self, change: Bunch) -> None:
        if self._is_restoring or (change.owner is self._gesture and self._is_gripped()):
            return
        self._steps.append([(change.owner, change.old)])
        self._gesture = change.owner

    def _restore(self, snapshot: Snapshot) -> None:
        self.end_gesture()
        self._is_restoring = True
        try:
            for control, state in snapshot:
                if isinstance(control, Handle | PointSet):
                    control.__dict__.update(deepcopy(state))
                else:
                    setattr(control, trait_of(control), state)
        finally:
            self._is_restoring = False


def _snapshot(controls: Iterable[Control]) -> Snapshot:
    return [(control, _state_of(control)) for control in controls]


def _state_of(control: Control) -> Any:
    if isinstance(control, Handle | PointSet):
        return deepcopy(vars(control))
    return getattr(control, trait_of(control))


def _state_at(control: Control, value: Any) -> Any:
    if isinstance(control, Handle):
        return {"x": value[0], "y": value[1]}
    if isinstance(control, Menu):
        return position_of(value, [choice for _, choice in control.options])
    return value
