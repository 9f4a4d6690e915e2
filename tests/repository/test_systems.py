"""What Windows, macOS, Colab and conda need, as far as any one computer can show it."""

import os
import re
import signal
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from lecturekit.course._site.hosted import SET_UP
from lecturekit.datasets import read_table
from tests.course.test_command import PLAYER, write
from tests.lessons.running import LESSONS, ROOT, cells_of

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
AWKWARD = "Çağrı's cours d'été 课程"


def bounds(requirements):
    return {canonicalize_name(one.name): one.specifier for one in map(Requirement, requirements)}


def test_the_conda_environment_agrees_with_the_package():
    *conda, from_pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    python, *conda = conda
    assert python.removeprefix("python=") in Requirement(f"a{PROJECT['requires-python']}").specifier
    assert from_pip["pip"].pop() == "."
    named = bounds(one.replace("-base", "") for one in [*conda, *from_pip["pip"]])
    needed, tools = (
        bounds(PROJECT["dependencies"]),
        bounds(PROJECT["optional-dependencies"]["test"]),
    )
    assert needed.items() <= named.items()
    assert named.items() <= (needed | tools | bounds(["pip"])).items()
    assert "nbval" in named


def test_colabs_versions_are_within_our_bounds():
    lines = (ROOT / ".ci/colab.txt").read_text("utf-8").splitlines()
    colab = dict(line.split("==") for line in lines if not line.startswith("#"))
    needed = bounds(PROJECT["dependencies"])
    # A lesson's Colab copy installs two libraries, and no lesson needs JupyterLab.
    assert f'"chardet{needed.pop("chardet")}" latex2mathml' in SET_UP
    assert needed.keys() - colab.keys() == {"jupyterlab", "latex2mathml"}
    assert [name for name in needed.keys() & colab.keys() if colab[name] not in needed[name]] == []


def test_an_upload_on_colab_is_read(capsys):
    value = {"mine.csv": {"metadata": {"name": "mine.csv"}, "content": b"x,y\n1,a\n"}}
    assert read_table(value)["x"].tolist() == [1]
    assert "Read mine.csv" in capsys.readouterr().out
    with pytest.raises(ValueError, match="Nothing is uploaded"):
        read_table({})


def test_every_file_name_suits_windows_and_macos():
    folders = ["benchmarks", "docs", "figures", "lecturekit", "notebooks", "tests"]
    paths = [path.relative_to(ROOT) for name in folders for path in (ROOT / name).rglob("*")]
    # `lecturekit figures` names its pictures after the cells.
    paths += [Path(lesson.stem, cell.id) for lesson in LESSONS for cell in cells_of(lesson)]
    refused = re.compile(r'^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|[<>:"\\|?*]|[. ]$', re.IGNORECASE)
    assert [path for path in paths if refused.search(path.name)] == []
    assert len({str(path).casefold() for path in paths}) == len(paths)


@pytest.mark.subprocess
def test_the_commands_take_any_folder_name_and_no_default_encoding(tmp_path):
    home = tmp_path / AWKWARD
    write(home, "01_é", f"print('η ← 课')\n{PLAYER}", title="Größe → 课")
    windows = {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
    for name, *options in [
        ("lab", "--copy-only"),
        ("site", "--lessons", home, "--repository", "https://github.com/a/b"),
        ("figures", "--lessons", home),
    ]:
        command = [sys.executable, "-m", "lecturekit", name, home / name, *options]
        done = subprocess.run(command, env=os.environ | windows, capture_output=True)
        assert done.returncode == 0, done.stderr
        assert "d'été" in done.stdout.decode("cp1252")
        assert not re.search(rb"lecturekit[/\\](?!\.venv)\S*\.py:\d+: EncodingWarning", done.stderr)
    page = (home / "site/lessons/01_é.html").read_text("utf-8")
    assert "Größe → 课" in page
    assert re.search(r'<pre class="printed"[^>]*>η ← 课', page)
    assert (home / "figures/01_é/work.gif").exists()


@pytest.mark.subprocess
def test_a_clone_with_accents_in_its_path_is_found_in_any_locale(tmp_path, monkeypatch):
    root = tmp_path / AWKWARD
    venv.create(root / ".venv", symlinks=os.name != "nt")
    (root / "the_clone.py").touch()
    (packages,) = root.glob(".venv/[Ll]ib/**/site-packages")
    (packages / "_editable_impl_lecturekit.pth").write_text(str(root), "utf-8")
    python = root / run.PYTHON.relative_to(run.ROOT)
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "ENVIRONMENT", root / ".venv")
    run.link_by_relative_path()
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run([python, "-c", "import the_clone"], env=os.environ | ascii_only, check=True)


SLOW_TO_STOP = """
import time
try:
    print("running", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(1)
    print("tidied up")
"""


@pytest.mark.subprocess
@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl+C to a process group")
@pytest.mark.parametrize(
    ("start", "greeting"),
    [
        (
            "from lecturekit.course import _lab as m; m.os = nt; m.open_lab(Path(), 'a', [])",
            [b"Starting JupyterLab. To stop it, press Ctrl+C twice.\n"],
        ),
        (
            "import run as m; m.os = nt; m.set_up = slice; m.PYTHON = sys.executable\n"
            "m.main(['test'])",
            [],
        ),
    ],
    ids=["lab", "run.py"],
)
def test_ctrl_c_lets_the_child_tidy_up_where_there_is_no_exec(start, greeting, tmp_path):
    for name in ("jupyterlab.py", "pytest.py"):
        (tmp_path / name).write_text(SLOW_TO_STOP, "utf-8")
    program = f"""
import signal, sys, types
from pathlib import Path
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
nt = types.SimpleNamespace(name="nt", chdir=str, environ=dict())
{start}"""
    with subprocess.Popen(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        for line in [*greeting, b"running\n"]:
            assert process.stdout.readline() == line
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.read() == b"tidied up\n"
    assert process.returncode == 0
