"""A lesson's record, laid out as the body of its page."""

import json
from collections.abc import Collection, Iterator
from html import escape

from jinja2 import Environment
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturekit.course._cache import digest
from lecturekit.course._lesson import Cell
from lecturekit.course._markup import Markup
from lecturekit.course._markup.problems import problems_html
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
from lecturekit.course._record.record import Record
from lecturekit.course._site.exercises import Practice
from lecturekit.player import static_page

_NEEDS_JUPYTER = '<p lang="en"><a class="needs-jupyter" href="#in-jupyter">Needs Jupyter</a></p>'


class Page:
    """`body` is the HTML. The front page searches the `prose`, and the review mixes `problems`."""

    def __init__(
        self, record: Record, pages: Collection[str], practice: Practice, templates: Environment
    ) -> None:
        self._record = record
        self._practice = practice
        self._templates = templates
        self._markup = Markup(record, pages)
        self._stubs = {stub.cell: stub for stub in practice.stubs[record.lesson.stem]}
        self.prose: list[str] = []
        self.players: list[tuple[Cell, StoredPlayer]] = []
        self.problems: list[Problems] = []
        cells = (cell for cell in record.lesson.cells if not cell.has("jupyter-only"))
        self.body = "\n".join(part for cell in cells for part in self._cell(cell))

    def _cell(self, cell: Cell) -> Iterator[str]:
        if cell.is_markdown:
            self.prose.append(f'<div class="prose">{self._markup.html(cell.source, cell)}</div>')
            yield self.prose[-1]
        elif cell.is_code and cell.source.strip():
            yield from self._code_cell(cell)
        if cell.has("needs-jupyter"):
            yield _NEEDS_JUPYTER

    def _code_cell(self, cell: Cell) -> Iterator[str]:
        help_text = self._record.help_of(cell)
        folds = self._markup.html(help_text, cell) if help_text else ""
        if stub := self._stubs.get(self._record.lesson.cells.index(cell)):
            facts = {key: value for key, value in stub._asdict().items() if key != "code"}
            yield self._templates.get_template("exercise.html").render(
                stub=stub, facts=json.dumps(facts), folds=folds, practice=self._practice
            )
            return
        if not cell.has("hide-input"):
            code = highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True))
            yield f'<pre class="highlight" tabindex="0">{code}</pre>'
        if kind := self._note_for(cell):
            yield self._templates.get_template("jupyter.html").render(
                kind=kind, stem=self._record.lesson.stem, has_editors=bool(self._stubs)
            )
            yield folds
        for output in self._record.outputs_of(cell):
            yield self._output(output, cell)

    def _note_for(self, cell: Cell) -> str | None:
        """Return why a cell needs Jupyter, if it does. A stub leaves that to its check."""
        questions = self._record.lesson.questions
        if cell.is_graded:
            return "marked"
        if any(question.place.cell is cell for question in questions):
            return "exercise"
        if self._record.needs_answer(cell) and not self._record.is_exercise(cell):
            return "result"
        return None

    def _output(self, output: Output, cell: Cell) -> str:
        match output:
            case StoredPlayer():
                self.players.append((cell, output))
                return player_html(output)
            case Problems():
                self.problems.append(output)
                return problems_html(output.pool)
            case Html() | Picture():
                return f'<div class="output">{output.html}</div>'
            case Prose():
                return f'<div class="output">{self._markup.html(output.markdown, cell)}</div>'
            case Note():
                return f'<p class="needs-kernel" lang="en">{output.text}</p>'
            case Printed() | Failure():
                return f'<pre class="printed" tabindex="0">{escape(output.text)}</pre>'


def player_html(player: StoredPlayer) -> str:
    """Return a player's poster. With settings, the site's `player.js` brings it to life."""
    name = digest(player.scene)[:32]
    poster = player.poster
    host = static_page.host(name, player.scene, poster.content, poster.alt, player.settings)
    return host if player.settings else host + static_page.own_script(name)
