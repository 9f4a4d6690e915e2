"""The cells of a lesson that has run, as the body of its page."""

import json
from collections.abc import Collection, Iterator
from html import escape
from typing import Any

from jinja2 import Environment
from nbconvert.filters import ansi2html
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._markup import Markup, static_outputs, tidied_output
from lecturekit.course._settings import SETTINGS
from lecturekit.course._site.exercises import Practice
from lecturekit.player import static_page
from lecturekit.problems.page import POOL

_NEEDS_JUPYTER = '<p lang="en"><a class="needs-jupyter" href="#in-jupyter">Needs Jupyter</a></p>'


def folds_code(lesson: Lesson, cell: Cell) -> str:
    """Return the code by which a kernel displays the help of each public exercise in a cell."""
    checked = (q for q in lesson.questions if q.place.cell is cell and not q.is_private)
    return "\n".join(f"display({question.exercise}._folded())" for question in checked)


class Page:
    """The front page chooses among its `players`, and the review page mixes its `problems`."""

    def __init__(
        self, lesson: Lesson, pages: Collection[str], practice: Practice, templates: Environment
    ) -> None:
        self._lesson, self._practice, self._templates = lesson, practice, templates
        self._markup, self._stubs = Markup(lesson, pages), practice.stubs[lesson.stem]
        self.players: list[tuple[Cell, str]] = []
        self.problems: list[dict[str, Any]] = []
        cells = (cell for cell in lesson.cells if not cell.has("jupyter-only"))
        self.body = "\n".join(part for cell in cells for part in self._cell(cell))

    def _cell(self, cell: Cell) -> Iterator[str]:
        if cell.is_markdown:
            yield f'<div class="prose">{self._markup.html(cell.source, cell)}</div>'
        elif cell.is_code and cell.source.strip():
            yield from self._code_cell(cell)
        if cell.has("needs-jupyter"):
            yield _NEEDS_JUPYTER

    def _code_cell(self, cell: Cell) -> Iterator[str]:
        position = self._lesson.cells.index(cell)
        if stub := next((stub for stub in self._stubs if stub.cell == position), None):
            facts = {key: value for key, value in stub._asdict().items() if key != "code"}
            yield self._templates.get_template("exercise.html").render(
                stub=stub, facts=json.dumps(facts), folds=self._folds(cell), practice=self._practice
            )
            return
        if not cell.has("hide-input"):
            code = highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True))
            yield f'<pre class="highlight" tabindex="0">{code}</pre>'
        asked = [q for q in self._lesson.questions if q.place.cell.number == cell.number]
        if asked or cell.has("shows-work"):  # Their outputs speak of the untouched stubs.
            kind = "result" if not asked else "marked" if asked[0].is_private else "exercise"
            yield self._templates.get_template("jupyter.html").render(
                kind=kind, stem=self._lesson.stem, has_editors=bool(self._stubs)
            )
            yield self._folds(cell)
        else:
            yield from self._outputs(cell)

    def _folds(self, cell: Cell) -> str:
        folds = (output.get("data", {}).get("text/markdown", "") for output in cell.extra_outputs)
        return self._markup.html("\n".join(folds), cell)

    def _outputs(self, cell: Cell) -> Iterator[str]:
        for output in static_outputs(cell.outputs):
            data = output.get("data", {})
            if (html := data.get("text/html", "")).startswith('<div class="lk-static'):
                self.players.append((cell, html := _with_settings(html, cell)))
                yield html
            elif POOL in data:
                self.problems += data[POOL]["kinds"]
                yield html
            elif html := html or data.get("image/svg+xml", ""):
                yield f'<div class="output">{tidied_output(html)}</div>'
            elif kind := next((k for k in data if k.startswith("image/")), ""):
                alt = output.metadata.get(kind, {}).get("alt") or "The figure that this code draws"
                yield f'<img alt="{escape(alt)}" src="data:{kind};base64,{data[kind]}">'
            elif "text/markdown" in data:
                yield self._markup.html(data["text/markdown"], cell)
            elif output.output_type == "error":
                yield _printed(f"{output.ename}: {output.evalue}")
            elif not (output.output_type == "stream" and cell.has("hide-stdout")):
                yield _printed(output.get("text") or data.get("text/plain", ""))


def _with_settings(html: str, cell: Cell) -> str:
    for output in cell.extra_outputs:
        found = output.get("data", {}).get(SETTINGS)
        if found and f'data-name="{found["name"]}"' in html:
            return static_page.with_settings(html, found["stored"])
    return html


def _printed(text: str) -> str:
    return f'<pre class="printed" tabindex="0">{ansi2html(text)}</pre>' * bool(text.strip())
