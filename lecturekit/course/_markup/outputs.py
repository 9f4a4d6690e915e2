"""A cell's outputs, for a page that has no kernel."""

from __future__ import annotations

import re
from copy import deepcopy
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

_WIDGET = "application/vnd.jupyter.widget-view+json"
_WIDGET_NOTE = '<p class="needs-kernel">A control stands here when the lesson runs in Jupyter.</p>'
_BAR = re.compile(r"^.*(\d%\||\[[\d:]+[<,].*(/s|s/\w+)\]).*\n?", re.M)  # a line of tqdm's


def static_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop each player's live twin and the progress bars, and mark any other widget's place."""
    kept: list[NotebookNode] = []
    for output in deepcopy(outputs):
        data = output.get("data", {})
        if _WIDGET in data:
            if not data.get("text/plain") or _BAR.search(data["text/plain"]):
                continue
            output.data = {"text/html": _WIDGET_NOTE}
        elif "text/latex" in data and "text/html" not in data:
            # As character references in an HTML block, it reaches MathJax untouched.
            latex = "".join(f"&#{ord(letter)};" for letter in data["text/latex"])
            output.data = {"text/markdown": f"<div>{latex}</div>"}
        elif output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text  # A bar arrives in many pieces.
            continue
        kept.append(output)
    for stream in (output for output in kept if output.output_type == "stream"):
        stream.text = _BAR.sub("", re.sub(r"[^\n]*\r(?!\n)", "", stream.text))  # \r wipes a line
    return [output for output in kept if output.output_type != "stream" or output.text.strip()]
