"""The course as a static website."""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from lecturekit.course._cache import PACKAGE, key_of, remembered
from lecturekit.course._handing_out import Handout
from lecturekit.course._lesson import Cell
from lecturekit.course._markup import STYLESHEET, Markup
from lecturekit.course._markup.problems import problems_html
from lecturekit.course._publishing import check_room, files_in, publish, write_files, zipped
from lecturekit.course._record.record import Record
from lecturekit.course._record.recording import Recorder
from lecturekit.course._site.exercises import Practice
from lecturekit.course._site.hosted import Repository
from lecturekit.course._site.page import Page, player_html
from lecturekit.course._site.scripts import joined, write_data
from lecturekit.course._site.search import Section, sections_of
from lecturekit.player import static_page
from lecturekit.scene.palette import COLORS

_LISTING = ".lecturekit-site.json"
_TEMPLATES = Path(__file__).parent / "templates"
_STYLES = ["site.css", "lesson.css", "front.css", "exercise.css"]


class Entry(NamedTuple):
    """A lesson in the menus: its title as plain text, and the text of its card."""

    stem: str
    title: str
    card: str


def build_site(
    recorder: Recorder, folder: Path, repository: Repository | None, quick: bool
) -> None:
    """Write the lessons' pages. The folder changes only if all of them succeed."""
    course = recorder.handout
    check_room(folder, ["index.html", "site.css"], _LISTING)
    records = recorder.records_of(course.lessons, quick)
    entries = {record.lesson: entry_of(record, course) for record in records}
    stems = [lesson.stem for lesson in course.lessons]
    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True)
    templates.globals |= {"course": course, "repository": repository}
    templates.globals |= {"entries": list(entries.values()), "entry_of": entries}
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        practice = Practice(course, draft / "python", recorder.is_fresh)
        pages = {}
        for number, record in enumerate(records):
            page = Page(record, stems, practice, templates)
            html = templates.get_template("lesson.html").render(number=number, page=page)
            _write_lesson(record, page, html, draft)
            pages[entries[record.lesson]] = page
        _write_downloads(course, draft, repository)
        _write_front_page(pages, practice, templates, draft)
        _write_shared_files(course, draft)
        check_room(folder, files_in(draft), _LISTING)
        publish(draft, folder, _LISTING)
    practice.report()


def entry_of(record: Record, course: Handout) -> Entry:
    markup = Markup(record)
    stem = record.lesson.stem
    return Entry(stem, markup.title(), course.cards.get(stem) or markup.first_paragraph())


def _write_lesson(record: Record, page: Page, html: str, draft: Path) -> None:
    stem = record.lesson.stem
    files = {f"lessons/{stem}.html": html.encode()}
    for _, player in page.players:
        files |= player.parcels
    if record.title_picture:
        files[f"figures/{stem}.png"] = record.title_picture
    write_files(draft, files)


def _write_downloads(course: Handout, draft: Path, repository: Repository | None) -> None:
    files = course.archive() | {"README.txt": (_TEMPLATES / "README.txt").read_bytes()}
    archive = zipped({f"course/{name}": content for name, content in files.items()})
    (draft / "course.zip").write_bytes(archive)
    for lesson in course.lessons:
        name = f"notebooks/{lesson.name}"
        write_files(draft, {name: files[name]})
        write_data(draft / "notebooks" / f"{lesson.stem}.js", "lessonNotebook", lesson.notebook)
    if repository:
        repository.write_colab_copies(course, draft / "colab")


def _write_front_page(
    pages: dict[Entry, Page], practice: Practice, templates: Environment, draft: Path
) -> None:
    kinds = {
        kind["name"]: kind | {"group": entry.title}
        for entry, page in pages.items()
        for problems in page.problems
        for kind in problems.pool
    }
    if kinds:
        mixed = problems_html(list(kinds.values()), is_review=True)
        review = templates.get_template("review.html").render(problems=mixed)
        (draft / "review.html").write_text(review, "utf-8")
    index = templates.get_template("index.html").render(
        has_review=bool(kinds),
        pictures={path.stem for path in draft.glob("figures/*.png")},
        opening=_opening(pages),
        practice=practice,
    )
    (draft / "index.html").write_text(index, "utf-8")
    sections = [section for entry, page in pages.items() for section in _sections(entry, page)]
    write_data(draft / "search.js", "courseSections", sections)


def _sections(entry: Entry, page: Page) -> list[Section]:
    facts = "\n".join(page.prose), entry.title, f"lessons/{quote(entry.stem)}.html"
    return remembered(key_of("search", facts), lambda: sections_of(*facts))


def _opening(pages: dict[Entry, Page]) -> tuple[Entry, Cell, str] | None:
    """Return the player that opens the site: the README's, or else a title picture's, or any."""
    players = [(entry, *shown) for entry, page in pages.items() for shown in page.players]
    if not players:
        return None
    entry, cell, player = max(players, key=lambda one: (one[1].has("readme"), one[1].has("cover")))
    return entry, cell, player_html(player)


def _write_shared_files(course: Handout, draft: Path) -> None:
    (draft / "site.css").write_text(_stylesheet(), "utf-8")
    (draft / "player.js").write_text(static_page.page_script(), "utf-8")
    for name in ("front.js", "lesson.js"):
        (draft / name).write_text(joined(name), "utf-8")
    shutil.copyfile(PACKAGE / "datasets/data/CREDITS.md", draft / "credits.txt")
    if course.logo:
        (draft / f"logo{course.logo.suffix}").write_bytes(course.logo.content)


def _stylesheet() -> str:
    light = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    dark = HtmlFormatter(style="github-dark").get_token_style_defs(".highlight")
    return "\n".join(
        [
            *[(_TEMPLATES / name).read_text("utf-8") for name in _STYLES],
            static_page.stylesheet("settings"),
            STYLESHEET,
            *["@media not (prefers-color-scheme: dark) {", *light, "}"],
            *["@media (prefers-color-scheme: dark) {", *dark, *_dark_formulas(), "}"],
        ]
    )


def _dark_formulas() -> list[str]:
    """Return the rules that give a formula's colors their dark shades."""
    return [
        f':is(.math, .formula) [fill="{light}" i] {{ fill: {dark}; stroke: {dark} }}'
        for light, dark in dict(COLORS).items()
    ]
