"""The lessons as reveal.js decks. `reveal/` holds the files of reveal.js 6.0.2, unchanged."""

import re
import shutil
import tempfile
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from html import escape, unescape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from lecturekit.course._contents import entry_of
from lecturekit.course._course import Course
from lecturekit.course._lesson import Cell
from lecturekit.course._markup import STYLESHEET
from lecturekit.course._material import CourseError
from lecturekit.course._notes import Notes, still_code
from lecturekit.course._publishing import check_room, publish, written_before
from lecturekit.course._running import execute, for_each_lesson, read_lesson, run
from lecturekit.course._settings import IN_KERNEL, storing_code
from lecturekit.course._slides._deck import Block, Slide, slides_of
from lecturekit.course._slides._outline import has_slides, outlined, slide_type
from lecturekit.player import _html

_HERE = Path(__file__).parent
_LISTING = ".lecturekit-slides.json"
_TEMPLATES = Environment(loader=FileSystemLoader(_HERE / "web"), autoescape=True)


def build_slides(course: Course, folder: Path, pdf: bool, quick: bool) -> None:
    """Run the lessons and write their decks. The folder changes only if all of them succeed.

    The `whole` course also gives the lectures. A part of it leaves earlier decks in place.
    """
    lessons = [lesson.path for lesson in course.lessons]
    whole = course.is_whole
    notes = Notes(course) if pdf else None
    lessons = [path for path in lessons if not (whole and path.name.startswith("project_"))]
    check_room(folder, ["index.html", *(f"{path.stem}.html" for path in lessons)], _LISTING)
    decks: dict[Path, list[Slide]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)

        def write_lesson(path: Path) -> None:
            decks[path] = _run(path, draft, False, quick)
            _write(draft, path.stem, entry_of(path).title, decks[path])
            if notes:
                lesson = next(one for one in course.lessons if one.path == path)
                run(lesson, still_code)
                notes.add(lesson, draft)

        for_each_lesson(write_lesson, lessons)
        if whole:
            for name, (title, slides) in _lectures([decks[path] for path in lessons]).items():
                _write(draft, f"lecture_{name}", title, slides)
            if notes:
                notes.write_book(draft)
        else:
            _keep_other_decks(folder, draft, {path.stem for path in lessons})
        _write_index(draft)
        publish(draft, folder, _LISTING)


def _keep_other_decks(folder: Path, draft: Path, rebuilt: set[str]) -> None:
    """Copy in what earlier builds wrote. A lecture may still need a rebuilt lesson's settings."""
    for name in written_before(folder, _LISTING):
        if Path(name).stem not in rebuilt and (folder / name).is_file():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, draft / name)


def _run(path: Path, draft: Path, stills: bool, quick: bool) -> list[Slide]:
    notebook, entry = read_lesson(path), entry_of(path)
    if not has_slides(notebook.cells):
        print(f"No cell of {path.name} has the slide type Slide, so its slides are chosen by rule.")
        notebook.cells = outlined(notebook.cells)
    cells = notebook.cells
    # The exercises come after the last result that is shown, so they need not run.
    shown = (c.cell_type == "code" and slide_type(c) not in ("skip", "notes") for c in cells)
    end = max((index + 1 for index, is_shown in enumerate(shown) if is_shown), default=0)
    notebook.cells = cells[:end]

    def afterward(cell: NotebookNode) -> str:
        stops = stops_code(cell, cells, stills)
        return (
            stops and f"{storing_code(Cell(cell, 0, path.name), draft, path.stem, quick)}\n{stops}"
        )

    if end:
        execute(notebook, path, afterward)
    try:
        slides = slides_of(cells, path.parent, entry.title)
    except CourseError as error:
        raise CourseError(f"{path.name}: {error}") from None
    if not slides:
        raise CourseError(f"{path.name} has nothing to show. Give a cell the slide type Slide.")
    is_asked = any("?</strong>" in block.html for block in slides[0].blocks)
    if slides[0].is_title and entry.question and not is_asked:
        slides[0].blocks.append(Block("hook", f"<p>{escape(entry.question)}</p>"))
    return slides


