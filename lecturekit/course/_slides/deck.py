"""From a lesson's cells to its slides."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape
from math import ceil

from bs4 import BeautifulSoup, Tag

from lecturekit.course._lesson import Cell, Edition
from lecturekit.course._markup import Markup, text_of
from lecturekit.course._record.record import Record
from lecturekit.course._slides.blocks import Block, code_html, prose_block, result_blocks

_STARTS = ("slide", "subslide")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ROOM = 12  # lines of text on a slide
_LETTERS = 65  # in a line

Section = tuple[Tag | None, list[Block]]  # a heading, if it has one, and what stands under it


@dataclass
class Slide:
    """`section` stands in small type beside a heading that is the slide's own."""

    heading: str
    section: str = ""
    is_title: bool = False
    lectures: list[str] = field(default_factory=list)  # each NAME or NAME:PLACE
    blocks: list[Block] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_player(self) -> bool:
        return any(block.kind == "player" for block in self.blocks)


def has_slide_types(lesson: Edition) -> bool:
    return any(cell.slide_type in _STARTS for cell in lesson.cells)


def slides_of(record: Record) -> list[Slide]:
    """Return a lesson's slides. One with no heading repeats the last."""
    by_rule = not has_slide_types(record.lesson)
    markup = Markup(record)
    slides: list[Slide] = []
    notes: list[str] = []  # from before the first slide
    section = markup.inline(record.lesson.title)
    for cell in record.lesson.cells:
        how = _type_by_rule(cell, record) if by_rule else cell.slide_type
        if how == "skip" or not (cell.is_code or cell.is_markdown):
            continue
        if how == "notes":
            note = code_html(cell.source) if cell.is_code else markup.html(cell.source, cell)
            (slides[-1].notes if slides else notes).append(note)
            continue
        if cell.is_code:
            sections: list[Section] = [
                (None, list(result_blocks(cell, record.outputs_of(cell), markup)))
            ]
        else:
            sections = _sections(cell, markup, by_rule)
        for number, (heading, blocks) in enumerate(sections):
            section = heading.decode_contents() if heading else section
            if heading or not slides or (how in _STARTS and number == 0):
                slides.append(Slide(section, is_title=bool(heading and heading.name == "h1")))
            slide = slides[-1]
            slide.lectures += cell.values("lecture")
            if own := cell.slideshow.get("heading"):
                slide.section = section
                slide.heading = markup.inline(str(own), cell)
            for block in blocks:
                block.on_click = how == "fragment" and block.kind != "player"
            slide.blocks += blocks
        if cell.slide_text:
            (slides[-1].notes if slides else notes).append(_note_of(cell, markup))
    if slides:
        slides[0].notes[:0] = notes
    return [_named(part) for slide in slides for part in _parts(slide, by_rule)]


def _type_by_rule(cell: Cell, record: Record) -> str:
    if cell.slide_type != "-":
        return cell.slide_type
    if cell.has("jupyter-only") or (cell.is_code and not record.outputs_of(cell)):
        return "skip"
    return "notes" if cell.has("try") else "-"


def _note_of(cell: Cell, markup: Markup) -> str:
    """Return the prose of a cell whose slide has a text of its own, and so its heading."""
    page = BeautifulSoup(markup.html(cell.source, cell), "html.parser")
    if cell.heading:
        page.select(", ".join(_HEADINGS))[0].extract()
    return str(page).strip()


def _sections(cell: Cell, markup: Markup, by_rule: bool) -> list[Section]:
    """Return the blocks of a cell's text, after each heading that starts a slide."""
    page = BeautifulSoup(markup.html(cell.slide_text or cell.source, cell), "html.parser")
    sections: list[tuple[Tag | None, list[str]]] = []
    for part in page.children:
        may_start = by_rule or (cell.slide_type in _STARTS and not sections)
        if isinstance(part, Tag) and part.name in _HEADINGS and may_start:
            sections.append((part, []))
        elif html := str(part).strip():
            sections = sections or [(None, [])]
            sections[-1][1].append(html if isinstance(part, Tag) else escape(html))
    is_whole = not by_rule or cell.has("predict") or page.details
    joined = [(head, ["\n".join(parts)] if is_whole else parts) for head, parts in sections]
    return [(head, [prose_block(html, cell) for html in parts if html]) for head, parts in joined]


def _parts(slide: Slide, by_rule: bool) -> Iterator[Slide]:
    """Yield the slide, and one more for each further player or piece of source on it.

    By rule, what would not fit starts another slide too.
    """
    blocks: list[Block] = []
    for block in slide.blocks:
        is_second = block.kind in ("player", "source") and any(b.kind == block.kind for b in blocks)
        if is_second or (by_rule and blocks and sum(map(_lines, [*blocks, block])) > _ROOM):
            yield replace(slide, blocks=blocks)
            slide = replace(slide, is_title=False)
            blocks = []
        blocks.append(block)
    yield replace(slide, blocks=blocks)


def _lines(block: Block) -> float:
    """Estimate a block's height, in lines of text."""
    if block.kind == "player":
        return _ROOM - 2.5
    if block.kind == "predict":  # Beside a player it covers the caption.
        return 2
    page = BeautifulSoup(block.html, "html.parser")
    code = sum(len(pre.extract().get_text().splitlines()) for pre in page.select("pre"))
    formulas = [formula.extract() for formula in page.select(".formula")]
    rows = len(page.select("li, tr"))
    pictures = len(page.select("img, div > svg"))
    text = ceil(len(text_of(str(page))) / _LETTERS)
    return 0.5 + max(text + rows / 2, 1.3 * rows) + 0.8 * code + 3 * len(formulas) + 9 * pictures


def _named(slide: Slide) -> Slide:
    """Head a slide of source, unless it has a heading of its own, with its functions' names."""
    names = [f"<code>{name}</code>" for block in slide.blocks for name in block.names]
    if names and not slide.section:
        slide.section = slide.heading
        slide.heading = ", ".join(names)
    return slide
