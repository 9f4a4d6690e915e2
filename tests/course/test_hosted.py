"""The site's links to Colab and Binder, and the copies of the lessons that Colab opens."""

import os
import re
import shutil
import subprocess
from base64 import b64decode
from urllib.parse import parse_qs, urlparse

import nbformat
import pytest
import yaml
from nbclient import NotebookClient

from lecturekit.course._course import Course
from lecturekit.course._handing_out import handout_of
from lecturekit.course._site.hosted import Repository, repository_at
from lecturekit.course.command import main
from tests.course.authoring import tagged
from tests.course.homework_class import write_notebook
from tests.lessons.running import LESSONS, ROOT, cells_of

ADDRESS = "https://github.com/a-teacher/nlp.course"
COLAB = "https://colab.research.google.com/github/a-teacher/nlp.course/blob/colab"


@pytest.mark.parametrize(
    "address", [ADDRESS, f"{ADDRESS}/", f"{ADDRESS}.git", "git@github.com:a-teacher/nlp.course.git"]
)
def test_an_address_as_github_shows_it_gives_both_links(address):
    assert Repository(address).colab("02 é") == f"{COLAB}/02%20%C3%A9.ipynb"
    binder = urlparse(Repository(address).binder("02_b"))
    assert binder.path == "/v2/gh/a-teacher/nlp.course/HEAD"
    assert parse_qs(binder.query) == {"urlpath": ["lab/tree/notebooks/02_b.ipynb"]}


@pytest.mark.parametrize(
    "address", ["", "a/b", "https://example.org/a/b", f"{ADDRESS}/tree/main", f"{ADDRESS}; ls"]
)
def test_any_other_address_is_refused_before_anything_is_written(address, tmp_path, capsys):
    assert main(["site", str(tmp_path / "site"), "--repository", address]) == 1
    assert "https://github.com/OWNER/NAME" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    course, folder = Course(), tmp_path_factory.mktemp("colab")
    repository_at(ADDRESS, course).write_colab_copies(handout_of(course), folder)
    return folder


def fork_in(folder):
    """Make a folder look like a checkout of lecturekit, and return a place for lessons in it."""
    for name in ("lecturekit", "kurs"):
        (folder / name).mkdir()
    for name in ("pyproject.toml", "lecturekit/__init__.py"):
        (folder / name).touch()
    return folder / "kurs"


def test_a_course_that_is_no_fork_gets_no_links(tmp_path, capsys):
    write_notebook(tmp_path / "a.ipynb", "1")
    assert repository_at(ADDRESS, Course(tmp_path)) is None
    assert "must be in a fork of lecturekit" in capsys.readouterr().out


def test_no_link_leads_to_a_repository_with_private_cells(tmp_path, capsys):
    folder = fork_in(tmp_path)
    write_notebook(folder / "a.ipynb", "1")
    assert repository_at(ADDRESS, Course(folder)).binder("a").endswith("%2Fkurs%2Fa.ipynb")
    write_notebook(folder / "b.ipynb", tagged("1", "private"))
    assert repository_at(ADDRESS, Course(folder, only=["a"])) is None
    assert "b.ipynb stands with its private parts" in capsys.readouterr().out


@pytest.mark.subprocess
@pytest.mark.skipif(os.name == "nt" or not shutil.which("git"), reason="Colab has a shell and git")
def test_a_colab_copy_fetches_the_files_of_its_course(tmp_path):
    folder, branch = fork_in(tmp_path), tmp_path / "branch"
    write_notebook(folder / "a.ipynb", "print(open('birds.csv').read())")
    (folder / "birds.csv").write_text("owl")
    (folder / "course.toml").write_text('files = ["birds.csv"]')
    Repository(ADDRESS).write_colab_copies(handout_of(Course(folder)), branch)
    git = ["git", "-C", branch, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for command in (["init", "-b", "colab"], ["add", "."], ["commit", "-m", "a"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    copy = nbformat.read(branch / "a.ipynb", 4)
    set_up = copy.cells[0]
    set_up.source = re.sub("%pip.*", "", set_up.source).replace(ADDRESS, str(branch))
    copy.cells.insert(0, nbformat.v4.new_code_cell(set_up.source))  # Students run it twice.
    NotebookClient(copy).execute(cwd=str(tmp_path), env=os.environ | {"HOME": str(tmp_path)})
    assert [output.text for cell in copy.cells for output in cell.outputs] == ["owl\n"]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_colab_copy_needs_no_file_beside_it(lesson, copies):
    copy = nbformat.read(copies / lesson.name, 4)
    nbformat.validate(copy)
    set_up, *code = (cell.source for cell in copy.cells if cell.cell_type == "code")
    assert set_up.endswith(f' --no-deps "chardet>=7.8" latex2mathml git+{ADDRESS}')
    assert code == [cell.source for cell in cells_of(lesson) if cell.cell_type == "code"]

    before, after = (
        re.findall(r"\]\(([^)\s]+)\)", " ".join(c.source for c in cells if c.cell_type != "code"))
        for cells in (cells_of(lesson), copy.cells)
    )
    before = [link for link in before if not link.startswith("#show:")]  # These become plain text.
    for old, new in zip(before, after, strict=True):
        if old.endswith(".png"):
            picture = b64decode(new.removeprefix("data:image/png;base64,"))
            assert picture == (lesson.parent / old).read_bytes()
        elif ".ipynb" in old:
            assert new == f"{COLAB}/{old.partition('#')[0]}"
        else:
            assert not (lesson.parent / new).exists()


@pytest.mark.subprocess
def test_the_site_links_to_the_copies_that_the_workflow_publishes(tmp_path):
    folder, site = fork_in(tmp_path), tmp_path / "site"
    write_notebook(folder / "01_a.ipynb", "md # See [the next](02_b.ipynb)", "1")
    build = ["site", str(site), "--lessons", str(folder)]
    assert main([*build, "--repository", ADDRESS]) == 0
    page = (site / "lessons/01_a.html").read_text("utf-8")
    assert f'href="{COLAB}/01_a.ipynb"' in page
    assert f'href="{Repository(ADDRESS, "kurs").binder("01_a")}"' in page
    assert cells_of(site / "colab/01_a.ipynb")[0].source == "# See the next"
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_bytes())["jobs"]
    (push,) = (step for step in jobs["build"]["steps"] if "push" in step.get("run", ""))
    assert "site/colab" in push["run"]
    assert "HEAD:refs/heads/colab\n" in push["run"]

    assert main(build) == 0
    assert "Colab" not in (site / "lessons/01_a.html").read_text("utf-8")
    assert not list(site.glob("colab/*"))
