"""The copy that `run.py` opens, for students who have already worked in the clone."""

import json
import os
import re
import shutil
import subprocess

import nbformat
import pytest

from lecturekit.course import _lab
from lecturekit.course._clone import Clone
from lecturekit.course._material import OWN_COPY
from tests.lessons.running import ROOT
from tests.test_command import contents, write

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
FIRST = "notebooks/01_a.ipynb"


def shell(folder, *commands, check=True):
    for command in commands:
        subprocess.run(command.split(), cwd=folder, check=check, capture_output=True)


def cell(path):
    return nbformat.read(path, 4).cells[1]


def run_a_cell(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="my résult")]
    nbformat.write(notebook, path)


class Student:
    def __init__(self, folder, capsys):
        self.course, self.clone, self.capsys = folder / "course", folder / "clone", capsys
        self.own = self.clone / OWN_COPY
        write(self.course, "02_b", "b = ...")
        shutil.copy(ROOT / ".gitignore", self.course)
        (self.course / "CHANGES.md").write_text("ours")
        shell(self.course, "git init")
        self.publish("a = ...")
        shell(folder, "git clone course clone")

    def publish(self, code):
        write(self.course, "01_a", code)
        shell(self.course, "git add .", "git commit -m Lessons")

    def start(self, add_newer=False):
        """Return what is said. No file changes, in the clone or in the copy."""

        def files():
            return {p: c for p, c in contents(self.clone).items() if "/." not in p.as_posix()}

        before = files()
        assert _lab.copy_course(self.own, add_newer) == "01_a.ipynb"
        assert before.items() <= files().items()
        return self.capsys.readouterr().out

    def follow(self, said):
        for step in re.findall(r"^    ((?:git|python3|py) .*)", said, re.M):
            self.follow(self.start()) if "run.py" in step else shell(self.clone, step)


@pytest.fixture
def student(tmp_path, monkeypatch, capsys):
    (tmp_path / "config").write_text("[user]\nname = Student\nemail = student@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setattr(_lab, "MATERIAL", tmp_path / "clone")
    return Student(tmp_path, capsys)


def test_work_in_the_copy_never_stops_a_pull(student):
    assert student.start() == f"Added 01_a.ipynb, 02_b.ipynb to {student.own / 'notebooks'}\n"
    write(student.own, "01_a", "a = 'mine'")
    assert not subprocess.check_output(["git", "status", "--short"], cwd=student.clone)
    assert student.start() == ""


@pytest.mark.parametrize("revised", [False, True])
@pytest.mark.parametrize(
    "history",
    [
        [],
        ["git add ."],
        ["git commit -am Answers"],
        ["git stash", "git pull", "git stash pop"],
        ["git commit -am Answers", "git pull --no-rebase"],
        ["git commit -am Answers", "git pull --rebase"],
    ],
    ids=["edited", "staged", "committed", "stashed", "merging", "rebasing"],
)
def test_answers_reach_the_copy_and_the_advice_mends_the_clone(student, history, revised):
    write(student.clone, "01_a", "a = 'mine'")
    run_a_cell(student.clone / FIRST)
    if revised:
        student.publish("a = 'revised'")
    shell(student.clone, *history, check=False)
    said = student.start()
    assert "01_a.ipynb" in said.partition("Added")[0]
    assert cell(student.own / FIRST).source == "a = 'mine'"
    assert cell(student.own / FIRST).outputs[0].text == "my résult"

    student.follow(said)
    shell(student.clone, "git pull")
    assert (student.clone / FIRST).read_bytes() == (student.course / FIRST).read_bytes()
    said = student.start()
    assert "git" not in said.replace(str(student.clone), "")
    assert ("newer versions of 01_a." in said) == ("run.py --add-newer" in said) == revised
    student.start(add_newer=True)
    others = [cell(path).source for path in student.own.glob("notebooks/01_a-*")]
    assert others == ["a = 'revised'"] * revised
    assert student.start() == ""


@pytest.mark.parametrize("kept", ["untracked", "committed", "in a zip"])
def test_notebooks_and_data_of_their_own_come_along(student, kept):
    if kept == "in a zip":
        (student.clone / ".git").rename(student.clone.parent / ".git")  # someone else's repository
        (student.clone / "CHANGES.md").unlink()
    write(student.clone, "01_a-Copy1", "copy = 1")
    write(student.clone, "01_a", "a = 'mine'")
    run_a_cell(student.clone / "notebooks/02_b.ipynb")
    theirs = ["notebooks/données 1.csv", "notebooks/broken.ipynb", "data/x.txt", "Untitled.ipynb"]
    for name in [*theirs, "env/pyvenv.cfg", "env/big", "Thumbs.db", "lecturekit/x.py", "run.py"]:
        (student.clone / name).parent.mkdir(exist_ok=True)
        (student.clone / name).write_text(name, "utf-8")
    if kept == "committed":
        shell(student.clone, "git add .", "git commit -m Mine")
    assert ("git pull" in student.start()) == (kept != "in a zip")
    assert all((student.own / name).read_text("utf-8") == name for name in theirs)
    assert sorted(os.listdir(student.own))[1:] == ["Untitled.ipynb", "data", "notebooks"]
    assert cell(student.own / FIRST).source == "a = 'mine'"
    assert cell(student.own / "notebooks/01_a-Copy1.ipynb").source == "copy = 1"
    assert cell(student.own / "notebooks/02_b.ipynb").outputs
    before = contents(student.own)
    assert "newer" not in student.start()
    assert contents(student.own) == before


@pytest.mark.parametrize("zipped", [False, True])
def test_a_clone_edited_later_goes_beside_the_copy_once(student, zipped):
    if zipped:
        (student.clone / ".git").rename(student.clone / ".gone")
    (student.clone / "notebooks/x.csv").write_text("first")
    student.start()
    (student.clone / "notebooks/x.csv").write_text("second")
    write(student.clone, "01_a", "a = 'later'")
    run_a_cell(student.clone / FIRST)
    said = student.start()
    (lesson,), (table,) = (student.own.glob(f"*/{stem}-from-clone-*") for stem in ("01_a", "x"))
    assert (cell(lesson).source, table.read_text()) == ("a = 'later'", "second")
    assert lesson.name in said
    assert "newer" not in said
    table.unlink()
    assert "from-clone" not in student.start()


def test_a_newer_zip_is_announced(student):
    (student.clone / ".git").rename(student.clone / ".gone")
    student.start()
    write(student.clone, "01_a", "a = 'revised'")
    assert "newer versions of 01_a." in student.start()


def test_deleting_a_lesson_gives_a_fresh_one_though_the_clone_is_edited(student):
    write(student.clone, "01_a", "a = 'mine'")
    student.start()
    (student.own / FIRST).unlink()
    student.start()
    assert cell(student.own / FIRST).source == "a = ..."


def test_other_line_endings_are_no_work(student):
    path = student.clone / FIRST
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), newline="\r\n")
    assert "Your work" not in student.start()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_to_a_corpus_stays_a_link(student):
    (student.clone / "notebooks/corpus").symlink_to("../../course")
    student.start()
    assert (student.own / "notebooks/corpus").resolve() == student.course.resolve()


def test_a_zip_of_this_course_holds_every_lesson(tmp_path):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    assert list(Clone(tmp_path).lessons) == sorted(p.name for p in ROOT.glob("notebooks/*.ipynb"))
