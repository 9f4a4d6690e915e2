"""Slides as web pages: a deck, and the list of a folder's decks."""

from base64 import b64encode
from functools import cache
from mimetypes import guess_type
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from lecturekit.course._handing_out import Handout
from lecturekit.course._markup import STYLESHEET
from lecturekit.course._notes import BOOK
from lecturekit.course._publishing import write_files
from lecturekit.course._slides.deck import Slide
from lecturekit.course._slides.documents import Document
from lecturekit.player import static_page

_HERE = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_HERE / "web"), autoescape=True)


def write_deck(
    draft: Path, name: str, course: Handout, title: str, slides: list[Slide]
) -> list[str]:
    """Write a deck and its players' settings, and return the names of those files."""
    page = _TEMPLATES.get_template("deck.html").render(
        course=course, logo=_logo(course), title=title, slides=slides, **_assets()
    )
    files = {name: page.encode()}
    for slide in slides:
        for block in slide.blocks:
            files |= block.files
    write_files(draft, files)
    return list(files)


def write_index(draft: Path, course: Handout, documents: list[Document]) -> None:
    """List the lectures, and then the lessons' decks: in the course's order, if all are there."""
    decks = [document for document in documents if document.name != BOOK]
    if not course.is_whole:
        decks.sort(key=lambda deck: deck.name)
    decks.sort(key=lambda deck: not deck.name.startswith("lecture_"))
    index = _TEMPLATES.get_template("index.html").render(
        course=course,
        logo=_logo(course),
        decks=[(deck.stem, deck.title, deck.slide_count, deck.has_notes) for deck in decks],
        book=BOOK if len(decks) < len(documents) else None,
    )
    (draft / "index.html").write_text(index, "utf-8")


def _logo(course: Handout) -> str:
    if not course.logo:
        return ""
    kind = guess_type(course.logo.name)[0]
    return f"data:{kind};base64,{b64encode(course.logo.content).decode()}"


@cache
def _assets() -> dict[str, object]:
    """Return the styles and scripts that every deck carries, so that it stands alone."""
    reveal = _HERE / "reveal"
    styles = [
        (reveal / "reveal.css").read_text("utf-8"),
        static_page.stylesheet("settings"),
        STYLESHEET,
        *HtmlFormatter(style="xcode").get_token_style_defs(".highlight"),
        (_HERE / "web/deck.css").read_text("utf-8"),
    ]
    scripts = [(reveal / "reveal.js").read_bytes()]
    scripts.append(f"(() => {{\n{static_page.script(str(_HERE / 'web/deck'))}\n}})();".encode())
    return {
        "license": (reveal / "LICENSE").read_text("utf-8"),
        "style": "\n".join(styles),
        "scripts": [b64encode(script).decode() for script in scripts],
    }
