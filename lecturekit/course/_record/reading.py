"""The one reader of Jupyter's outputs. It chooses among an output's forms for every writer."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bs4 import BeautifulSoup

from lecturekit.course._markup import scrollable
from lecturekit.course._record.orders import PLAYER
from lecturekit.course._record.outputs import (
    Failure,
    Html,
    Note,
    Output,
    Picture,
    Printed,
    Problems,
    Prose,
    StoredPlayer,
)
from lecturekit.problems.page import POOL

Json = Mapping[str, Any]

CONTROL = Note("A control stands here when the lesson runs in Jupyter.")
UNKNOWN = Note("This output shows when the lesson runs in Jupyter.")
INTERACTIVE = Note("This output needs a browser, and cannot be printed.")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_PICTURES = ["image/svg+xml", "image/gif", "image/png", "image/jpeg", "image/webp"]
_ALT = "The figure that this code draws"
_BAR = re.compile(r"^.*(\d%\||\[[\d:]+[<,].*(/s|s/\w+)\]).*\n?", re.M)  # a line of tqdm's
_WIPED = re.compile(r"[^\n]*\r(?!\n)")  # A carriage return starts its line anew.
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")  # a terminal's colors and movements
_PLACEHOLDER = re.compile(r"\s*(<.*>)?\s*", re.S)  # such as <IPython.core.display.HTML object>
_ANIMATION_FRAME = re.compile(r'frames\[\d+\] = "data:(image/[\w+]+);base64,([^"]+)"')


@dataclass
class Reader:
    """`players` are those that the hook has stored, and `widgets` each widget's state by its id."""

    players: dict[int, StoredPlayer] = field(default_factory=dict)
    widgets: Mapping[str, Json] = field(default_factory=dict)

    def read(self, outputs: Sequence[Json]) -> list[Output]:
        return [shown for output in _joined(outputs) for shown in self._output(output)]

    def _output(self, output: Json) -> Iterator[Output]:
        data = output.get("data", {})
        if output["output_type"] == "error":
            yield Failure(output["ename"], _ESCAPE.sub("", output["evalue"]))
        elif output["output_type"] == "stream":
            text = _BAR.sub("", _WIPED.sub("", _ESCAPE.sub("", output["text"])))
            if text.strip():
                yield Printed(text, is_stream=True)
        elif PLAYER in data:
            yield self.players.get(data[PLAYER]["number"], UNKNOWN)
        elif POOL in data:
            # As plain dictionaries, or reading the record would import nbformat, which is slow.
            pool = json.loads(json.dumps(data[POOL]["kinds"]))
            yield Problems(pool, Prose(data["text/markdown"]))
        elif _WIDGET in data:
            if not _BAR.search(data.get("text/plain", "")):
                yield from self._widget(data[_WIDGET]["model_id"])
        elif shown := _best_form(data, output.get("metadata", {})):
            yield shown

    def _widget(self, name: str) -> Iterator[Output]:
        """Yield a note in place of a widget's controls, and then what its output areas hold."""
        leaves = list(self._leaves(name))
        areas = [leaf for leaf in leaves if leaf.get("_model_name") == "OutputModel"]
        if len(areas) < len(leaves):
            yield CONTROL
        for area in areas:
            yield from self.read(area["outputs"])

    def _leaves(self, name: str) -> Iterator[Json]:
        widget = self.widgets.get(name.removeprefix("IPY_MODEL_"), {})
        if "children" not in widget:
            yield widget
        for child in widget.get("children", []):
            yield from self._leaves(child)


def _joined(outputs: Sequence[Json]) -> list[Json]:
    """Join the pieces of each stream. They arrive cut wherever the kernel happened to flush."""
    joined: list[Json] = []
    for output in outputs:
        if joined and "name" in output and joined[-1].get("name") == output["name"]:
            joined[-1] = {**output, "text": joined[-1]["text"] + output["text"]}
        else:
            joined.append(output)
    return joined


def _best_form(data: Json, metadata: Json) -> Output | None:
    plain = _plain_form(data, metadata)
    if data.get("text/html", "").strip():
        return _html(data["text/html"], plain)
    if plain:
        return plain
    if set(data) - {"text/plain", "text/html"} and _PLACEHOLDER.fullmatch(
        data.get("text/plain", "")
    ):
        return UNKNOWN  # a script, or a type that only an extension of JupyterLab can show
    return None


def _plain_form(data: Json, metadata: Json) -> Picture | Prose | Printed | None:
    """Return the best of the forms that need no browser."""
    if "text/markdown" in data:
        return Prose(data["text/markdown"])
    if "text/latex" in data:
        # As character references in an HTML block, it reaches MathJax untouched.
        latex = "".join(f"&#{ord(letter)};" for letter in data["text/latex"])
        return Prose(f"<div>{latex}</div>")
    for kind in _PICTURES:
        if kind in data:
            content = data[kind].encode() if kind == "image/svg+xml" else b64decode(data[kind])
            about = {**metadata, **metadata.get(kind, {})}
            width = str(about.get("width", ""))
            pixels = int(width) if width.isdigit() else None
            return Picture(kind, content, about.get("alt") or _ALT, pixels)
    text = _ESCAPE.sub("", data.get("text/plain", ""))
    has_other_forms = len(data) > 1
    if not text.strip() or (has_other_forms and _PLACEHOLDER.fullmatch(text)):
        return None
    return Printed(text)


def _html(html: str, plain: Picture | Prose | Printed | None) -> Html:
    page = BeautifulSoup(html, "html.parser")
    if page.select(".animation > .anim-controls"):
        return _animation(page)
    if page.select("script, input, iframe, canvas, video, audio"):
        return Html(scrollable(page), on_paper=plain or INTERACTIVE)
    return Html(scrollable(page))


def _animation(page: BeautifulSoup) -> Html:
    """Return matplotlib's `to_jshtml`. `outputs.css` replaces the icons that it would fetch."""
    for link in page.select("link"):
        link.extract()
    for picture in page.select(".animation > img"):
        picture["alt"] = _ALT
    for slider in page.select(".anim-slider"):
        slider["aria-label"] = "Frame"
    html = scrollable(page)
    frames = _ANIMATION_FRAME.findall(html)
    if not frames:  # They are in files of their own.
        return Html(html, on_paper=INTERACTIVE)
    kind, last = frames[-1]
    return Html(html, on_paper=Picture(kind, b64decode(last), "The animation's last frame"))
