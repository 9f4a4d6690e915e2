"""Cut a lesson's page into the sections that the front page searches."""

from unicodedata import normalize
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup

from lecturekit.course._markup import text_of

_PROSE = ".prose > :not(details, script, style)"  # Folds hold answers, and wrong ones.


def sections_of(body: str, title: str, address: str) -> list[dict[str, str]]:
    """Return the lesson, heading, address and text of each section."""
    title = normalize("NFD", title)
    sections = [{"lesson": title, "heading": "", "address": address, "text": ""}]
    for block in BeautifulSoup(body, "html.parser").select(_PROSE):
        text = normalize("NFD", text_of(str(block)))  # so that a search can pass over accents
        if block.name in ("h2", "h3"):
            link = f"{address}#{quote(unquote(str(block.get('id', ''))))}"
            sections.append({"lesson": title, "heading": text, "address": link, "text": ""})
        elif block.name != "h1":
            sections[-1]["text"] = f"{sections[-1]['text']} {text}".strip()
    return sections
