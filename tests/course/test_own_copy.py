"""A student's copy: inside a clone, made twice at once, and on a full disk."""

import errno
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from lecturekit.course import _lab
from lecturekit.course._material import OWN_COPY
from tests.course.test_command import contents, write
from tests.lessons.running import ROOT


@pytest.fixture
def clone(tmp_path, monkeypatch):
    write(tmp_path, "01_a", "a = ...")
    write(tmp_path, "02_b", "b = ...")
    monkeypatch.setattr(_lab, "MATERIAL", tmp_path)
    return tmp_path


def names(folder):
    return sorted(path.name for path in contents(folder) if path.parent.name != ".editions")


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_does_not_see_the_copy(clone):
    shutil.copy(ROOT / ".gitignore", clone)
    subprocess.run(["git", "init", "--quiet"], cwd=clone, check=True)
    _lab.copy_course(clone / OWN_COPY)
    seen = subprocess.check_output(["git", "status", "--short"], cwd=clone, text=True)
    assert seen.splitlines() == ["?? .gitignore", "?? notebooks/"]


def test_a_revised_lesson_is_announced_with_the_command_that_a_clone_has(clone, capsys):
    _lab.copy_course(clone / OWN_COPY)
    write(clone, "01_a", "a = 'revised'")
    _lab.copy_course(clone / OWN_COPY)
    said = capsys.readouterr().out
    assert "newer versions of 01_a." in said
    assert "run.py --add-newer" in said


def test_work_in_the_clone_opens_in_place(clone):
    write(clone, "01_a", "a = 'mine'")
    before = contents(clone)
    assert _lab.copy_course(clone) == "01_a.ipynb"
    assert contents(clone) == before


def test_a_lesson_with_conflict_marks_is_named_and_the_others_are_copied(clone, capsys):
    (clone / "notebooks/01_a.ipynb").write_text("<<<<<<< HEAD")
    assert _lab.copy_course(clone / OWN_COPY) == "02_b.ipynb"
    assert "01_a.ipynb is damaged" in capsys.readouterr().out


def test_two_copies_at_once_both_succeed(clone, monkeypatch):
    both, write_bytes = Barrier(2, timeout=30), Path.write_bytes

    def write_in_step(path, content):
        write_bytes(path, content)
        both.wait()

    monkeypatch.setattr(Path, "write_bytes", write_in_step)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(_lab.copy_course, [clone / "own"] * 2)) == ["01_a.ipynb"] * 2
    assert names(clone / "own") == ["01_a.ipynb", "02_b.ipynb"]


@pytest.mark.parametrize("add_newer", [False, True])
def test_a_lesson_that_the_other_command_copied_is_not_old(clone, monkeypatch, capsys, add_newer):
    create = _lab.create

    def come_second(path, content):
        create(path, content)
        return create(path, content)

    monkeypatch.setattr(_lab, "create", come_second)
    _lab.copy_course(clone / "own", add_newer)
    assert capsys.readouterr().out == ""
    assert names(clone / "own") == ["01_a.ipynb", "02_b.ipynb"]


def test_a_full_disk_leaves_no_part_of_a_lesson(clone, monkeypatch):
    def fill(path, content):
        path.write_text("{")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(OSError, match="No space"):
        full.setattr(Path, "write_bytes", fill)
        _lab.copy_course(clone / "own")
    assert names(clone / "own") == []
    _lab.copy_course(clone / "own")
    assert names(clone / "own") == ["01_a.ipynb", "02_b.ipynb"]
