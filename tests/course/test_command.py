"""`lecturekit lab`, `site` and `figures`, on a small course made here."""

import json
import re
import shlex
import subprocess
import sys
from itertools import pairwise

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from lecturekit.course import _extras, _lab
from lecturekit.course._material import find_lessons
from lecturekit.course.command import main
from tests.lessons.running import ROOT
from tests.selection import number_of

PLAYER = """
from lecturekit import explore
from lecturekit.scene import Axis, Panel, PerFrame, Points, Scene
dot = Points(PerFrame([(0.2, 0.2), (0.8, 0.8)]))
explore(lambda: Scene([Panel(Axis(0, 1), Axis(0, 1), [dot])], ["low", "high"]))
"""


def write(folder, name, code, title="A lesson"):
    (folder / "notebooks").mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(f"# {title}", id="title"), new_code_cell(code, id="work")]
    nbformat.write(new_notebook(cells=cells), folder / "notebooks" / f"{name}.ipynb")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_help_and_version_import_nothing_heavy():
    for option, words in [("--help", "figures"), ("--version", "lecturekit 2.")]:
        command = [sys.executable, "-X", "importtime", "-m", "lecturekit", option]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        assert words in result.stdout
        assert "numpy" not in result.stderr
        assert "jupyter" not in result.stderr


def test_lab_adds_what_is_missing_and_never_overwrites(tmp_path, monkeypatch, capsys):
    course, own = tmp_path / "course", tmp_path / "own"
    monkeypatch.setattr(_lab, "MATERIAL", course)

    def lab(*options):
        assert main(["lab", str(own), "--copy-only", *options]) == 0
        return capsys.readouterr().out

    for name in ("01_a", "02_b", "03_c"):
        write(course, name, "first = 1")
    assert "01_a" in lab()
    edited = own / "notebooks/01_a.ipynb"
    edited.write_text(edited.read_text().replace("first = 1", "mine = 1"))
    (own / "notebooks/03_c.ipynb").write_text("{ broken")
    assert lab() == ""

    before = contents(own)
    write(course, "01_a", "second = 2")
    write(course, "04_d", "")
    said = lab()
    assert "newer versions of 01_a." in said
    assert "--add-newer" in said
    assert "Added 04_d" in said
    command = shlex.split(lab("--add-newer").splitlines()[0].partition("nbdime: ")[2])
    changes = subprocess.check_output([sys.executable, "-m", "nbdime", "diff", *command[1:]])
    assert re.findall(rb"\w+ = \d", changes) == [b"first = 1", b"second = 2"]
    (newer,) = own.glob("notebooks/01_a-new-*.ipynb")
    assert "second = 2" in newer.read_text()
    assert newer not in find_lessons(own)
    assert before.items() <= contents(own).items()
    assert lab() == ""


@pytest.mark.subprocess
def test_a_site_survives_a_failed_build_and_spares_other_files(tmp_path, capsys):
    course, site = tmp_path / "course", tmp_path / "site"
    build = ["site", str(site), "--lessons", str(course)]
    write(course, "01_a", "print('edited' + ' here')", title=r"Fish & \<chips>")
    write(course, "02_b", "2")
    assert main(build) == 0
    assert "edited here" in (site / "lessons/01_a.html").read_text("utf-8")
    assert "Fish &amp; &lt;chips&gt;" in (site / "index.html").read_text("utf-8")
    (site / "lessons/notes.html").write_text("mine")

    before = contents(site)
    write(course, "02_b", "1 / 0")
    assert main(build) == 1
    said = capsys.readouterr().err
    assert "02_b.ipynb failed in cell 2 (id work)" in said
    assert "ZeroDivisionError" in said
    assert contents(site) == before

    (tmp_path / "outside").write_text("mine")
    listing = site / ".lecturekit-site.json"
    listing.write_text(
        json.dumps({"files": [*json.loads(listing.read_text())["files"], "../outside"]})
    )
    assert main([*build, "--only", "01"]) == 0
    assert sorted(path.name for path in (site / "lessons").iterdir()) == ["01_a.html", "notes.html"]
    assert (tmp_path / "outside").exists()


def test_a_site_does_not_replace_someone_elses_front_page(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["site", str(tmp_path)]) == 1
    assert "did not write it" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.subprocess
def test_a_second_half_follows_its_first_and_projects_come_last(tmp_path):
    names = ["04_z", "04b_a", "05_a", "project_1_a"]
    for name in reversed(names):
        write(tmp_path, name, "")
    assert [path.stem for path in find_lessons(tmp_path)] == names
    assert [path.stem for path in find_lessons(tmp_path, ["04"])] == names[:2]
    assert list(map(number_of, names)) == ["04", "04b", "05", "project_1"]
    assert main(["site", str(tmp_path / "site"), "--lessons", str(tmp_path)]) == 0
    pages = {name: (tmp_path / f"site/lessons/{name}.html").read_text("utf-8") for name in names}
    for before, after in pairwise(names):
        assert f'rel="next" href="{after}.html"' in pages[before]
        assert f'rel="prev" href="{before}.html"' in pages[after]


@pytest.mark.subprocess
def test_figures_are_written_in_three_formats(tmp_path):
    write(tmp_path, "01_a", PLAYER)
    assert main(["figures", str(tmp_path / "out"), "--lessons", str(tmp_path)]) == 0
    names = sorted(
        path.relative_to(tmp_path / "out").as_posix() for path in contents(tmp_path / "out")
    )
    pictures = ["01_a.png", "01_a/work.gif", "01_a/work.pdf", "01_a/work.png"]
    assert names == [".lecturekit-figures.json", *pictures]
    with Image.open(tmp_path / "out/01_a/work.gif") as animation:
        assert animation.n_frames == 2
    write(tmp_path, "01_a", "")
    assert main(["figures", str(tmp_path / "out"), "--lessons", str(tmp_path)]) == 0
    assert [path.name for path in contents(tmp_path / "out")] == [".lecturekit-figures.json"]


@pytest.mark.parametrize(
    ("arguments", "is_in_clone", "line"),
    [
        (["site", "out"], True, "run.py --author"),
        (["exam", "out"], False, "-m pip install .mini-racer>=0.14. .typst>=0.14.3."),
        (["mark", "a", "b", "c"], True, "-m pip install .*mini-racer.*nbgrader[<>]"),
    ],
)
def test_a_missing_extra_is_named_with_the_line_to_run(
    tmp_path, monkeypatch, capsys, arguments, is_in_clone, line
):
    missing = ("mini-racer", "typst", "nbgrader")
    monkeypatch.setattr(_extras, "_is_installed", lambda name: name not in missing)
    monkeypatch.setattr(sys, "prefix", str(ROOT / ".venv" if is_in_clone else tmp_path))
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 1
    assert re.search(line, capsys.readouterr().err.splitlines()[-1])
    assert main(["lab", "mine", "--copy-only"]) == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--only", "99"], "No lesson starts"), (["--lessons", "nowhere"], "no notebooks")],
)
def test_missing_lessons_are_named(tmp_path, capsys, options, words):
    assert main(["site", str(tmp_path), *options]) == 1
    assert words in capsys.readouterr().err