def stops_code(cell: NotebookNode, cells: Sequence[NotebookNode], stills: bool) -> str:
    """Return the code by which a kernel gives a cell's key frames, once its settings are stored."""
    if slide_type(cell) in ("skip", "notes"):
        return ""
    later = cells[next(index for index, one in enumerate(cells) if one is cell) + 1 :]
    notes = later[0].source.partition("**Try")[0] if later else ""
    tags = " ".join(cell.metadata.get("tags", []))
    chosen = [int(frame) for frame in re.findall(r"\bframe:(-?\d+)", tags)]
    module = f"__import__('importlib').import_module('{__name__}._key_frames')"
    return f"{module}.show_stops({IN_KERNEL}, *{(notes, chosen, stills)})"


def _lectures(decks: Sequence[list[Slide]]) -> dict[str, tuple[str, list[Slide]]]:
    """Gather the slides tagged `lecture:NAME`. A lesson with `lecture:NAME:3` comes third."""
    parts: dict[str, list[tuple[float, list[Slide]]]] = {}
    for deck in decks:
        chosen: dict[str, list[Slide]] = {}
        places: dict[str, float] = {}
        for slide in deck:
            found = dict(re.findall(r"\blecture:([\w-]+)(?::(\d+))?", " ".join(slide.tags)))
            for name, place in found.items():
                chosen.setdefault(name, []).append(slide)
                places |= {name: int(place)} if place else {}
        for name, slides in chosen.items():
            parts.setdefault(name, []).append((places.get(name, float("inf")), slides))
    lectures = {}
    for name, lessons in parts.items():
        slides = [slide for _, own in sorted(lessons, key=lambda one: one[0]) for slide in own]
        title = name[0].upper() + name[1:].replace("-", " ")
        topics = "".join(f"<li>{slide.heading}</li>" for slide in slides if slide.is_title)
        opening = Slide(title, is_title=True, blocks=[Block("topics", f"<ul>{topics}</ul>")])
        lectures[name] = title, [opening, *slides]
    return lectures


def _write(draft: Path, stem: str, title: str, slides: list[Slide]) -> None:
    page = _TEMPLATES.get_template("deck.html").render(title=title, slides=slides, **_assets())
    (draft / f"{stem}.html").write_text(page, "utf-8")


@cache
def _assets() -> dict[str, object]:
    """Return the styles and scripts that every deck carries, so that it stands alone."""
    reveal = _HERE / "reveal"
    styles = [
        (reveal / "reveal.css").read_text("utf-8"),
        _html.stylesheet("settings"),
        STYLESHEET,
        *HtmlFormatter().get_token_style_defs(".highlight"),
        (_HERE / "web/deck.css").read_text("utf-8"),
    ]
    scripts = [(reveal / name).read_bytes() for name in ("reveal.js", "notes.js")]
    own = _html.script("controls", "settings", str(_HERE / "web/deck"))
    scripts.append(f"(() => {{\n{own}\n}})();".encode())
    return {
        "license": (reveal / "LICENSE").read_text("utf-8"),
        "style": "\n".join(styles),
        "scripts": [b64encode(script).decode() for script in scripts],
    }


def _write_index(draft: Path) -> None:
    decks = []
    for path in sorted(draft.glob("*.html"), key=lambda p: (not p.match("lecture_*"), p.name)):
        page = path.read_text("utf-8")
        if found := re.search(r'<title>(.*?)</title>\n<meta name="slides" content="(\d+)', page):
            decks.append(
                (path.stem, unescape(found[1]), found[2], path.with_suffix(".pdf").exists())
            )
    index = _TEMPLATES.get_template("index.html").render(decks=decks)
    (draft / "index.html").write_text(index, "utf-8")
