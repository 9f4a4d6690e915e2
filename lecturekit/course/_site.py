"""The course as a static website."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import nbformat
from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from lecturekit.course._contents import Entry, entry_of, parts_of
from lecturekit.course._course import Course
from lecturekit.course._figures import saving_code
from lecturekit.course._hosted import Repository
from lecturekit.course._lesson import Cell
from lecturekit.course._markup import STYLESHEET, notebook_html
from lecturekit.course._material import CourseError
from lecturekit.course._practice import Practice
from lecturekit.course._prompts import mark_prompts
from lecturekit.course._publishing import check_room, publish
from lecturekit.course._running import execute, for_each_lesson, read_lesson
from lecturekit.course._scripts import joined, write_data
from lecturekit.course._search import sections_of
from lecturekit.course._settings import attach_settings, storing_code
from lecturekit.player import _html

_TEMPLATES = Path(__file__).parent / "templates"
_STYLES = ["site.css", "front.css", "exercise.css"]


class _Page(NamedTuple):
    """What the front page takes from a lesson: text to search, and players by their cells' tags."""

    sections: list[dict[str, str]]
    players: list[tuple[list[str], str]]


def build_site(
    course: Course, folder: Path, address: str | None = None, quick: bool = False
) -> None:
    """Run the lessons and write their pages. The folder changes only if all of them succeed."""
    lessons = [lesson.path for lesson in course.lessons]
    repository = None if address is None else Repository(address)
    check_room(folder, ["index.html", "site.css"])
    entries = [entry_of(path) for path in lessons]
    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True)
    templates.globals |= {"entries": entries, "repository": repository}
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        for name in ("lessons", "notebooks", "figures"):
            (draft / name).mkdir()
        practice = Practice(lessons, draft / "python")
        pages: dict[Entry, _Page] = {}

        def write_lesson(path: Path) -> None:
            notebook, number = read_lesson(path), lessons.index(path)
            nbformat.write(notebook, draft / "notebooks" / path.name)
            write_data(draft / "notebooks" / f"{path.stem}.js", "lessonNotebook", notebook)
            if repository:
                repository.write_colab_copy(path, draft / "colab", [e.stem for e in entries])
            _run_for_reading(notebook, path, draft, quick)
            try:
                practice.adapt(notebook, path, templates)
                body = notebook_html(notebook, path.parent, {entry.stem for entry in entries})
            except CourseError as error:
                raise CourseError(f"{path.name}: {error}") from None
            page = templates.get_template("lesson.html").render(number=number, body=body)
            (draft / "lessons" / f"{path.stem}.html").write_text(page, "utf-8")
            link = f"lessons/{quote(path.stem)}.html"
            sections = sections_of(body, entries[number].title, link)
            pages[entries[number]] = _Page(sections, _players_in(notebook))

        for_each_lesson(write_lesson, lessons)
        _write_front_page({entry: pages[entry] for entry in entries}, practice, templates, draft)
        _write_shared_files(draft)
        publish(draft, folder)
    practice.report()


def _write_front_page(
    pages: dict[Entry, _Page], practice: Practice, templates: Environment, draft: Path
) -> None:
    players = [(entry, *player) for entry, page in pages.items() for player in page.players]
    # The README's animation opens the site too. Without it, the first title picture's does.
    players.sort(key=lambda player: ("readme" not in player[1], "cover" not in player[1]))
    index = templates.get_template("index.html").render(
        parts=parts_of(list(pages)),
        pictures={path.stem for path in (draft / "figures").iterdir()},
        opening=players[0] if players else None,
        practice=practice,
    )
    (draft / "index.html").write_text(index, "utf-8")
    sections = [section for page in pages.values() for section in page.sections]
    write_data(draft / "search.js", "courseSections", sections)


def _write_shared_files(draft: Path) -> None:
    (draft / "site.css").write_text(_stylesheet(), "utf-8")
    (draft / "player.js").write_text(_html.page_script(), "utf-8")
    for name in ("front.js", "lesson.js"):
        (draft / name).write_text(joined(name), "utf-8")
    shutil.copyfile(Path(__file__).parents[1] / "datasets/data/CREDITS.md", draft / "credits.txt")


def _players_in(notebook: NotebookNode) -> list[tuple[list[str], str]]:
    return [
        ([tag.partition(":")[0] for tag in cell.metadata.get("tags", [])], html)
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if (html := output.get("data", {}).get("text/html", "")).startswith('<div class="lk-static')
    ]


def _run_for_reading(notebook: NotebookNode, path: Path, draft: Path, quick: bool) -> None:
    """Run a lesson, save its title picture and settings, and fold help beneath each exercise."""
    picture = draft / "figures" / path.stem

    def afterward(cell: NotebookNode) -> str:
        checked = re.findall(r"^([\w.]+)\.check\(", cell.source, re.M)
        folds = [f"if hasattr({name}, '_folded'): display({name}._folded())" for name in checked]
        settings = storing_code(Cell(cell, 0, path.name), draft, path.stem, quick)
        return "\n".join(
            [
                settings,
                saving_code(Cell(cell, 0, path.name), picture, slides=False, gif=False),
                *folds,
            ]
        )

    execute(notebook, path, afterward)
    attach_settings(notebook.cells)
    mark_prompts(notebook.cells)
    for cell in notebook.cells:
        if folds := cell.pop("extra_outputs", None):
            # "Run the cell again" is no help on a page that cannot.
            cell.outputs = [out for out in cell.outputs if "Not attempted" not in str(out)] + folds


def _stylesheet() -> str:
    light, dark = (
        HtmlFormatter(style=name).get_token_style_defs(".highlight")
        for name in ("default", "github-dark")
    )
    return "\n".join(
        [
            *[(_TEMPLATES / name).read_text("utf-8") for name in _STYLES],
            _html.stylesheet("settings"),
            STYLESHEET,
            *["@media not (prefers-color-scheme: dark) {", *light, "}"],
            *["@media (prefers-color-scheme: dark) {", *dark, "}"],
        ]
    )
