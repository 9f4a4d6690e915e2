"""The site's downloads, its table of contents and its exercises, without a build."""

import hashlib
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturekit.course._course import Course
from lecturekit.course._handing_out import handout_of
from lecturekit.course._lesson import Lesson
from lecturekit.course._record.record import Record
from lecturekit.course._site import entry_of
from lecturekit.course._site.exercises.downloads import Download, Unavailable
from lecturekit.course._site.exercises.finding import stubs_in


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTUREKIT_CACHE", str(tmp_path))
    return tmp_path


def download(client):
    return Download("X", [sys.executable, "-c", client], "x", hashlib.sha256(b"good").hexdigest())


def test_a_download_is_announced_and_made_once(cache, capsys):
    (cache / "x").write_text("damaged")
    assert download("open('x', 'w').write('good')").fetched().read_text() == "good"
    assert "Downloading X" in capsys.readouterr().err
    assert download("exit('no network')").fetched().read_text() == "good"
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("client", "words"),
    [("open('x', 'w').write('other')", "wrong hash"), ("exit('no network')", "no network")],
)
def test_a_failed_download_is_named_and_leaves_nothing(cache, client, words):
    with pytest.raises(Unavailable, match=words):
        download(client).fetched()
    assert not list(cache.iterdir())


def test_a_lesson_of_ones_own_gets_its_opening_paragraph_as_a_card(tmp_path):
    text = "# `Mine` for \\$5\n\n![A bird](https://a.example/b.png)\n\nA *bird* sings.\n\nMore."
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), tmp_path / "01_mine.ipynb")
    course = handout_of(Course(tmp_path))
    entry = entry_of(Record(course.lessons[0]), course)
    assert entry == ("01_mine", "Mine for $5", "A bird sings.")


def test_only_a_public_exercise_with_its_check_beside_it_may_become_an_editor(tmp_path):
    (tmp_path / "my_exercises.py").write_text("from lecturekit.exercises import exercise")
    cells = [
        "%time 1",
        "from lecturekit.exercises import linear as tasks\nimport my_exercises as own",
        "def accuracy(y, y_hat):\n    ...\n\n\ntasks.accuracy.check(accuracy)",
        "tasks.accuracy.check(accuracy)",
        "def mine(y, y_hat):\n    ...\n\n\nown.mine.check(mine)",
    ]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), tmp_path / "a.ipynb")
    [stub] = stubs_in(Lesson(tmp_path / "a.ipynb").edition())
    assert (stub.cell, stub.code) == (2, "def accuracy(y, y_hat):\n    ...")
    assert stub.setup == "from lecturekit.exercises import linear as tasks"
