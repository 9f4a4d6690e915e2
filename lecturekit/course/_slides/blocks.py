"""What one cell puts on a slide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from math import ceil
from textwrap import dedent
from typing import Any

from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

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
from lecturekit.course._slides.stops import stops_of

_LINES = 22  # of code on one slide
_LINES_WITH_OUTPUT = 8
_IMPORT = re.compile("(import|from) ")
_SOURCE = re.compile(r"````python\n(.*)\n````", re.DOTALL)  # as `show_source` gives it


@dataclass
class Block:
    """Something on a slide. A "player" has its `scenes`, `stops` and stored `settings`."""

    kind: str
    html: str = ""
    on_click: bool = False
    player: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # that hold a player's settings
    names: list[str] = field(default_factory=list)  # of the functions in a "source"


def prose_block(html: str, cell: Cell) -> Block:
    """Return some of a cell's text. Folds of which one holds a ✓ are a multiple-choice question."""
    page = BeautifulSoup(html, "html.parser")
    folds = page.select("details:has(> summary)")
    if len(folds) < 2 or not any("✓" in fold.get_text() for fold in folds):
        return Block("predict" if cell.has("predict") else "text", html)
    options = []
    reasons = []
    for fold in folds:
        option = fold.select("summary")[0].extract().decode_contents()
        fold.extract()
        if "✓" in fold.get_text():
            options.append(f'<li class="right">{option}</li>')
            reasons.append(fold.decode_contents())
        else:
            options.append(f"<li>{option}</li>")
    listed = f'<ol class="options" type="A">{"".join(options)}</ol>'
    answer = f'<div class="answer fragment">{"".join(reasons)}</div>'
    return Block("question", f"{page}{listed}{answer}")


def result_blocks(cell: Cell, outputs: list[Output], markup: Markup) -> Iterator[Block]:
    """Yield what a code cell shows. The code is among that if it is short and only prints."""
    only_prints = all(isinstance(output, Printed | Failure) for output in outputs)
    if only_prints and not cell.has("hide-input"):
        if not outputs:
            yield from _sources(cell.source)
        elif len(cell.source.splitlines()) <= _LINES_WITH_OUTPUT:
            yield Block("text", code_html(cell.source))
    texts: list[str] = []  # Those that follow each other share a block.
    for output in outputs:
        if isinstance(output, Printed | Failure):
            texts.append(output.text.rstrip())
        else:
            yield from _printed(texts)
            texts = []
            yield from _displayed(output, cell, markup)
    yield from _printed(texts)


def _printed(texts: list[str]) -> Iterator[Block]:
    if texts:
        yield Block("text", code_html("\n".join(texts), plain=True))


def code_html(source: str, plain: bool = False, lines: slice = slice(None)) -> str:
    """Return lines of code, with a width in letters by which the stylesheet sizes them."""
    formatter = HtmlFormatter(nowrap=True)
    body = escape(source) if plain else highlight(source, PythonLexer(), formatter).rstrip()
    body = "\n".join(body.split("\n")[lines])  # Cut only now: a part may begin inside a string.
    width = max(map(len, source.splitlines()), default=1)
    kind = "printed" if plain else "highlight"
    return f'<pre class="{kind}" style="--letters:{min(width, 100)}">{body}</pre>'


def _displayed(output: Output, cell: Cell, markup: Markup) -> Iterator[Block]:
    match output:
        case StoredPlayer():
            yield Block("player", player=stops_of(output, cell), files=output.parcels)
        case Problems():
            yield Block("text", problems_html(output.pool))
        case Html() | Picture():
            yield Block("text", output.html)
        case Note():
            yield Block("text", f'<p class="needs-kernel" lang="en">{output.text}</p>')
        case Prose():
            if source := _SOURCE.fullmatch(output.markdown):
                yield from _sources(source[1])
            else:
                yield Block("text", markup.html(output.markdown, cell))


def _sources(source: str) -> Iterator[Block]:
    """Yield code in pieces that fit a slide: whole functions, or equal parts of a long one."""
    groups: list[str] = []
    for function in filter(str.strip, source.split("\n\n\n")):
        code = dedent(function).strip("\n")
        if "\n\n\n" in source and all(map(_IMPORT.match, code.splitlines())):
            continue  # They are there for pasting, and would fill a slide of their own.
        if groups and len(groups[-1].splitlines()) + len(code.splitlines()) < _LINES - 6:
            groups[-1] += f"\n\n{code}"
        else:
            groups.append(code)
    for code in groups:
        count = len(code.splitlines())
        names = re.findall(r"^(?:def|class) (\w+)", code, re.M)
        size = ceil(count / ceil(count / _LINES))
        for start in range(0, count, size):
            yield Block("source", code_html(code, lines=slice(start, start + size)), names=names)
