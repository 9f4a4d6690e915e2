"""The live end of a player: an anywidget, and the clean-up of those no longer shown."""

from collections.abc import Callable
from typing import NamedTuple

import anywidget
import ipywidgets
import traitlets
from IPython import get_ipython

from lecturekit.player.static_page import script, stylesheet

MOST_LIVE_PLAYERS = 30


class Canvas(anywidget.AnyWidget):
    """The state that Python and `web/live.js` share."""

    # Text, not paths: anywidget watches a path, and that keeps closed widgets in memory.
    _esm = script("loader")
    _css = stylesheet()

    code = traitlets.Unicode(script("live")).tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)
    packed = traitlets.Bytes().tag(sync=True)
    # Messages can cross, so each side has a frame of its own, as (number of the order, frame).
    ordered = traitlets.Tuple((0, 0)).tag(sync=True)  # where Python last sent the player
    rested = traitlets.Tuple((0, 0)).tag(sync=True)  # where the page stopped, after which order
    grips = traitlets.Int().tag(sync=True)  # how often a drag or a spell of typing has begun
    is_gripped = traitlets.Bool().tag(sync=True)  # whether that or a held key came last
    busy = traitlets.Bool().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)

    @property
    def frame(self) -> int:
        """Where the page has stopped, unless it had not heard the latest order by then."""
        is_current = self.rested[0] == self.ordered[0]
        return int(self.rested[1] if is_current else self.ordered[1])

    def go_to(self, frame: int) -> None:
        self.ordered = (self.ordered[0] + 1, frame)


def close_widget(widget: ipywidgets.Widget) -> None:
    """Close a widget and its parts, which ipywidgets would otherwise keep for ever."""
    for part in (getattr(widget, "layout", None), getattr(widget, "style", None), widget):
        if isinstance(part, ipywidgets.Widget):
            part.close()


class _Entry(NamedTuple):
    cell: str | None
    run: str | None
    close: Callable[[], None]


_live: list[_Entry] = []


def retire_older(close: Callable[[], None]) -> None:
    """Register a new player; close those from earlier runs of its cell, and the oldest of many."""
    shell = get_ipython()
    request = shell.get_parent() if hasattr(shell, "get_parent") else {}
    about = request.get("metadata", {})
    cell = about.get("cellId") or about.get("colab", {}).get("cell_id")
    run = request.get("header", {}).get("msg_id")
    _live.append(_Entry(cell, run, close))
    replaced = [entry for entry in _live if cell and entry.cell == cell and entry.run != run]
    for entry in replaced or _live[:-MOST_LIVE_PLAYERS]:
        _live.remove(entry)
        entry.close()
