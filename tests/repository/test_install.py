"""The wheel, away from the checkout, and the set-up script."""

import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import threading
import urllib.error
import urllib.request
import venv
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import run
from lecturekit.course._material import OWN_COPY
from lecturekit.exercises import naive_bayes
from tests.browser.lab import free_port, wait_for_port
from tests.course.homework_class import answered, solution_of
from tests.lessons.running import LESSONS, ROOT, exercises_checked_in, path_of


@pytest.mark.subprocess
def test_the_wheel_carries_the_whole_course_and_a_lecturers_week(tmp_path, monkeypatch):
    def call(*command):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    folders = {"base": tmp_path / "env", "platbase": tmp_path / "env"}
    scripts, packages = (
        Path(sysconfig.get_path(name, "venv", folders)) for name in ("scripts", "purelib")
    )
    python = scripts / Path(sys.executable).name
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        *tmp_path.glob("*.whl"),
    )
    # The libraries are borrowed, so that this needs no network. The checkout is not on that path.
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()), "locale")
    monkeypatch.setenv("JUPYTER_PATH", str(Path(sys.prefix, "share/jupyter")))

    call(scripts / "lecturekit", "lab", "mine", "--copy-only")
    for lesson in LESSONS:
        assert (tmp_path / "mine/notebooks" / lesson.name).exists()
    for picture in (ROOT / "figures").glob("*.png"):
        assert (tmp_path / "mine/figures" / picture.name).exists()
    call(scripts / "lecturekit", "site", "site", "--lessons", "mine", "--only", "02")
    assert "lk-static" in (tmp_path / "site/lessons/02_perceptron.html").read_text("utf-8")

    week = (ROOT / "docs/teaching.md").read_text("utf-8").split("## One week")[1].split("\n## ")[0]
    folder, name = tmp_path / "course", "09_naive_bayes"
    right = {n: solution_of(getattr(naive_bayes, n)) for n in exercises_checked_in(path_of("09"))}
    del right["mended"]  # It is tagged `no-homework`.
    search = [str(scripts), sysconfig.get_path("scripts"), os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(search))
    for line in "".join(re.findall(r"```bash\n(.*?)```", week, re.DOTALL)).splitlines():
        program, *arguments = line.split()
        if arguments[0] == "mark":
            with zipfile.ZipFile(tmp_path / "download.zip", "w") as download:
                for student, answers in {"right": right, "untouched": {}}.items():
                    download.writestr(f"{student}.ipynb", answered(folder, answers, name))
            (tmp_path / "roster.csv").write_text("Name,Grade\nright,\nuntouched,\n")
            if not shutil.which("bwrap"):
                arguments.append("--trust")
        call(python, "-m", program, *arguments)
    assert "data:image/png" in (tmp_path / f"week/{name}.html").read_text("utf-8")
    assert (tmp_path / f"week/{name}.pdf").read_bytes().startswith(b"%PDF")
    marks = pd.read_csv(folder / "marked" / name / "grades.csv", index_col="Name")["Grade"]
    assert marks.to_dict() == {"right": len(right), "untouched": 0}
    assert zipfile.is_zipfile(folder / f"release/{name}.zip")
    assert (folder / f"feedback/right/{name}/{name}.html").exists()
    call(python, "-c", "import sys, lecturekit; assert lecturekit.__file__.startswith(sys.prefix)")


@pytest.mark.subprocess
def test_lab_opens_the_first_lesson_and_wants_its_token(tmp_path):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "lecturekit",
        "lab",
        tmp_path,
        "--no-browser",
        f"--port={port}",
    ]
    private = {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    server = subprocess.Popen(command, env=os.environ | private, stderr=subprocess.PIPE)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    home = f"http://127.0.0.1:{port}"
    try:
        said = (line.decode(errors="replace") for line in server.stderr)
        opening = []
        while not opening or home not in opening[-1]:
            opening.append(next(said))
        assert len("".join(opening)) < 1000, "a few plain lines, also where Node is installed"
        address = opening[-1]
        assert f"{home}/lab/tree/notebooks/{LESSONS[0].name}?token=" in address
        threading.Thread(target=server.stderr.read, daemon=True).start()  # A full pipe would block.
        wait_for_port(port, server)
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{home}/api/contents")
        # On Windows the server is a child of `server`, which `terminate` would leave running.
        token = re.search(r"token=(\w+)", address)[1]
        direct.open(
            urllib.request.Request(f"{home}/api/shutdown", b"", {"Authorization": f"token {token}"})
        ).close()
        assert server.wait(60) == 0
    finally:
        server.terminate()


def test_set_up_starts_afresh_after_an_interruption_and_is_then_skipped(tmp_path, monkeypatch):
    done, results = [], iter([1, 0, 0, 0, 0, 0, 0])
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(run, "RECEIPT", tmp_path / "installed.txt")
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(run.venv, "create", lambda *_, **__: done.append("create"))
    monkeypatch.setattr(
        run.subprocess, "call", lambda *_, **__: done.append("call") or next(results)
    )
    monkeypatch.setattr(run, "pip_settings", dict)
    with pytest.raises(SystemExit, match="run this again"):
        run.set_up(latest=False, extra="")
    for latest in (False, False, True):
        run.set_up(latest, extra="")
    assert done == ["create", "call", "create", *["call"] * 6]  # uv, its choice, the installation


def test_build_and_test_tools_come_only_when_needed_and_only_once(tmp_path, monkeypatch):
    installed, started = [], []
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(run, "RECEIPT", tmp_path / "installed.txt")
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(run.venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(run.os, "execv", lambda *_: None)
    monkeypatch.setattr(run.signal, "signal", lambda *_: None)
    monkeypatch.chdir(tmp_path)

    monkeypatch.setattr(run, "install", lambda extras, _latest: installed.append(extras))
    monkeypatch.setattr(run.subprocess, "call", lambda command: started.append(command[2:]))
    for arguments in (["--port=1"], ["--author"], ["test", "--quick"], [], ["--author"], ["test"]):
        run.main(arguments)
    assert installed == [[], ["publish"], ["test"]]
    assert started[:3] == [
        ["lecturekit", "lab", str(ROOT / OWN_COPY), "--port=1"],
        ["lecturekit", "lab", str(ROOT)],
        ["pytest", "-n", "2", "--quick"],
    ]


def test_uv_takes_wheels_only_from_the_index_that_pip_is_set_to(tmp_path, monkeypatch):
    calls, index = [], "https://index.example/simple"
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {index}\n")
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(run.subprocess, "call", lambda line, **how: calls.append((line, how)) or 0)
    run.install([])
    assert all("--only-binary=:all:" in line for line, _ in calls)
    assert [how["env"]["UV_DEFAULT_INDEX"] for _, how in calls[1:]] == [index] * 2


@pytest.mark.parametrize("variable", ["PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_uv_trusts_the_certificates_that_pip_does(variable, tmp_path, monkeypatch):
    given = []
    for name in ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv(variable, str(tmp_path / "campus.pem"))
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(run.subprocess, "call", lambda _, env, **__: given.append(env))
    run.uv(["install"], run.pip_settings())
    assert given[0]["SSL_CERT_FILE"] == str(tmp_path / "campus.pem")


def test_figures_hold_only_what_is_used_and_stay_small():
    pictures = list((ROOT / "figures").iterdir())
    users = "".join(path.read_text("utf-8") for path in [ROOT / "README.md", *LESSONS])
    assert all(f"figures/{picture.name})" in users for picture in pictures)
    assert sum(picture.stat().st_size for picture in pictures) < 8e6
