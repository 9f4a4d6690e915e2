"""Markdown and mathematics as JupyterLab shows them, as HTML that needs no script or network."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from bs4 import BeautifulSoup

from lecturekit.course._markup.engine import call
from lecturekit.course._markup.outputs import static_outputs
from lecturekit.course._markup.tidying import tidied, tidied_output
from lecturekit.course._material import CourseError

if TYPE_CHECKING:  # Every lesson imports this module, and nbformat takes seconds to load.
    from lecturekit.course._lesson import Cell, Lesson

__all__ = ["STYLESHEET", "Markup", "fragment", "static_outputs", "text_of", "tidied_output"]

STYLESHEET = Path(__file__).with_name("markup.css").read_text("utf-8")
# The TeX commands whose effect outlasts their formula.
_LASTING = re.compile(r"\\(def|let|(re)?new|Declare|New|label|require|mathtoolsset|usetagform)")


class Markup:
    """Renders the Markdown of one lesson. A macro holds from its cell on, as in JupyterLab.

    A link to a notebook leads to its page if its stem is among `pages`, and else becomes text.
    """

    def __init__(self, lesson: Lesson, pages: Collection[str] = ()) -> None:
        self._lesson, self._pages = lesson, pages

    def html(self, source: str, cell: Cell | None = None) -> str:
        """Return Markdown as HTML: a cell's text, a part of it, or one of its outputs."""
        place = f"In {cell or self._lesson.path.name}"
        attachments = cell.node.get("attachments", {}) if cell else {}
        try:
            html = tidied(call("markdown", source), self._lesson.folder, attachments, self._pages)
            return _typeset(html, self._definitions(source, cell))
        except CourseError as error:
            raise CourseError(f"{place}, {error}") from None

    def inline(self, source: str, cell: Cell | None = None) -> str:
        """Return one line, such as a heading's text, as HTML with no element around it."""
        html = self.html(f"# {' '.join(source.split())}", cell)
        return re.sub(r'^<h1 id="[^"]*">|</h1>$', "", html.strip())

    def text(self, source: str, cell: Cell | None = None) -> str:
        """Return one line, such as a title, as plain text."""
        return text_of(self.inline(source, cell))

    def first_paragraph(self) -> str:
        """Return the lesson's first paragraph that has words in it, as plain text."""
        for cell in (cell for cell in self._lesson.cells if cell.is_markdown):
            page = BeautifulSoup(self.html(cell.source, cell), "html.parser")
            if texts := [t for p in page.find_all("p", recursive=False) if (t := text_of(str(p)))]:
                return texts[0]
        return ""

    def _definitions(self, source: str, cell: Cell | None) -> list[str]:
        """Return the HTML that may define macros for some text. With no cell, all of it may."""
        texts = [
            text
            for other in self._lesson.cells
            if not cell or other.number <= cell.number
            for text in _texts_of(other)
            if _LASTING.search(text) and not (other is cell and text == source)
        ]
        return [call("markdown", text) for text in texts]


@lru_cache(maxsize=50_000)
def fragment(source: str) -> str:
    """Return Markdown that belongs to no lesson as HTML, such as a problem's statement."""
    try:
        return _typeset(tidied(call("markdown", source), Path(), {}, ()), [])
    except CourseError as error:
        raise CourseError(f"In {source[:40]!r}, {error}") from None


def _typeset(html: str, definitions: list[str]) -> str:
    if not re.search(r"[$\\]", html):  # Setting up TeX takes longer than all the rest.
        return html
    result = call("typeset", html, definitions)
    if "error" in result:
        raise CourseError(
            f"the formula {result['formula']} cannot be shown: {result['error']}.\n"
            "Mend its LaTeX. For a plain dollar sign, write \\$."
        )
    return str(result["html"])


def _texts_of(cell: Cell) -> list[str]:
    shown = (output.get("data", {}) for output in cell.outputs)
    outputs = [data.get("text/latex") or data.get("text/markdown", "") for data in shown]
    return [cell.source] if cell.is_markdown else outputs


def text_of(html: str) -> str:
    """Return the words in some HTML, on one line. A formula gives its letters and signs."""
    page = BeautifulSoup(html, "html.parser")
    for picture in page.select("svg, style, script"):
        picture.extract()
    return " ".join(re.sub("[\u2061-\u2064]", "", page.get_text()).split())  # invisible operators
