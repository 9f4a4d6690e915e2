"""Cut a lesson's page into the sections that the front page searches."""

import re
from typing import TypedDict
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag

from lecturekit.course._markup import text_of

_PROSE = ".prose > :not(details, script, style, h1)"
_UNSEARCHED = "details, script, style, svg"  # Folds hold answers, and wrong ones.
_FORMULA = "\ufffc"  # Unicode's character for "an object stands here"


class Formula(TypedDict):
    """Its `letters` can be searched for. Only its `mathml` is shown, since 1/2 is not 12."""

    letters: str
    mathml: str


Passage = list[str | Formula]


class Section(TypedDict):
    lesson: str
    address: str
    heading: Passage
    text: Passage


def sections_of(body: str, title: str, address: str) -> list[Section]:
    """Return the sections of a page. The first one, which opens the lesson, has no heading."""
    sections = [Section(lesson=title, address=address, heading=[], text=[])]
    for block in BeautifulSoup(body, "html.parser").select(_PROSE):
        if block.name in ("h2", "h3"):
            link = f"{address}#{quote(unquote(str(block.get('id', ''))))}"
            sections.append(Section(lesson=title, address=link, heading=_passage(block), text=[]))
        else:
            sections[-1]["text"] += [*_passage(block), " "]
    return sections


def _passage(block: Tag) -> Passage:
    """Take a block apart into its words and its formulas."""
    for part in block.select(_UNSEARCHED):
        part.extract()
    for power in block.select("sup"):
        power.insert(0, "^")
    for cell in block.select("td:not(:last-child), th:not(:last-child)"):
        cell.append(" |")
    formulas = []
    for math in block.select("math"):
        math.attrs = {}  # It will stand in a line of text.
        formulas.append(Formula(letters=text_of(str(math)), mathml=str(math)))
        math.replace_with(_FORMULA)
    first, *others = re.sub(r"\s+", " ", block.get_text()).strip().split(_FORMULA, len(formulas))
    passage: Passage = [first]
    for formula, words in zip(formulas, others):
        passage += [formula, words]
    return passage
