"""A lesson's record, laid out as the body of its page."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from html import escape

from bs4 import BeautifulSoup
from jinja2 import Environment
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturekit.course._cache import digest
from lecturekit.course._lesson import Cell, without_title_picture
from lecturekit.course._markup import Markup, text_of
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


@dataclass
class _Group:
    """A cell, and if it has a player, the prompts that go with it."""

    cell: Cell
    before: list[Cell] = field(default_factory=list)
    after: list[Cell] = field(default_factory=list)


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
        cells = [cell for cell in record.lesson.cells if not cell.has("jupyter-only")]
        self.body = "\n".join(map(self._group, _groups(cells, record)))

    @property
    def sections(self) -> list[tuple[str, str]]:
        """The id and the words of each section's heading."""
        headings = BeautifulSoup("".join(self.prose), "html.parser").select(".prose > h2")
        return [(str(heading["id"]), text_of(str(heading))) for heading in headings]

    def _group(self, group: _Group) -> str:
        cell = group.cell
        if not self._record.has_player(cell):
            return self._cells([cell])
        before = self._cells(group.before)
        code = self._input(cell)
        results = "\n".join(self._results(cell)) + _badge(cell)
        after = self._cells(group.after)
        if self._record.only_calls_player(cell):
            results = _folded("Code", code) + results
            code = ""
        figure = f'<div class="figure">{results}</div>'
        if before or after:
            before = f'<div class="before">{before}</div>' if before else ""
            after = f'<div class="after">{after}</div>'
            figure = f'<div class="with-prompts">{before}{figure}{after}</div>'
        # A page opens on a picture, so the first player comes before its code.
        first, _ = next(self._record.players())
        return figure + code if cell is first else code + figure

    def _cells(self, cells: list[Cell]) -> str:
        return "\n".join(self._cell(cell) + _badge(cell) for cell in cells)

    def _cell(self, cell: Cell) -> str:
        if cell.is_markdown:
            text = without_title_picture(cell.source, self._record.lesson.stem)
            self.prose.append(f'<div class="prose">{self._markup.html(text, cell)}</div>')
            return self.prose[-1]
        if not (cell.is_code and cell.source.strip()):
            return ""
        if stub := self._stubs.get(self._record.lesson.cells.index(cell)):
            facts = {key: value for key, value in stub._asdict().items() if key != "code"}
            return self._templates.get_template("exercise.html").render(
                stub=stub, facts=json.dumps(facts), folds=self._help(cell), practice=self._practice
            )
        html = "\n".join([self._input(cell), *self._results(cell)])
        return _folded("Set-up", html) if cell.has("setup") else html

    def _input(self, cell: Cell) -> str:
        if cell.has("hide-input"):
            return ""
        code = highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True))
        return f'<pre class="highlight" tabindex="0">{code}</pre>'

    def _help(self, cell: Cell) -> str:
        text = self._record.help_of(cell)
        return self._markup.html(text, cell) if text else ""

    def _results(self, cell: Cell) -> Iterator[str]:
        if kind := self._note_for(cell):
            yield self._templates.get_template("jupyter.html").render(
                kind=kind, stem=self._record.lesson.stem, has_editors=bool(self._stubs)
            )
            yield self._help(cell)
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


def _groups(cells: list[Cell], record: Record) -> list[_Group]:
    groups: list[_Group] = []
    for cell in cells:
        follows_player = bool(groups) and record.has_player(groups[-1].cell)
        if (
            follows_player
            and _is_prompt(cell, "notice", "try", "hands-on")
            and not cell.has("predict")
        ):
            groups[-1].after.append(cell)
            continue
        group = _Group(cell)
        while record.has_player(cell) and groups and _is_prompt(groups[-1].cell, "predict"):
            group.before.insert(0, groups.pop().cell)
        groups.append(group)
    return groups


def _is_prompt(cell: Cell, *tags: str) -> bool:
    """Tell whether a text has one of these tags. One with a heading begins something new."""
    return cell.is_markdown and cell.has(*tags) and not cell.heading


def _folded(name: str, html: str) -> str:
    if not html.strip():
        return ""
    return f'<details class="code"><summary lang="en">{name}</summary>{html}</details>'


def _badge(cell: Cell) -> str:
    return _NEEDS_JUPYTER if cell.has("needs-jupyter") else ""


def player_html(player: StoredPlayer) -> str:
    """Return a player's poster. With settings, the site's `player.js` brings it to life."""
    name = digest(player.scene)[:32]
    poster = player.poster
    host = static_page.host(name, player.scene, poster.content, poster.alt, player.settings)
    return host if player.settings else host + static_page.own_script(name)
