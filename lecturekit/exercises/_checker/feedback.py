"""What a check tells the student."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import islice
from typing import Any

import numpy as np

from lecturekit.exercises._checker.comparing import unwrapped

_MOST_LETTERS = 400
NOT_ATTEMPTED, NOT_YET, RIGHT = "not attempted", "not yet", "right"
_LOOKS = {NOT_ATTEMPTED: ("○", "#8a929e"), NOT_YET: ("✗", "#e07b00"), RIGHT: ("✓", "#009e73")}

# Advice that speaks of cells. A page has none, and puts its own words in their place.
RUN_CELL_AGAIN = "run the cell again. Stuck? Run `exercises.{name}.hint()`"
RUN_CELLS_ABOVE = "run the cells above this one"
RUN_ITS_CELL = "run its cell"


@dataclass
class Feedback:
    """An outcome, a message, rows of evidence, for a loop a player, and for a task its help.

    `slip` is the diagnosis of the named slip that the answer matched, or "".
    """

    outcome: str
    message: str
    evidence: dict[str, str] = field(default_factory=dict)
    make_scene: Callable[[], Any] | None = None
    hints: Sequence[str] = ()
    solution: str = ""
    slip: str = ""

    @cached_property
    def player(self) -> Any:
        if self.make_scene is None:
            return None
        from lecturekit.player import Player

        return Player(self.make_scene, {})

    def __repr__(self) -> str:
        rows = [f"{name}: {value}" for name, value in self.evidence.items()]
        return "\n".join([f"{self.outcome.capitalize()}. {self.message}", *rows])

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self.html(), "text/plain": repr(self)}, raw=True)
        if self.player is not None:
            display(self.player)

    def html(self) -> str:
        sign, color = _LOOKS[self.outcome]
        rows = "".join(
            f'<span>{escape(name)}</span><code style="white-space:pre-wrap;background:none">'
            f"{escape(value)}</code>"
            for name, value in self.evidence.items()
        )
        folds = {f"Hint {number}": _marked_up(hint) for number, hint in enumerate(self.hints, 1)}
        if self.solution:
            folds["Solution"] = f"<pre>{escape(self.solution)}</pre>"
        help = "".join(f"<details><summary>{k}</summary>{v}</details>" for k, v in folds.items())
        return (
            f'<div class="lk-check" style="border-left:4px solid {color};padding:.3em .8em">'
            f"<b>{sign} {self.outcome.capitalize()}.</b> {_marked_up(self.message)}"
            '<div style="display:grid;grid-template-columns:auto 1fr;gap:.2em 1em;'
            f'align-items:baseline;margin-top:.3em">{rows}</div>{help}</div>'
        )


def _marked_up(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def shown(value: Any) -> str:
    """Return a value as a student would type it, cut off if it is long."""
    try:
        value = unwrapped(value)
        if isinstance(value, np.ndarray) and value.size > 60:
            return f"an array of shape {value.shape}"
        text = repr(_plain(value))
    except Exception:
        return f"{type_in_words(value)} that cannot be shown"
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]} …"


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(f"{value:.6g}")
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value[:_MOST_LETTERS]))
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in islice(value.items(), _MOST_LETTERS)}
    return value


def type_in_words(value: Any) -> str:
    """Return "a list" or "an int"; numpy's scalars go by Python's names."""
    name = type(value.item() if isinstance(value, np.generic) else value).__name__
    name = {"ndarray": "array", "str": "string"}.get(name, name)
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"


def call_in_words(function: Any, case: tuple[Any, ...]) -> str:
    """Return the arguments of a call, one to a line."""
    names = inspect.signature(function).parameters
    return "\n".join(f"{name} = {shown(value)}" for name, value in zip(names, case))
