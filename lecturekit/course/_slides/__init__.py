"""The lessons as reveal.js decks. `reveal/` holds the files of reveal.js 6.0.2, unchanged."""

import re
import shutil
import tempfile
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from html import unescape
from mimetypes import guess_type
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from lecturekit.course._course import Course
from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._markup import STYLESHEET, Markup
from lecturekit.course._material import CourseError
from lecturekit.course._notes import BOOK, Notes, still_code
from lecturekit.course._publishing import check_room, publish, written_before
from lecturekit.course._running import for_each, run
from lecturekit.course._settings import storing_code
from lecturekit.course._slides.blocks import Block
from lecturekit.course._slides.deck import Slide, has_slide_types, slides_of
from lecturekit.course._slides.stops import stops_code
from lecturekit.player import static_page

_HERE = Path(__file__).parent
_LISTING = ".lecturekit-slides.json"
_TEMPLATES = Environment(loader=FileSystemLoader(_HERE / "web"), autoescape=True)


def build_slides(course: Course, folder: Path, pdf: bool, quick: bool) -> None:
    """Run the lessons and write their decks. The folder changes only if all of them succeed.

    The whole course also gives the lectures. A part of it leaves earlier decks in place.
    """
    notes = Notes(course) if pdf else None
    lessons = [lesson for lesson in course.lessons if not (course.is_whole and lesson.is_project)]
    check_room(folder, ["index.html", *(f"{lesson.stem}.html" for lesson in lessons)], _LISTING)
    decks: dict[Lesson, list[Slide]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)

        def write_lesson(lesson: Lesson) -> None:
            decks[lesson] = _run(lesson, draft, pdf, quick)
            title = Markup(lesson.for_students()).text(lesson.title)
            _write(draft / f"{lesson.stem}.html", course, title, decks[lesson])
            if notes:
                notes.add(lesson, draft)

        for_each(write_lesson, lessons)
        if course.is_whole:
            for name, title, slides in _lectures([decks[lesson] for lesson in lessons]):
                _write(draft / f"lecture_{name}.html", course, title, slides)
            if notes:
                notes.write_book(draft)
        else:
            _keep_other_decks(folder, draft, {lesson.stem for lesson in lessons})
        _write_index(draft, course)
        publish(draft, folder, _LISTING)


def _run(lesson: Lesson, draft: Path, pdf: bool, quick: bool) -> list[Slide]:
    name = lesson.path.name
    if not has_slide_types(lesson):
        print(f"No cell of {name} has the slide type Slide, so its slides are chosen by rule.")
    if withheld := lesson.withholding():
        print(withheld)
    for cell in lesson.cells:
        if not all(re.fullmatch(r"[\w-]+(:\d+)?", tag) for tag in cell.values("lecture")):
            raise CourseError(f"In {cell}, write the tag as lecture:week-3 or lecture:week-3:2.")
    code = [cell for cell in lesson.cells if cell.is_code]
    shown = [cell for cell in code if cell.slide_type not in ("skip", "notes")]

    def afterward(cell: Cell) -> str:
        stops = f"{storing_code(cell, draft, lesson.stem, quick)}\n{stops_code(cell)}"
        return f"{stops * (cell in shown)}\n{still_code(cell) * pdf}"

    # What comes after the last result that is shown, such as the exercises, need not run.
    if needed := code if pdf else shown:
        run(lesson, afterward, needed[-1])
    if not (slides := slides_of(lesson)):
        raise CourseError(f"{name} has nothing to show. Give a cell the slide type Slide.")
    return slides


def _keep_other_decks(folder: Path, draft: Path, rebuilt: set[str]) -> None:
    """Copy in what earlier builds wrote. A lecture may still need a rebuilt lesson's settings."""
    for name in written_before(folder, _LISTING):
        if Path(name).stem not in rebuilt and (folder / name).is_file():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, draft / name)


def _lectures(decks: Sequence[list[Slide]]) -> Iterator[tuple[str, str, list[Slide]]]:
    """Gather the slides tagged `lecture:NAME`. A lesson with `lecture:NAME:3` comes third."""
    chosen: dict[str, list[tuple[int, Slide]]] = {}
    places: dict[tuple[str, int], int] = {}
    for lesson, slide in ((n, slide) for n, deck in enumerate(decks) for slide in deck):
        tags = [tag.partition(":") for tag in slide.lectures]
        places |= {(name, lesson): int(place) for name, _, place in tags if place}
        for name in {name for name, _, _ in tags}:
            chosen.setdefault(name, []).append((lesson, slide))
    for name, found in chosen.items():
        found.sort(key=lambda one: places.get((name, one[0]), float("inf")))
        slides, title = [slide for _, slide in found], name[0].upper() + name[1:].replace("-", " ")
        topics = "".join(f"<li>{slide.heading}</li>" for slide in slides if slide.is_title)
        opening = Slide(title, is_title=True, blocks=[Block("topics", f"<ul>{topics}</ul>")])
        yield name, title, [opening, *slides]


def _write(path: Path, course: Course, title: str, slides: list[Slide]) -> None:
    template = _TEMPLATES.get_template("deck.html")
    page = template.render(
        course=course, logo=_logo(course), title=title, slides=slides, **_assets()
    )
    path.write_text(page, "utf-8")


def _logo(course: Course) -> str:
    if not (path := course.logo):
        return ""
    return f"data:{guess_type(path)[0]};base64,{b64encode(path.read_bytes()).decode()}"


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


def _write_index(draft: Path, course: Course) -> None:
    """List the lectures, and then the lessons' decks in the course's order."""
    order = {lesson.stem: n for n, lesson in enumerate(course.lessons) if course.is_whole}
    paths = sorted(draft.glob("*.html"))
    decks = []
    for path in sorted(paths, key=lambda p: (not p.match("lecture_*"), order.get(p.stem, 0))):
        page = path.read_text("utf-8")
        if found := re.search(r'<title>(.*?)</title>\n<meta name="slides" content="(\d+)', page):
            has_notes = path.with_suffix(".pdf").exists()
            decks.append((path.stem, unescape(found[1]), found[2], has_notes))
    book = BOOK * (draft / BOOK).exists()
    template = _TEMPLATES.get_template("index.html")
    index = template.render(course=course, logo=_logo(course), decks=decks, book=book)
    (draft / "index.html").write_text(index, "utf-8")
