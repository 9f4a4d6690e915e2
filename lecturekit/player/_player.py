"""The Player: a function from controls to a Scene, kept on screen."""

import threading
import uuid
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from lecturekit._files import replacing
from lecturekit.player import static_page
from lecturekit.player._history import History
from lecturekit.player._widget import Canvas, close_widget, retire_older
from lecturekit.player.controls import defaults_of, make_control, trait_of
from lecturekit.player.links import read_link
from lecturekit.player.source import Source
from lecturekit.player.stored_settings import Settings
from lecturekit.player.wire import seconds_per_frame
from lecturekit.scene import PointSet, Scene
from lecturekit.scene.drawing import Drawing

_FORMATS = (".html", ".gif", ".png", ".pdf", ".svg")


def explore(function: Callable[..., Scene], /, **controls: Any) -> "Player":
    """Return a player for `function(**values)`, which is called again when a control changes.

    Controls are written as for `ipywidgets.interact`, and start at the function's defaults.
    A `Handle` is a spot to drag, and a `PointSet` is data to edit with the mouse.
    """
    return Player(function, controls, defaults_of(function))


class Player:
    """An animation with its controls, as `animate` and `explore` return it.

    `scene` is what it shows, `frame` the current frame, and `controls` its controls by name.
    """

    def __init__(
        self,
        function: Callable[..., Scene],
        controls: Mapping[str, Any],
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        starts = defaults or {}
        ready = {n: make_control(n, given, starts.get(n, ...)) for n, given in controls.items()}
        self.controls = ready
        self.source = Source(function, ready)  # for the tools that store a player
        self._lock = threading.RLock()  # A kernel may deliver each widget's messages on a thread.
        start = (0, int(self.scene.start))
        self._canvas = Canvas(
            name=uuid.uuid4().hex, packed=self.source.packed(), ordered=start, rested=start
        )
        self._canvas.on_msg(self._on_request)
        row = ipywidgets.Box(self.source.widgets).add_class("lk-controls")
        self._box = ipywidgets.VBox([row, self._canvas]).add_class("lk-app")
        made = [one for name, one in ready.items() if one is not controls[name]]
        self._owned = [self._box, row, self._canvas, *made]
        for widget in self.source.widgets:
            widget.observe(self._refresh, trait_of(widget))
        self._history = History(self.controls, lambda: self._canvas.is_gripped)
        self._canvas.observe(lambda _change: self._history.end_gesture(), "grips")
        retire_older(self._close)

    @property
    def scene(self) -> Scene:
        return self.source.scene

    @property
    def _drawing(self) -> Drawing:
        return self.source.drawing

    @property
    def frame(self) -> int:
        return min(self._canvas.frame, len(self.scene) - 1)

    @frame.setter
    def frame(self, frame: int) -> None:
        if not -len(self.scene) <= frame < len(self.scene):
            raise IndexError(f"There is no frame {frame}. Choose 0 to {len(self.scene) - 1}.")
        self._canvas.go_to(int(frame) % len(self.scene))

    @property
    def data(self) -> PointSet:
        """The points as they are now, after any edits with the mouse."""
        for data in self.source.controls_of(PointSet).values():
            return data
        raise AttributeError("This player has no data. Give explore() a PointSet as a control.")

    def save(self, path: str | PathLike[str], *, controls: bool = False) -> None:
        """Write the whole run (.html, .gif) or the current frame (.png, .pdf, .svg).

        With `controls`, a page also holds the runs for a grid of settings, to switch between.
        """
        from lecturekit.scene import stills  # matplotlib is slow to import

        path = Path(path)
        suffix = path.suffix.lower()
        if suffix not in _FORMATS:
            raise ValueError(f"Cannot write {path.name!r}. End the name in {', '.join(_FORMATS)}.")
        if controls and suffix != ".html":
            raise ValueError("Only a web page can have controls. End the name in .html.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            if suffix == ".html":
                settings = Settings(self).inline() if controls else None
                draft.write_text(
                    static_page.page(path.stem, self._fragment(settings)), encoding="utf-8"
                )
            elif suffix == ".gif":
                stills.save_gif(self._drawing, draft, seconds_per_frame(self.scene))
            else:
                stills.save_still(self._drawing, self.frame, draft)

    def __repr__(self) -> str:
        return f"<Player: frame {self.frame} of {len(self.scene)}>"

    def _ipython_display_(self) -> None:
        if self._box.comm is not None:
            # Written out, since Colab's ipywidgets 7 has no `_repr_mimebundle_`.
            view = {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id}
            display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        # Front ends never fall back from a widget to HTML, so both are sent; one hides the other.
        # This comes second, so that nobody waits for matplotlib to paint its poster.
        display({"text/html": self._fragment(), "text/plain": repr(self)}, raw=True)

    def _refresh(self, _change: Any = None) -> None:
        with self._lock:
            self._canvas.busy = True  # The page says so only if it lasts.
            with self._canvas.hold_sync():  # One message brings the result and ends the wait.
                try:
                    # The old drawing is freed only once the new one is on its way.
                    _old, self.source.drawing = self._drawing, self.source.build()
                    self._canvas.packed, self._canvas.error = self.source.packed(), ""
                except (Exception, KeyboardInterrupt) as error:  # The last good picture stays.
                    self._canvas.error = f"{type(error).__name__}: {error}"
                finally:
                    self._canvas.busy = False

    def _fragment(self, settings: dict[str, Any] | None = None) -> str:
        from lecturekit.scene.stills import poster

        packed = self.source.packed(compression=6, start=self.frame)
        caption = self.scene.captions[self.frame]
        picture = poster(self._drawing, self.frame)
        return static_page.fragment(self._canvas.name, packed, picture, caption, settings)

    def _on_request(self, _widget: Any, request: dict[str, Any], _buffers: Any = ()) -> None:
        """Answer the browser, which sends its next request only after that."""
        text = ""
        try:
            with self._lock:
                text = self._act(request)
        except (Exception, KeyboardInterrupt) as error:
            self._canvas.error = f"{type(error).__name__}: {error}"
        self._canvas.send({"id": request.get("id"), "text": text})

    def _act(self, request: dict[str, Any]) -> str:
        action, panel = request["action"], request["panel"]
        if action == "undo":
            self._history.undo()
            self._refresh()
            return ""
        if action == "reset":
            self._history.reset({})
            self._refresh()
            return ""
        if action == "show":
            link = read_link(request["link"], self.source)
            self._history.reset(link.values)
            self._refresh()
            return str(link.frame_in(self.scene))
        x, y = self._drawing.sheets[panel].area.to_data(request["x"], request["y"])
        if action == "probe":
            probe = self.scene.panels[panel].probe
            return probe(min(request["frame"], len(self.scene) - 1), x, y) if probe else ""
        self._history.remember(request.get("gesture"))
        if action == "handle":
            self.controls[request["name"]].move_to(x, y)
        elif action == "move":
            self.data.move(request["row"], x, y)
        elif action == "add":
            self.data.add(x, y, request["code"])
        elif action == "relabel":
            self.data.relabel(request["row"])
        elif action == "remove":
            self.data.remove(request["row"])
        self._refresh()
        return ""

    def _close(self) -> None:
        for widget in self.source.widgets:
            widget.unobserve(self._refresh, trait_of(widget))
        self._canvas.on_msg(self._on_request, remove=True)
        self._history.close()
        for widget in self._owned:
            close_widget(widget)
        # IPython keeps every cell's result, so let go of the bulk. It is redrawn if asked for.
        self._canvas.packed = b""
        del self.source.drawing
