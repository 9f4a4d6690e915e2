"""The table of contents: what each lesson is called, and the parts that they fall into."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup

from lecturekit.course._markup import markdown_html
from lecturekit.course._running import read_lesson

_CONTENTS = Path(__file__).parent / "templates/contents.toml"


class Entry(NamedTuple):
    """A lesson. `lead` is its first paragraph, as plain text."""

    stem: str
    title: str
    question: str
    lead: str = ""


class Part(NamedTuple):
    """Some lessons under a heading, each with the text of its card."""

    title: str
    about: str
    cards: dict[Entry, str]


def entry_of(path: Path) -> Entry:
    prose = (cell.source for cell in read_lesson(path).cells if cell.cell_type == "markdown")
    opening = "\n\n".join(prose).partition("\n## ")[0]
    title, question = re.search(r"^# (.+)", opening, re.M), re.search(r"\*\*([^*]+\?)\*\*", opening)
    first = next((text for text in opening.split("\n\n") if re.match(r'[\w"*]', text)), "")
    lead = BeautifulSoup(markdown_html(first, {}, path.parent, set()), "html.parser").get_text()
    return Entry(
        path.stem, title[1] if title else path.stem, question[1] if question else "", lead.strip()
    )


def parts_of(entries: Sequence[Entry]) -> list[Part]:
    """Return the parts that have one of these lessons. Lessons of the user's own come last."""
    parts, others = [], {entry.stem: entry for entry in entries}
    for part in tomllib.loads(_CONTENTS.read_text("utf-8"))["part"]:
        cards = {others.pop(stem): text for stem, text in part["cards"].items() if stem in others}
        if cards:
            # The line under a heading speaks of all its lessons.
            about = part["about"] if len(cards) == len(part["cards"]) else ""
            parts.append(Part(part["title"], about, cards))
    if others:
        cards = {entry: entry.lead for entry in others.values()}
        parts.append(Part("More lessons" if parts else "Lessons", "", cards))
    return parts
