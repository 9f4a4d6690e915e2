"""When a lesson's run is reused, when it is not, and what a run can reach."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbformat.v4 import new_notebook

from lecturekit.course import _cache
from lecturekit.course._course import Course
from lecturekit.course._record import running
from lecturekit.course._record.jobs import Run
from lecturekit.course._record.record import Result
from lecturekit.course._record.recording import Recorder
from lecturekit.course.command import main
from tests.course.authoring import tagged
from tests.course.every_output import PLAYER

GRADED = "from lecturekit.exercises import task\n@task()\ndef count():\n    return 4242"


def write(folder, name, *cells):
    folder.mkdir(exist_ok=True)
    nodes = [tagged(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=nodes), folder / f"{name}.ipynb")


def with_metadata(source, **metadata):
    cell = tagged(source)
    cell.metadata.update(metadata)
    return cell


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTUREKIT_RECORDS", str(tmp_path / "records"))
    return tmp_path / "records"


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    write(folder, "01_a", "md # A", "x = 1")
    write(folder, "02_b", "md # B", "y = 2")
    (folder / "data.csv").write_text("1")
    (folder / "course.toml").write_text('files = ["data.csv"]')
    return folder


@pytest.fixture
def ran(course, monkeypatch):
    """Return a function that tells which lessons a build would run. No kernel is started."""
    started = []

    def run_all(jobs, _folder, finish):
        for job in jobs:
            started.append(job.lesson.stem)
            finish(job, Run([Result([]) for _ in job.orders], {}, {}))

    def ran(only=(), quick=False, fresh=False, **more):
        started.clear()
        recorder = Recorder(Course(course, only), fresh)
        recorder.records_of(recorder.handout.lessons, quick, **more)
        return list(started)

    monkeypatch.setattr(running, "run_all", run_all)
    assert ran() == ["01_a", "02_b"]
    return ran


@pytest.mark.parametrize(
    "cell",
    [
        tagged("x = 2"),
        tagged("x = 1", "still:0"),
        tagged("x = 1", "cover"),
        tagged("x = 1", "raises-exception"),
        with_metadata("x = 1", lecturekit={"values": {"eta": [1]}}),
        with_metadata("x = 1", slideshow={"controls": [{"eta": 1}]}),
    ],
)
def test_a_change_to_code_or_its_declarations_runs_that_lesson_alone(course, ran, cell):
    write(course, "01_a", "md # A", cell)
    assert ran() == ["01_a"]


def test_prose_and_what_only_lays_out_run_nothing(course, ran, capsys):
    (course / "bird.svg").write_text("<svg/>")
    shown = with_metadata("x = 1", tags=["hide-input", "frame:3"], slideshow={"heading": "New"})
    write(course, "01_a", "md # Another title", "md ![A bird](bird.svg)", shown)
    (course / "course.toml").write_text('title = "New"\nfiles = ["data.csv"]')
    (course / "unlisted.txt").write_text("which no lesson can read")
    assert ran() == ran(only=["02"]) == []
    assert "Reused the earlier run of 01_a, 02_b." in capsys.readouterr().out


def test_a_change_to_a_file_of_the_course_runs_every_lesson(course, ran):
    (course / "data.csv").write_text("2")
    assert ran() == ["01_a", "02_b"]


def test_a_notebook_or_a_picture_that_code_names_counts_as_its_file(course, ran):
    (course / "bird.svg").write_text("<svg/>")
    write(course, "01_a", "md ![A bird](bird.svg)", "%run 02_b.ipynb\nopen('bird.svg')")
    assert ran() == ["01_a"]
    write(course, "02_b", "y = 3")
    assert ran(only=["01"]) == ["01_a"]
    (course / "bird.svg").write_text("<svg></svg>")
    assert ran(only=["01"]) == ["01_a"]


def test_fresh_runs_everything_and_a_quick_run_is_not_a_full_one(ran):
    assert ran(quick=True, or_full=True) == []
    assert ran(fresh=True) == ran(quick=True) == ["01_a", "02_b"]


def test_another_version_of_a_library_or_of_our_source_runs_every_lesson(
    ran, tmp_path, monkeypatch
):
    (tmp_path / "package").mkdir()
    (tmp_path / "libraries/birds-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr(_cache, "software", _cache.software.__wrapped__)  # as in a new process
    monkeypatch.setattr(_cache, "PACKAGE", tmp_path / "package")
    monkeypatch.syspath_prepend(tmp_path / "libraries")
    ran()
    assert ran() == []
    (tmp_path / "libraries/birds-1.0.dist-info").rename(tmp_path / "libraries/birds-1.1.dist-info")
    assert ran() == ["01_a", "02_b"]
    (tmp_path / "package/model.py").write_text("eta = 2")
    assert ran() == ["01_a", "02_b"]
    monkeypatch.setattr(_cache, "FORMAT", 2)
    assert ran() == ["01_a", "02_b"]


def test_a_library_that_adds_to_the_path_when_imported_runs_no_lesson(ran, tmp_path, monkeypatch):
    (tmp_path / "site-packages/tools/_vendor/birds-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr(_cache, "software", _cache.software.__wrapped__)
    ran()
    monkeypatch.syspath_prepend(tmp_path / "site-packages/tools/_vendor")
    assert ran() == []


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b"", lambda b: b[:-9] + b"x" * 9])
def test_a_damaged_record_is_made_anew(ran, records, damage):
    for path in records.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert ran() == ["01_a", "02_b"]
    assert ran() == []


def test_an_interrupted_write_leaves_the_older_record_whole(records, monkeypatch):
    def half(path, content):
        with path.open("wb") as file:
            file.write(content[:9])
        raise KeyboardInterrupt

    key = _cache.key_of("a")
    _cache.keep(key, "older")
    monkeypatch.setattr(type(records), "write_bytes", half)
    with pytest.raises(KeyboardInterrupt):
        _cache.keep(key, "newer")
    assert _cache.recall(key) == "older"
    assert [path.name for path in records.iterdir()] == [key]


def test_builds_at_once_always_find_a_whole_record():
    key = _cache.key_of("a")
    values = [bytes([n]) * 300_000 for n in range(4)]
    _cache.keep(key, values[0])

    def build(value):
        for _ in range(10):
            _cache.keep(key, value)
            _cache.make_room()
            assert _cache.recall(key) in values or os.name == "nt"  # which locks a file in use

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(build, values))


def test_the_records_used_least_recently_make_room(records, monkeypatch):
    keys = [_cache.key_of(n) for n in range(4)]
    for age, key in enumerate(keys):
        _cache.keep(key, bytes(1000))
        os.utime(records / key, (time.time() - 100 * (age + 1),) * 2)
    (records / "mine.txt").write_bytes(bytes(9000))
    (records / ".killed").mkdir()
    (records / ".killed" / keys[0]).touch()
    os.utime(records / ".killed", (0, 0))
    _cache.recall(keys[3])
    monkeypatch.setattr(_cache, "MOST_BYTES", 2500)
    _cache.make_room()
    assert {path.name for path in records.iterdir()} == {keys[0], keys[3], "mine.txt"}
    monkeypatch.setattr(_cache, "MOST_ENTRIES", 1)
    _cache.make_room()
    assert {path.name for path in records.iterdir()} == {keys[3], "mine.txt"}


def test_a_cache_that_cannot_be_written_stops_no_build(ran, course, monkeypatch, capsys):
    monkeypatch.setenv("LECTUREKIT_RECORDS", str(course / "data.csv/records"))
    assert ran() == ["01_a", "02_b"]
    assert capsys.readouterr().err.count("Nothing can be kept") == 1


@pytest.mark.subprocess
def test_one_run_serves_every_command_until_a_module_from_elsewhere_changes(tmp_path, monkeypatch):
    course, elsewhere, log = tmp_path / "course", tmp_path / "elsewhere", tmp_path / "log"
    elsewhere.mkdir()
    (elsewhere / "tool.py").write_text("word = 'Amsel'")
    monkeypatch.setenv("PYTHONPATH", str(elsewhere))
    code = [
        f"import tool\nprint(tool.word, file=open({str(log)!r}, 'a'))\ntool.word",
        f"{PLAYER}explore(dots)",
        "import lecturekit\nlecturekit.practice('split_gini', variants=1)",
    ]

    def build(command, *options):
        assert main([command, str(tmp_path / command), "--lessons", str(course), *options]) == 0
        return log.read_text().split()

    write(course, "a", *code)
    assert build("site") == ["Amsel"]
    write(course, "a", "md # With $x^2$ now", *code)
    assert build("slides", "--pdf") == build("figures", "--headers") == ["Amsel"]
    imports = [sys.executable, "-X", "importtime", "-m", "lecturekit", "site", tmp_path / "site"]
    warm = subprocess.run([*imports, "--lessons", course], capture_output=True, text=True)
    assert not re.findall(r"\| +(nbformat|IPython|matplotlib|scipy|pandas)$", warm.stderr, re.M)
    page = (tmp_path / "site/lessons/a.html").read_text("utf-8")
    assert "<msup>" in page and "Amsel" in page
    (elsewhere / "tool.py").write_text("word = 'Eule'")
    assert build("site") == ["Amsel", "Eule"]


@pytest.mark.subprocess
@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("print(__import__('graded').count.solution().data)", "under `files` in course.toml"),
        ("import sys\nsys.path.append(FOLDER)\n__import__('graded')", "which holds solutions"),
    ],
)
def test_a_graded_module_is_out_of_a_runs_reach(tmp_path, monkeypatch, capsys, code, words):
    course = tmp_path / "course"
    write(course, "a", code.replace("FOLDER", repr(str(course))))
    (course / "graded.py").write_text(GRADED)
    monkeypatch.setenv("PYTHONPATH", str(course))
    assert main(["slides", str(tmp_path / "out"), "--lessons", str(course)]) == 1
    assert words in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir()) and not list(tmp_path.glob("records/*"))
