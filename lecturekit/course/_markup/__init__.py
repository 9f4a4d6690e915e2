"""Markdown and mathematics as JupyterLab shows them, as HTML that needs no script or network."""

import re
from collections.abc import Collection
from functools import lru_cache
from html import unescape
from pathlib import Path

from bs4 import BeautifulSoup

from lecturekit.course._cache import key_of, remembered
from lecturekit.course._lesson import Cell
from lecturekit.course._markup.engine import call
from lecturekit.course._markup.tidying import scrollable, tidied
from lecturekit.course._material import CourseError
from lecturekit.course._record.outputs import Prose
from lecturekit.course._record.record import Record

__all__ = ["ARRAY_STYLE", "STYLESHEET", "TEX", "Markup", "fragment", "scrollable", "text_of"]

_HERE = Path(__file__).parent
ARRAY_STYLE = (_HERE / "arrays.css").read_text("utf-8")
STYLESHEET = "".join(
    (_HERE / name).read_text("utf-8") for name in ("markup.css", "arrays.css", "outputs.css")
)
TEX = re.compile(r"[$\\]")  # Text without these signs has no formula.
# The TeX commands whose effect outlasts their formula.
_LASTING = re.compile(r"\\(def|let|(re)?new|Declare|New|label|require|mathtoolsset|usetagform)")


class Markup:
    """Renders the Markdown of one lesson. A macro holds from its cell on, as in JupyterLab.

    A link to a notebook leads to its page if its stem is among `pages`, and else becomes text.
    With no pages, so does a link that sets a player.
    """

    def __init__(self, record: Record, pages: Collection[str] = ()) -> None:
        self._lesson = record.lesson
        self._pages = pages
        self._pictures = record.pictures | record.lesson.pictures
        self._defining = [
            (cell, text)
            for cell in record.lesson.cells
            for text in _texts_of(cell, record)
            if _LASTING.search(unescape(text))
        ]

    def html(self, source: str, cell: Cell | None = None) -> str:
        """Return Markdown as HTML: a cell's text, a part of it, or one of its outputs."""
        attachments = cell.node.get("attachments", {}) if cell else {}
        definitions = self._definitions(source, cell)
        try:
            html = tidied(call("markdown", source), self._pictures.get, attachments, self._pages)
            if not TEX.search(html):
                return html
            key = key_of("formulas", html, definitions)  # They take most of a lesson's time.
            return remembered(key, lambda: _typeset(html, definitions))
        except CourseError as error:
            raise CourseError(f"In {cell or self._lesson.name}, {error}") from None

    def inline(self, source: str, cell: Cell | None = None) -> str:
        """Return one line, such as a heading's text, as HTML with no element around it."""
        html = self.html(f"# {' '.join(source.split())}", cell)
        return re.sub(r'^<h1 id="[^"]*">|</h1>$', "", html.strip())

    def title(self) -> str:
        """Return the lesson's title as plain text."""
        return text_of(self.inline(self._lesson.title))

    def first_paragraph(self) -> str:
        """Return the lesson's first paragraph that has words in it, as plain text."""
        for cell in self._lesson.cells:
            if not cell.is_markdown:
                continue
            page = BeautifulSoup(self.html(cell.source, cell), "html.parser")
            for paragraph in page.find_all("p", recursive=False):
                if text := text_of(str(paragraph)):
                    return text
        return ""

    def _definitions(self, source: str, cell: Cell | None) -> list[str]:
        """Return the Markdown that may define macros for some text. With no cell, all of it may."""
        return [
            text
            for other, text in self._defining
            if not cell or other.number < cell.number or (other is cell and text != source)
        ]


@lru_cache(maxsize=50_000)
def fragment(source: str) -> str:
    """Return Markdown that belongs to no lesson as HTML, such as a problem's statement."""
    try:
        html = tidied(call("markdown", source), _file_at, {}, ())
        return _typeset(html, []) if TEX.search(html) else html
    except CourseError as error:
        raise CourseError(f"In {source[:40]!r}, {error}") from None


def text_of(html: str) -> str:
    """Return the words in some HTML, on one line. A formula gives its letters and signs."""
    page = BeautifulSoup(html, "html.parser")
    for picture in page.select("svg, style, script"):
        picture.extract()
    return " ".join(re.sub("[\u2061-\u2064]", "", page.get_text()).split())  # invisible operators


def _typeset(html: str, definitions: list[str]) -> str:
    result = call("typeset", html, [call("markdown", text) for text in definitions])
    if "error" in result:
        raise CourseError(
            f"the formula {result['formula']} cannot be shown: {result['error']}.\n"
            "Mend its LaTeX. For a plain dollar sign, write \\$."
        )
    return str(result["html"])


def _file_at(path: str) -> bytes | None:
    return Path(path).read_bytes() if Path(path).is_file() else None


def _texts_of(cell: Cell, record: Record) -> list[str]:
    if cell.is_markdown:
        return [cell.source]
    return [output.markdown for output in record.outputs_of(cell) if isinstance(output, Prose)]
