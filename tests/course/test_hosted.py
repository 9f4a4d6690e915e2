"""The site's links to Colab and Binder, and the copies of the lessons that Colab opens."""

import re
from base64 import b64decode
from urllib.parse import parse_qs, urlparse

import nbformat
import pytest
import yaml

from lecturekit.course._course import Course
from lecturekit.course._site.hosted import Repository
from lecturekit.course.command import main
from tests.course.test_command import write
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
def course():
    return Course()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_colab_copy_needs_no_file_beside_it(lesson, course, tmp_path):
    (read,) = (one for one in course.lessons if one.stem == lesson.stem)
    Repository(ADDRESS).write_colab_copy(read, course, tmp_path)
    nbformat.validate(copy := nbformat.read(tmp_path / lesson.name, 4))
    set_up, *code = (cell.source for cell in copy.cells if cell.cell_type == "code")
    assert set_up.endswith(f' --no-deps "chardet>=7.4" mini-racer git+{ADDRESS}')
    assert code == [cell.source for cell in cells_of(lesson) if cell.cell_type == "code"]

    before, after = (
        re.findall(r"\]\(([^)\s]+)\)", " ".join(c.source for c in cells if c.cell_type != "code"))
        for cells in (cells_of(lesson), copy.cells)
    )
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
    write(tmp_path, "01_a", "", title="See [the next](02_b.ipynb)")
    build = ["site", str(site := tmp_path / "site"), "--lessons", str(tmp_path)]
    assert main([*build, "--repository", ADDRESS]) == 0
    page = (site / "lessons/01_a.html").read_text("utf-8")
    assert f'href="{COLAB}/01_a.ipynb"' in page
    assert f'href="{Repository(ADDRESS).binder("01_a")}"' in page
    assert cells_of(site / "colab/01_a.ipynb")[0].source == "# See the next"
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_bytes())["jobs"]
    (push,) = (step for step in jobs["build"]["steps"] if "push" in step.get("run", ""))
    assert "site/colab" in push["run"]
    assert "HEAD:refs/heads/colab\n" in push["run"]

    assert main(build) == 0
    assert "Colab" not in (site / "lessons/01_a.html").read_text("utf-8")
    assert not list(site.glob("colab/*"))
