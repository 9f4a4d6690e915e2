"""Where the sandbox starts, and what it says where it cannot."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from lecturekit.course._marking import sandbox
from lecturekit.course._material import CourseError
from tests.course.homework_class import require_sandbox

pytestmark = [pytest.mark.subprocess, pytest.mark.skipif(sys.platform != "linux", reason="Linux")]


@pytest.mark.parametrize(("switch", "remedy"), [("1", "apparmor_parser"), ("0", "user namespaces")])
def test_a_refused_bubblewrap_gets_its_own_remedy(tmp_path, monkeypatch, switch, remedy):
    refused = tmp_path / "bwrap"
    refused.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1")
    refused.chmod(0o755)
    (tmp_path / "switch").write_text(f"{switch}\n")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", tmp_path / "switch")
    with pytest.raises(CourseError, match=remedy) as stop:
        sandbox.Sandbox(tmp_path)
    assert "package bubblewrap" not in str(stop.value)


def test_python_may_be_reached_through_symbolic_links(tmp_path):
    require_sandbox()
    (tmp_path / "real").symlink_to(sys.prefix)
    (tmp_path / "environment").symlink_to("real")
    python = tmp_path / "environment" / Path(sys.executable).relative_to(sys.prefix)
    program = f"import pathlib, {sandbox.__name__} as s; s.Sandbox(pathlib.Path('course'))"
    done = subprocess.run([python, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_links_are_followed_to_their_end(tmp_path):
    (tmp_path / "far/bin").mkdir(parents=True)
    (tmp_path / "far/bin/python3.11").touch()
    (tmp_path / "near").symlink_to("far")
    (tmp_path / "python3").symlink_to("near/bin/python3.11")
    (tmp_path / "python").symlink_to(tmp_path / "python3")
    links = set(sandbox.links_on_the_way(tmp_path.resolve() / "python"))
    assert {link.name for link in links} == {"python", "python3", "near"}
