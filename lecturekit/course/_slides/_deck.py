"""From a lesson's cells to its slides."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape, unescape
from math import ceil
from mimetypes import guess_type
from pathlib import Path
from textwrap import dedent
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturekit.course._markup import markdown_html, static_outputs
from lecturekit.course._settings import SETTINGS
from lecturekit.course._slides._key_frames import STOPS
from lecturekit.course._slides._outline import has_slides, kind_of, paragraphs, slide_type

_LINES = 22  # of code on one slide
_LINES_WITH_OUTPUT = 8


@dataclass
class Block:
    """Something on a slide. A "player" has its `scenes`, `stops` and stored `settings`."""

    kind: str
    html: str = ""
    on_click: bool = False
    player: dict[str, Any] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)  # of the functions in a "source"


@dataclass
class Slide:
    """`section` stands in small type above a heading that is the slide's own."""

    heading: str
    section: str = ""
    is_title: bool = False
    tags: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_player(self) -> bool:
        return any(block.kind == "player" for block in self.blocks)


def slides_of(cells: Sequence[NotebookNode], folder: Path, title: str) -> list[Slide]:
    """Return the slides of some executed cells. One with no heading repeats the last."""
    slides: list[Slide] = []
    section = escape(title)
    cells = [cell for cell in cells if slide_type(cell) != "skip" and cell.cell_type != "raw"]
    early: list[str] = []  # notes that introduce the next slide
    for cell, following in zip(cells, [*cells[1:], None]):
        how, text = slide_type(cell), cell.source.strip()

        def render(source: str, cell: NotebookNode = cell) -> str:
            return _with_pictures(markdown_html(source, cell, folder, set()), folder)

        if how == "notes":
            said, lead = _with_lead(text, following) if cell.cell_type == "markdown" else (text, "")
            note = render(said) if cell.cell_type == "markdown" else _code(said)
            (slides[-1].notes if slides else early).extend([note] if said else [])
            early += [render(lead)] if lead else []
            continue
        if how in ("slide", "subslide") or not slides:
            found = cell.cell_type == "markdown" and re.match(r"(#+) (.*)", text)
            if found:
                section, text = _inner(render(found[0])), text[found.end() :].strip()
            slides.append(Slide(section, is_title=bool(found and found[1] == "#"), notes=early))
            early = []
        slide = slides[-1]
        slide.tags += cell.metadata.get("tags", [])
        if heading := cell.metadata.get("slideshow", {}).get("heading"):
            slide.section, slide.heading = section, _inner(render(f"## {heading}"))
        if cell.cell_type == "markdown":
            blocks = [_prose(text, render(_stacked(text)))] if text else []
        else:
            blocks = list(_results(cell, render))
        for block in blocks:
            block.on_click = how == "fragment" and block.kind != "player"
        slide.blocks += blocks
    return [part for slide in slides for part in _one_at_a_time(slide)]


def _with_lead(notes: str, following: NotebookNode | None) -> tuple[str, str]:
    """Part some notes from their last paragraph, if that introduces a slide with no heading."""
    last = ["", *paragraphs(notes)][-1]
    if following is None or not has_slides([following]) or kind_of(last) != "prose":
        return notes, ""
    is_code = following.cell_type == "code"
    if not is_code and following.source.startswith("#"):
        return notes, ""
    if last.endswith(":") or is_code or kind_of(following.source) == "predict":
        return notes.removesuffix(last), last
    return notes, ""


def _with_pictures(html: str, folder: Path) -> str:
    """Embed the pictures from outside the lesson's own folder, which nbconvert leaves as links."""

    def embedded(found: re.Match[str]) -> str:
        path = folder / unquote(unescape(found[2]))
        kind = guess_type(path)[0] or ""
        if not (kind.startswith("image/") and path.is_file()):
            return ""  # A broken picture is worse than none.
        return f"{found[1]}data:{kind};base64,{b64encode(path.read_bytes()).decode()}{found[3]}"

    return re.sub(r'(<img [^>]*?src=")([^":]+)("[^>]*>)', embedded, html)


def _stacked(text: str) -> str:
    """Put formulas that stand side by side beneath each other, where they can be larger."""

    def stack(found: re.Match[str]) -> str:
        parts = re.split(r"(?:\\qquad\s*)+", found[1])
        whole = all(part.strip() and part.count("{") == part.count("}") for part in parts)
        if not whole or re.search(r"\\begin|\\left\b", found[1]):
            return found[0]
        return "\n\n".join(f"$${part}$$" for part in parts)

    return re.sub(r"(?m)^\$\$(.+)\$\$$", stack, text)


def _inner(html: str) -> str:
    return re.sub(r"^<[^>]+>|</\w+>$", "", html.strip())


