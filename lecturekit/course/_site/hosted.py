"""Open a lesson on Colab or Binder, given the course's repository on GitHub.

Binder builds the repository itself. Colab fetches one notebook and nothing beside it, and from
GitHub but not from a site. So the site gets a self-contained copy of each lesson in `colab`, and
`.github/workflows/pages.yml` pushes that folder to the branch of the same name.
"""

import re
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat

from lecturekit.course._course import Course
from lecturekit.course._lesson import Lesson
from lecturekit.course._lesson.pictures import with_addresses
from lecturekit.course._material import CourseError

_BRANCH = "colab"
_ADDRESS = re.compile(
    r"(?:https://(?:www\.)?github\.com/|git@github\.com:)([\w-]+/[\w.-]+?)(?:\.git)?/?",
    re.ASCII | re.IGNORECASE,
)
# Of what a lesson needs, Colab lacks only mini-racer, and a chardet new enough for `read_table`.
# anywidget turns on Colab's custom widget manager by itself, when the first player is made.
_SET_UP = """\
# Run this first, whenever Colab starts afresh. It installs the course.
# To keep your answers, choose File > Save a copy in Drive.
%pip install --quiet --no-deps "chardet>=7.4" mini-racer git+https://github.com/{repository}"""


class Repository:
    """A public repository on GitHub that holds the course. Its `name` is OWNER/NAME."""

    def __init__(self, address: str) -> None:
        if not (found := _ADDRESS.fullmatch(address.strip())):
            raise CourseError(
                f"{address!r} is not a repository on GitHub, where Colab looks for notebooks. "
                "Write it as https://github.com/OWNER/NAME."
            )
        self.name = found[1]

    def colab(self, stem: str) -> str:
        path = f"{self.name}/blob/{_BRANCH}/{quote(stem)}.ipynb"
        return f"https://colab.research.google.com/github/{path}"

    def binder(self, stem: str) -> str:
        page = quote(f"lab/tree/notebooks/{quote(stem)}.ipynb", safe="")
        return f"https://mybinder.org/v2/gh/{self.name}/HEAD?urlpath={page}"

    def write_colab_copy(self, lesson: Lesson, course: Course, folder: Path) -> None:
        """Write a lesson that installs the package, holds its pictures and links to the others."""
        stems = [other.stem for other in course.lessons]

        def link(found: re.Match[str]) -> str:
            text, stem = found[1], unquote(found[2])
            return f"[{text}]({self.colab(stem)})" if stem in stems else text

        notebook = lesson.for_students().notebook
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                linked = re.sub(r"\[([^][]*)\]\(([^):/]+)\.ipynb(?:#[^)]*)?\)", link, cell.source)
                cell.source = with_addresses(linked, lesson.folder, "data:{};base64,{}".format)
        set_up = nbformat.v4.new_code_cell(_SET_UP.format(repository=self.name), id="colab-set-up")
        if notebook.nbformat_minor < 5:  # Cells had no ids then.
            del set_up["id"]
        kinds = [cell.cell_type for cell in notebook.cells]
        notebook.cells.insert([*kinds, "code"].index("code"), set_up)
        folder.mkdir(exist_ok=True)
        nbformat.write(notebook, folder / lesson.path.name)
