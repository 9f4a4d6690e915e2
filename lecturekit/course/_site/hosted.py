"""Open a lesson on Colab or Binder, given the course's repository on GitHub.

Binder builds the repository itself. Colab fetches one notebook and nothing beside it, and from
GitHub but not from a site. So the site gets a self-contained copy of each lesson in `colab`, and
`.github/workflows/pages.yml` pushes that folder to the branch of the same name.
"""

import re
from pathlib import Path
from urllib.parse import quote, unquote

from lecturekit.course._course import Course
from lecturekit.course._handing_out import Handout
from lecturekit.course._lesson import Edition, file_of, with_addresses, without_links
from lecturekit.course._material import MATERIAL, CourseError
from lecturekit.course._publishing import write_files

_BRANCH = "colab"
_ADDRESS = re.compile(
    r"(?:https://(?:www\.)?github\.com/|git@github\.com:)([\w-]+/[\w.-]+?)(?:\.git)?/?",
    re.ASCII | re.IGNORECASE,
)
_LINK_TO_LESSON = re.compile(r"\[([^][]*)\]\(([^):/]+)\.ipynb(?:#[^)]*)?\)")
# Of what a lesson needs, Colab lacks only latex2mathml, and a chardet new enough for `read_table`.
# anywidget turns on Colab's custom widget manager by itself, when the first player is made.
SET_UP = """\
# Run this first, whenever Colab starts afresh. It installs the course.
# To keep your answers, choose File > Save a copy in Drive.
%pip install --quiet --no-deps "chardet>=7.8" latex2mathml git+https://github.com/{repository}"""
_FETCH_FILES = """
!test -d ~/course || git clone --quiet --branch {branch} https://github.com/{repository} ~/course
%cd -q ~/course"""


class Repository:
    """A public repository on GitHub that holds lecturekit, and the lessons in the folder `place`.

    Its `name` is OWNER/NAME.
    """

    def __init__(self, address: str, place: str = "notebooks") -> None:
        found = _ADDRESS.fullmatch(address.strip())
        if not found:
            raise CourseError(
                f"{address!r} is not a repository on GitHub, where Colab looks for notebooks. "
                "Write it as https://github.com/OWNER/NAME."
            )
        self.name = found[1]
        self.place = place

    def colab(self, stem: str) -> str:
        path = f"{self.name}/blob/{_BRANCH}/{quote(stem)}.ipynb"
        return f"https://colab.research.google.com/github/{path}"

    def binder(self, stem: str) -> str:
        page = quote(f"lab/tree/{quote(self.place)}/{quote(stem)}.ipynb", safe="")
        return f"https://mybinder.org/v2/gh/{self.name}/HEAD?urlpath={page}"

    def write_colab_copies(self, handout: Handout, folder: Path) -> None:
        """Write the branch `colab`: the lessons, and the files that their first cell fetches."""
        copies = {lesson.name: self._colab_copy(lesson, handout) for lesson in handout.lessons}
        write_files(folder, handout.files | copies)

    def _colab_copy(self, lesson: Edition, handout: Handout) -> bytes:
        """Return a lesson that installs the package, holds its pictures and links to the others."""
        stems = [other.stem for other in handout.lessons]

        def link(found: re.Match[str]) -> str:
            text, stem = found[1], unquote(found[2])
            return f"[{text}]({self.colab(stem)})" if stem in stems else text

        notebook = lesson.notebook
        cells = notebook["cells"]
        for cell in cells:
            if cell["cell_type"] == "markdown":
                linked = _LINK_TO_LESSON.sub(link, without_links(cell["source"]))
                cell["source"] = with_addresses(linked, lesson.pictures, "data:{};base64,{}".format)
        code = SET_UP + _FETCH_FILES if handout.files else SET_UP
        set_up: dict[str, object] = {
            "cell_type": "code",
            "execution_count": None,
            "id": "colab-set-up",
            "metadata": {},
            "outputs": [],
            "source": code.format(repository=self.name, branch=_BRANCH),
        }
        first_code = next((n for n, cell in enumerate(lesson.cells) if cell.is_code), len(cells))
        cells.insert(first_code, set_up)
        return file_of(notebook)


def repository_at(address: str, course: Course) -> Repository | None:
    """Return the course's repository, or say why the site cannot link to it and return None."""
    place = _place_in_checkout(course.folder)
    repository = Repository(address, place or "")
    if place is None:
        print(
            "The site has no links to Colab and Binder. They install lecturekit from "
            f"{repository.name}, so your lessons must be in a fork of lecturekit."
        )
        return None
    for lesson in course.lessons + course.other_lessons:
        if lesson.withholding():
            print(
                f"The site has no links to Colab and Binder. They would lead students to "
                f"{repository.name}, where {lesson.path.name} stands with its private parts. "
                "Keep private material out of a public repository."
            )
            return None
    return repository


def _place_in_checkout(folder: Path) -> str | None:
    """Return the path of the lessons within lecturekit's source, or None if they are elsewhere."""
    if folder == (MATERIAL / "notebooks").resolve():
        return "notebooks"
    for root in folder.parents:
        if (root / "pyproject.toml").is_file() and (root / "lecturekit/__init__.py").is_file():
            return folder.relative_to(root).as_posix()
    return None
