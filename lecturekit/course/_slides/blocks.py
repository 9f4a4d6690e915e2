"""What one cell puts on a slide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from math import ceil
from textwrap import dedent
from typing import Any

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturekit.course._lesson import Cell
from lecturekit.course._markup import Markup, static_outputs
from lecturekit.course._settings import SETTINGS
from lecturekit.course._slides.stops import STOPS

_LINES = 22  # of code on one slide
_LINES_WITH_OUTPUT = 8
_IMPORT = re.compile("(import|from) ")


@dataclass
class Block:
    """Something on a slide. A "player" has its `scenes`, `stops` and stored `settings`."""

    kind: str
    html: str = ""
    on_click: bool = False
    player: dict[str, Any] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)  # of the functions in a "source"


def prose_block(html: str, cell: Cell) -> Block:
    """Return some of a cell's text. Folds of which one holds a ✓ are a multiple-choice question."""
    page = BeautifulSoup(html, "html.parser")
    folds = page.select("details:has(> summary)")
    if len(folds) < 2 or not any("✓" in fold.get_text() for fold in folds):
        return Block("predict" if cell.has("predict") else "text", html)
    options = reasons = ""
    for fold in folds:
        option = fold.select("summary")[0].extract().decode_contents()
        is_right = "✓" in fold.get_text()
        options += f'<li class="{"right" * is_right}">{option}</li>'
        reasons += fold.extract().decode_contents() * is_right
    answer = f'<div class="answer fragment">{reasons}</div>'
    return Block("question", f'{page}<ol class="options" type="A">{options}</ol>{answer}')


def result_blocks(cell: Cell, markup: Markup) -> Iterator[Block]:
    """Yield what a code cell shows. The code is among that if it is short and only prints."""
    blocks, printed = [], ""
    for output in static_outputs(cell.outputs):
        data = output.get("data", {})
        if shown := list(_displayed(data, cell, markup)):
            blocks += shown
        elif output.output_type == "error":
            printed += f"{output.ename}: {output.evalue}\n"
        elif output.get("name") != "stderr":
            printed += output.get("text") or f"{data.get('text/plain', '')}\n"
    extras = {k: v for out in cell.extra_outputs for k, v in out.get("data", {}).items()}
    if STOPS in extras and (players := [block for block in blocks if block.kind == "player"]):
        players[-1].player = {**extras[STOPS], "settings": extras[SETTINGS]["stored"]}
    if not blocks and not cell.has("hide-input"):
        if not printed:
            yield from _sources(cell.source)
        elif len(cell.source.splitlines()) <= _LINES_WITH_OUTPUT:
            yield Block("text", code_html(cell.source))
    if printed.strip() and not cell.has("hide-stdout"):
        yield Block("text", code_html(strip_ansi(printed).rstrip(), plain=True))
    yield from blocks


def code_html(source: str, plain: bool = False, lines: slice = slice(None)) -> str:
    """Return lines of code, with a width in letters by which the stylesheet sizes them."""
    formatter = HtmlFormatter(nowrap=True)
    body = escape(source) if plain else highlight(source, PythonLexer(), formatter).rstrip()
    body = "\n".join(body.split("\n")[lines])  # Cut only now: a part may begin inside a string.
    width = max(map(len, source.splitlines()), default=1)
    kind = "printed" if plain else "highlight"
    return f'<pre class="{kind}" style="--letters:{min(width, 100)}">{body}</pre>'


def _displayed(data: dict[str, Any], cell: Cell, markup: Markup) -> Iterator[Block]:
    html, markdown = data.get("text/html", ""), data.get("text/markdown", "")
    if packed := re.match(r'<div class="lk-static" [^>]*data-scene="([^"]+)', html):
        # Only a cell's result has key frames. A player that it displays has its two ends.
        ends = [{"scene": 0, "frame": frame} for frame in (0, -1)]
        yield Block("player", player={"scenes": [packed[1]], "stops": ends})
    elif source := re.fullmatch(r"````python\n(.*)\n````", markdown, re.DOTALL):
        yield from _sources(source[1])
    elif kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), ""):
        yield Block("text", f'<img alt="" src="data:{kind};base64,{data[kind]}">')
    elif html := html or data.get("image/svg+xml", ""):
        # An open tag would swallow the later slides.
        yield Block("text", str(BeautifulSoup(html, "html.parser")))
    elif markdown:
        yield Block("text", markup.html(markdown, cell))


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
        count, names = len(code.splitlines()), re.findall(r"^(?:def|class) (\w+)", code, re.M)
        size = ceil(count / ceil(count / _LINES))
        for start in range(0, count, size):
            yield Block("source", code_html(code, lines=slice(start, start + size)), names=names)