def _prose(text: str, html: str) -> Block:
    if kind_of(text) == "predict":
        # "Click the picture and press →" is for a reader, not for a hall.
        return Block(
            "predict",
            re.sub(r"(?<=\?) (Click|Press|Step|Drag|Check|Type)\b[^<]*(?=</p>)", "", html),
        )
    if "<details" not in html or "✓" not in html:
        return Block("text", html)
    page = BeautifulSoup(html, "html.parser")
    options, reason = [], ""
    for fold in page.find_all("details"):
        summary = fold.find("summary")
        option = summary.extract().decode_contents() if summary else ""
        is_right = "✓" in fold.get_text()
        reason = fold.decode_contents() if is_right else reason
        options.append(f'<li class="{"right" * is_right}">{option}</li>')
        fold.decompose()
    answer = f'<div class="answer fragment">{reason}</div>'
    return Block("question", f'{page}<ol class="options" type="A">{"".join(options)}</ol>{answer}')


def _code(source: str, plain: bool = False, lines: slice = slice(None)) -> str:
    """Return lines of code, with a width in letters by which the stylesheet sizes them."""
    formatter = HtmlFormatter(nowrap=True)
    body = escape(source) if plain else highlight(source, PythonLexer(), formatter).rstrip()
    body = "\n".join(body.split("\n")[lines])  # Cut only now: a part may begin inside a string.
    width = max(map(len, source.splitlines()), default=1)
    kind = "printed" if plain else "highlight"
    return f'<pre class="{kind}" style="--letters:{min(width, 100)}">{body}</pre>'


def _results(cell: NotebookNode, render: Any) -> Iterator[Block]:
    """Yield what a code cell shows. The code is among that if it is short and only prints."""
    extras = {k: v for out in cell.get("extra_outputs", []) for k, v in out.get("data", {}).items()}
    blocks, printed = [], ""
    for output in static_outputs(cell.outputs):
        data = output.get("data", {})
        html, markdown = data.get("text/html", ""), data.get("text/markdown", "")
        if packed := re.match(r'<div class="lk-static" [^>]*data-scene="([^"]+)', html):
            # Only a cell's result has key frames. A player that it displays has its two ends.
            ends = [{"scene": 0, "frame": frame, "label": "", "still": ""} for frame in (0, -1)]
            poster = html[packed.end() + 2 : html.index("</div>")]
            blocks.append(Block("player", poster, player={"scenes": [packed[1]], "stops": ends}))
        elif source := re.fullmatch(r"````python\n(.*)\n````", markdown, re.DOTALL):
            blocks += _sources(source[1])
        elif picture := next((kind for kind in ("image/png", "image/jpeg") if kind in data), ""):
            blocks.append(
                Block("text", f'<img alt="" src="data:{picture};base64,{data[picture]}">')
            )
        elif html or markdown or "image/svg+xml" in data:
            blocks.append(Block("text", html or data.get("image/svg+xml") or render(markdown)))
        elif output.output_type == "error":
            printed += f"{output.ename}: {output.evalue}\n"
        elif output.get("name") != "stderr":
            printed += output.get("text") or f"{data.get('text/plain', '')}\n"
    if STOPS in extras and (players := [block for block in blocks if block.kind == "player"]):
        players[-1].player = {**extras[STOPS], "settings": extras[SETTINGS]["stored"]}
    tags = cell.metadata.get("tags", [])
    if not blocks and "hide-input" not in tags:
        if not printed:
            yield from _sources(cell.source)
        elif len(cell.source.splitlines()) <= _LINES_WITH_OUTPUT:
            yield Block("text", _code(cell.source))
    if printed.strip() and "hide-stdout" not in tags:
        yield Block("text", _code(strip_ansi(printed).rstrip(), plain=True))
    yield from blocks


def _sources(source: str) -> Iterator[Block]:
    """Yield code in pieces that fit a slide: whole functions, or equal parts of a long one."""
    groups: list[str] = []
    for function in filter(str.strip, source.split("\n\n\n")):
        code = dedent(function).strip("\n")
        if groups and len(groups[-1].splitlines()) + len(code.splitlines()) < _LINES - 6:
            groups[-1] += f"\n\n{code}"
        else:
            groups.append(code)
    for code in groups:
        count, names = len(code.splitlines()), re.findall(r"^(?:def|class) (\w+)", code, re.M)
        size = ceil(count / ceil(count / _LINES))
        for start in range(0, count, size):
            yield Block("source", _code(code, lines=slice(start, start + size)), names=names)


def _one_at_a_time(slide: Slide) -> Iterator[Slide]:
    """Yield the slide, and one more for each further player or piece of source on it."""
    blocks: list[Block] = []
    for block in slide.blocks:
        if block.kind in ("player", "source") and any(b.kind == block.kind for b in blocks):
            yield _named(replace(slide, blocks=blocks))
            blocks = []
        blocks.append(block)
    yield _named(replace(slide, blocks=blocks))


def _named(slide: Slide) -> Slide:
    """Head a slide of source, unless it has a heading of its own, with its functions' names."""
    names = [f"<code>{name}</code>" for block in slide.blocks for name in block.names]
    if names and not slide.section:
        slide.section, slide.heading = slide.heading, f"The code: {', '.join(names)}"
    return slide
