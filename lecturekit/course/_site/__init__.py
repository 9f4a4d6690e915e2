"""The course as a static website."""

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import nbformat
from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from lecturekit.course._course import Course
from lecturekit.course._figures import saving_code
from lecturekit.course._handing_out import handout_of, student_files
from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._markup import STYLESHEET, Markup
from lecturekit.course._publishing import check_room, publish
from lecturekit.course._running import for_each, run
from lecturekit.course._settings import storing_code
from lecturekit.course._site.exercises import Practice
from lecturekit.course._site.hosted import Repository, repository_at
from lecturekit.course._site.page import Page, folds_code
from lecturekit.course._site.scripts import joined, write_data
from lecturekit.course._site.search import sections_of
from lecturekit.player import static_page
from lecturekit.problems.page import element

_TEMPLATES = Path(__file__).parent / "templates"
_STYLES = ["site.css", "front.css", "exercise.css"]


class _Entry(NamedTuple):
    """A lesson in the menus: its title as plain text, and the text of its card."""

    stem: str
    title: str
    card: str


def build_site(
    course: Course, folder: Path, address: str | None = None, quick: bool = False
) -> None:
    """Run the lessons and write their pages. The folder changes only if all of them succeed."""
    repository = None if address is None else repository_at(address, course)
    check_room(folder, ["index.html", "site.css"])
    entries = {lesson: _entry(lesson, course) for lesson in course.lessons}
    stems = [lesson.stem for lesson in course.lessons]
    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True)
    templates.globals |= {"course": course, "repository": repository}
    templates.globals |= {"entries": list(entries.values()), "entry_of": entries}
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        _write_downloads(course, draft, repository)
        practice, pages = Practice(course, draft / "python"), dict[Lesson, Page]()

        def write_lesson(lesson: Lesson) -> None:
            _run(lesson, draft, quick)
            pages[lesson] = Page(lesson.for_students(), stems, practice, templates)
            number, body = stems.index(lesson.stem), pages[lesson].body
            html = templates.get_template("lesson.html").render(number=number, body=body)
            (draft / "lessons" / f"{lesson.stem}.html").write_text(html, "utf-8")

        for_each(write_lesson, course.lessons)
        _write_front_page({entries[one]: pages[one] for one in entries}, practice, templates, draft)
        _write_shared_files(course, draft)
        publish(draft, folder)
    for line in filter(None, (lesson.withholding() for lesson in course.lessons)):
        print(line)
    practice.report()


def _entry(lesson: Lesson, course: Course) -> _Entry:
    markup = Markup(lesson.for_students())
    card = course.cards.get(lesson.stem) or markup.first_paragraph()
    return _Entry(lesson.stem, markup.text(lesson.title), card)


def _run(lesson: Lesson, draft: Path, quick: bool) -> None:
    """Run a lesson, and save its title picture, its players' settings and its exercises' help."""

    def afterward(cell: Cell) -> str:
        picture = saving_code(cell, draft / "figures" / lesson.stem, slides=False, gif=False)
        settings = storing_code(cell, draft, lesson.stem, quick)
        return "\n".join([settings, picture, folds_code(lesson, cell)])

    run(lesson, afterward)


def _write_downloads(course: Course, draft: Path, repository: Repository | None) -> None:
    for name in ("lessons", "notebooks", "figures"):
        (draft / name).mkdir()
    with zipfile.ZipFile(draft / "course.zip", "w") as archive:
        files = student_files(course) | {"README.txt": (_TEMPLATES / "README.txt").read_bytes()}
        for name, content in files.items():  # With no dates, two builds give the same bytes.
            archive.writestr(zipfile.ZipInfo(f"course/{name}"), content, zipfile.ZIP_DEFLATED)
    for lesson in course.lessons:
        notebook = lesson.for_students().notebook
        nbformat.write(notebook, draft / "notebooks" / lesson.path.name)
        write_data(draft / "notebooks" / f"{lesson.stem}.js", "lessonNotebook", notebook)
    if repository:
        repository.write_colab_copies(handout_of(course), draft / "colab")


def _write_front_page(
    pages: dict[_Entry, Page], practice: Practice, templates: Environment, draft: Path
) -> None:
    players = [(entry, *player) for entry, page in pages.items() for player in page.players]
    # The README's animation opens the site too. Without it, the first title picture's does.
    players.sort(key=lambda player: (not player[1].has("readme"), not player[1].has("cover")))
    kinds = {k["name"]: k | {"group": e.title} for e, page in pages.items() for k in page.problems}
    if kinds:
        problems = element(list(kinds.values()), is_review=True)
        review = templates.get_template("review.html").render(problems=problems)
        (draft / "review.html").write_text(review, "utf-8")
    index = templates.get_template("index.html").render(
        has_review=bool(kinds),
        pictures={path.stem for path in (draft / "figures").iterdir()},
        opening=players[0] if players else None,
        practice=practice,
    )
    (draft / "index.html").write_text(index, "utf-8")
    sections = [
        section
        for entry, page in pages.items()
        for section in sections_of(page.body, entry.title, f"lessons/{quote(entry.stem)}.html")
    ]
    write_data(draft / "search.js", "courseSections", sections)


def _write_shared_files(course: Course, draft: Path) -> None:
    (draft / "site.css").write_text(_stylesheet(), "utf-8")
    (draft / "player.js").write_text(static_page.page_script(), "utf-8")
    for name in ("front.js", "lesson.js"):
        (draft / name).write_text(joined(name), "utf-8")
    shutil.copyfile(Path(__file__).parents[2] / "datasets/data/CREDITS.md", draft / "credits.txt")
    if course.logo:
        shutil.copyfile(course.logo, draft / f"logo{course.logo.suffix}")


def _stylesheet() -> str:
    light, dark = (
        HtmlFormatter(style=name).get_token_style_defs(".highlight")
        for name in ("xcode", "github-dark")
    )
    return "\n".join(
        [
            *[(_TEMPLATES / name).read_text("utf-8") for name in _STYLES],
            static_page.stylesheet("settings"),
            STYLESHEET,
            *["@media not (prefers-color-scheme: dark) {", *light, "}"],
            *["@media (prefers-color-scheme: dark) {", *dark, "}"],
        ]
    )
