"""The course as a static website."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import nbformat
from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from lecturekit.course._figures import saving_code
from lecturekit.course._hosted import Repository
from lecturekit.course._markup import math_font, notebook_html
from lecturekit.course._material import CourseError
from lecturekit.course._prompts import mark_prompts
from lecturekit.course._publishing import check_room, publish
from lecturekit.course._running import execute, for_each_lesson, read_lesson
from lecturekit.course._settings import attach_settings, storing_code
from lecturekit.player import _html

_TEMPLATES = Path(__file__).parent / "templates"


class Entry(NamedTuple):
    """A lesson in the table of contents."""

    stem: str
    title: str
    question: str


def build_site(
    lessons: Sequence[Path], folder: Path, address: str | None = None, quick: bool = False
) -> None:
    """Run the lessons and write their pages. The folder changes only if all of them succeed."""
    repository = None if address is None else Repository(address)
    check_room(folder, ["index.html", "site.css"])
    entries = [entry_of(path) for path in lessons]
    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True)
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        for name in ("lessons", "notebooks", "figures"):
            (draft / name).mkdir()

        def write_lesson(path: Path) -> None:
            notebook = read_lesson(path)
            nbformat.write(notebook, draft / "notebooks" / path.name)
            if repository:
                repository.write_colab_copy(path, draft / "colab", [e.stem for e in entries])
            _run_for_reading(notebook, path, draft, quick)
            try:
                body = notebook_html(notebook, path.parent, {entry.stem for entry in entries})
            except CourseError as error:
                raise CourseError(f"{path.name}: {error}") from None
            page = templates.get_template("lesson.html").render(
                entries=entries, number=lessons.index(path), body=body, repository=repository
            )
            (draft / "lessons" / f"{path.stem}.html").write_text(page, "utf-8")

        for_each_lesson(write_lesson, lessons)
        pictures = {path.stem for path in (draft / "figures").iterdir()}
        index = templates.get_template("index.html").render(
            entries=entries, pictures=pictures, repository=repository
        )
        (draft / "index.html").write_text(index, "utf-8")
        (draft / "site.css").write_text(_stylesheet(), "utf-8")
        (draft / "player.js").write_text(_html.page_script(), "utf-8")
        shutil.copyfile(
            Path(__file__).parents[1] / "datasets/data/CREDITS.md", draft / "credits.txt"
        )
        shutil.copyfile(math_font(), draft / "math.ttf")
        publish(draft, folder)


def entry_of(path: Path) -> Entry:
    prose = (cell.source for cell in read_lesson(path).cells if cell.cell_type == "markdown")
    opening = "\n\n".join(prose).partition("\n## ")[0]
    title, question = re.search(r"^# (.+)", opening, re.M), re.search(r"\*\*([^*]+\?)\*\*", opening)
    return Entry(path.stem, title[1] if title else path.stem, question[1] if question else "")


def _run_for_reading(notebook: NotebookNode, path: Path, draft: Path, quick: bool) -> None:
    """Run a lesson, save its title picture and settings, and fold help beneath each exercise."""
    picture = draft / "figures" / path.stem

    def afterward(cell: NotebookNode) -> str:
        checked = re.findall(r"^([\w.]+)\.check\(", cell.source, re.M)
        folds = [f"if hasattr({name}, '_folded'): display({name}._folded())" for name in checked]
        settings = storing_code(cell, notebook.cells, draft, path.stem, quick)
        return "\n".join([settings, saving_code(cell, picture, slides=False, gif=False), *folds])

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
            (_TEMPLATES / "site.css").read_text("utf-8"),
            _html.stylesheet("settings"),
            *["@media not (prefers-color-scheme: dark) {", *light, "}"],
            *["@media (prefers-color-scheme: dark) {", *dark, "}"],
        ]
    )
