"""The links that set a player, such as [show me](#show:eta=0.1&frame=-1), and whose they are."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.markdown import as_page
from lecturekit.course._material import CourseError

_PREFIX = "#show:"
_LINK = re.compile(rf"\[([^]]*)\]\({_PREFIX}(?:[^()\s]|\([^()\s]*\))*\)")


class ShowLink(NamedTuple):
    cell: Cell
    address: str

    def refusal(self, reason: str) -> CourseError:
        return CourseError(f"In {self.cell}, the link {self.address} leads nowhere. {reason}")


def links_in(cell: Cell) -> list[ShowLink]:
    if not (cell.is_markdown and _PREFIX in cell.source):
        return []
    page = as_page(cell.source)
    for code in page.select("code"):
        code.extract()
    if f"]({_PREFIX}" in page.get_text():
        raise CourseError(f"In {cell}, a {_PREFIX} link is broken. Write each space in it as %20.")
    return [ShowLink(cell, str(link["href"])) for link in page.select(f'a[href^="{_PREFIX}"]')]


def links_by_player(
    cells: Sequence[Cell], with_player: Collection[Cell]
) -> Iterator[tuple[Cell, ShowLink]]:
    """Yield each link, after the nearest cell above it that has a player."""
    above = None
    for cell in cells:
        if cell in with_player:
            above = cell
        for link in links_in(cell):
            if not above:
                raise link.refusal("No cell above it ends in a player.")
            yield above, link


def without_links(markdown: str) -> str:
    """Return Markdown in which each such link is plain text."""
    return _LINK.sub(r"\1", markdown)
