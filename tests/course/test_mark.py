"""`lecturekit mark`, on a class in which every mark is known.

LECTUREKIT_CLASS=80 runs all eighty notebooks. By default only the first sixteen students, who
have all the accidents, hand in; the others are on the roster.
"""

import csv
import errno
import io
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import zipfile

import pytest
from nbgrader.api import Gradebook

from lecturekit.course._marking import sandbox
from lecturekit.course.command import main
from tests.course.homework_class import (
    NAME,
    RIGHT,
    answered,
    require_sandbox,
    write_lesson,
    write_notebook,
)

pytestmark = pytest.mark.subprocess
SIZE = int(os.environ.get("LECTUREKIT_CLASS", 16))
SLIP = RIGHT | {"error_rate": "def error_rate(y, p):\n    return np.mean(np.equal(y, p))"}
ODD = RIGHT | {"error_rate": "def error_rate(y, p):\n    # by Zoë\n    return 17 < 3"}
NAMES = ["李 伟", "李 伟", "Zoë Ångström", "=1+1", *(f"Student {n}" for n in range(4, 80))]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def handed_in(course):
    """Each student's files, and their mark out of 7 or some words of the reason for none."""
    right, slip, file = answered(course, RIGHT), answered(course, SLIP), f"{NAME}.ipynb"
    accidents = [
        ({file: right}, 7),
        ({f"{NAME} (1).ipynb": slip}, 5),
        ({"final.ipynb": answered(course, ODD)}, 5),
        ({"mine.zip": zipped({"a/b.ipynb": right, "__MACOSX/._b.ipynb": b"x"})}, 7),
        ({file: right, "other.ipynb": slip}, "Two notebooks"),
        ({"scan.pdf": b"%PDF-1.7"}, "There is no notebook in: scan.pdf"),
        ({file: answered(course, {}, "29_before")}, "the assignment 29_before"),
        ({file: right[:200]}, "cannot be read"),
        ({file: answered(course, {})}, 0),
        ({"up.zip": zipped({"../../../../out.ipynb": slip})}, 5),
    ]
    usual = [({file: right}, 7), ({file: slip}, 5)]
    return [*accidents, *usual * 35][:SIZE]


def moodle(work):
    forms = ["{}_{}_assignsubmission_file" + end + "{}" for end in ("/", "_/", "_")]
    return {
        forms[n % 3].format(NAMES[n], 100 + n, name): data
        for n, (files, _) in enumerate(work)
        for name, data in files.items()
    }


def canvas(work):
    return {
        f"{''.join(filter(str.isalnum, NAMES[n].lower()))}{'_LATE' * (n == 1)}"
        f"_{100 + n}_{9000 + 10 * n + i}_{name}": data
        for n, (files, _) in enumerate(work)
        for i, (name, data) in enumerate(files.items())
    }


SENT = "Submitted for grading"
WORKSHEET = [
    ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Grade can be changed", "When"],
    *([f"Participant {100 + n}", NAMES[n], SENT, "", "70.00", "Yes", "-"] for n in range(80)),
]
GRADEBOOK = [
    ["Student", "ID", "SIS Login ID", "Section", "Quiz (11)", "30 Errors (12)", "Final Score"],
    ["    Points Possible", "", "", "", "5.00", "70.00", "(read only)"],
    *([NAMES[n], str(100 + n), f"s{n}", "A", "4.00", "", "80.0"] for n in range(80)),
]


def write_table(path, rows, **form):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **form).writerows(rows)
    return path


def read_rows(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    write_lesson(folder / "lessons")
    stub = "def accuracy(y, p):\n    ...\n\n\nexercises.accuracy.check(accuracy)"
    imports = "from lecturekit.exercises import linear as exercises"
    write_notebook(folder / "lessons/29_before.ipynb", imports, stub)
    assert main(["homework", str(folder / "course"), "--lessons", str(folder / "lessons")]) == 0
    return folder / "course"


@pytest.fixture
def course(blank, tmp_path):
    return shutil.copytree(blank, tmp_path / "my course")


@pytest.fixture
def confined():
    require_sandbox()


def command(course, files, *options):
    (course.parent / "download.zip").write_bytes(zipped(files))
    return ["mark", str(course), NAME, str(course.parent / "download.zip"), *map(str, options)]


def marks(course):
    return {row[0]: row[2] for row in read_rows(course / "marked" / NAME / "grades.csv")[1:]}


@pytest.mark.parametrize(
    ("system", "table", "column", "reply"),
    [(moodle, WORKSHEET, 3, r"_(\d+)_assignsubmission_file_"), (canvas, GRADEBOOK, 5, r"_(\d+)_9")],
    ids=["moodle", "canvas"],
)
def test_a_download_becomes_the_filled_roster_and_feedback(
    confined, course, system, table, column, reply
):
    work, roster = handed_in(course), write_table(course.parent / "roster.csv", table)
    assert main(command(course, system(work), "--roster", roster)) == 0
    out, expected = course / "marked" / NAME, [list(row) for row in table]
    to_do = (out / "to-do.txt").read_text("utf-8")
    for n, (_, mark) in enumerate(work):
        if isinstance(mark, int):
            expected[n - 80][column] = str(10 * mark)
        else:
            assert re.search(rf"-{100 + n}\): no mark.*{mark}", to_do)
    assert read_rows(out / "grades.csv") == expected
    assert to_do.count("Nothing was handed in") == 80 - SIZE
    assert to_do.count("late") == (system is canvas)
    assert not list(course.parent.parent.glob("out.ipynb")) + list(course.glob("out.ipynb"))

    with zipfile.ZipFile(out / "feedback.zip") as archive:
        pages = {re.search(reply, name)[1]: archive.read(name) for name in archive.namelist()}
    scores = {n: float(re.search(rb"Score: ([\d.]+) / 7", page)[1]) for n, page in pages.items()}
    assert scores == {str(100 + n): m for n, (_, m) in enumerate(work) if isinstance(m, int)}

    report, slips = (out / "report.html").read_text("utf-8"), [m for _, m in work].count(5) - 1
    assert f"<td>{slips}</td><td>That is the accuracy." in report
    assert "return 17 &lt; 3" in report
    assert not re.search("Zoë|李|Student", report)


def test_a_second_run_marks_only_what_changed_and_keeps_points_given_by_hand(course, capsys):
    right, slip = answered(course, RIGHT), answered(course, SLIP)
    files = {"ann/a.ipynb": slip, "bo.ipynb": slip, "Kim [resit]/x/y.ipynb": slip}

    def mark():
        assert main(command(course, files, "--trust")) == 0
        return int(re.search(r"Ran (\d+)", capsys.readouterr().out)[1]), marks(course)

    assert mark() == (3, {"ann": "5.0", "bo": "5.0", "Kim [resit]": "5.0"})
    with Gradebook(f"sqlite:///{course}/gradebook.db", "classification") as book:
        book.find_grade("error_rate-test", NAME, NAME, "ann").manual_score = 1.5
        book.db.commit()
    files |= {"bo.ipynb": right, "late.ipynb": right}
    assert mark() == (2, {"ann": "6.5", "bo": "7.0", "Kim [resit]": "5.0", "late": "7.0"})
    assert [path.read_bytes() for path in course.glob("submitted/bo/.earlier*/*")] == [slip]

    (course / "part-marks.toml").write_text(f'[{NAME}.error_rate]\n"the accuracy" = 0.25')
    assert mark() == (0, {"ann": "6.5", "bo": "7.0", "Kim [resit]": "5.5", "late": "7.0"})
    page = (course / "feedback/Kim [resit]" / NAME / f"{NAME}.html").read_text("utf-8")
    assert "Score: 5.5 / 7.0" in page
    assert "No points" not in page

    key = course / "answers" / NAME / "_key.py"
    key.write_text(key.read_text("utf-8").replace("np.not_equal", "np.equal"), "utf-8")
    assert mark() == (4, {"ann": "6.5", "bo": "5.0", "Kim [resit]": "7.0", "late": "5.0"})


@pytest.mark.skipif(os.name == "nt", reason="It kills a process group.")
def test_a_killed_run_is_completed_by_the_next(course):
    arguments = command(course, {f"{n}.ipynb": answered(course, RIGHT) for n in "abc"}, "--trust")
    first = subprocess.Popen([sys.executable, "-m", "lecturekit", *arguments], process_group=0)
    while first.poll() is None and not list(course.glob(f"autograded/*/.{NAME}.json")):
        time.sleep(0.05)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    assert main(arguments) == 0
    assert marks(course) == dict.fromkeys("abc", "7.0")


def test_a_student_sees_and_changes_nothing_outside_and_reaches_no_server(
    confined, course, monkeypatch
):
    monkeypatch.setenv("HOME", str(home := course.parent / "home"))
    monkeypatch.setenv("MY_PASSWORD", "secret")
    home.mkdir()
    (home / "diary").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = f"""
import os, socket
seen = [os.path.exists(p) for p in {[str(home / "diary"), str(course / "gradebook.db")]}]
seen += [os.path.exists({str(course / "submitted")!r}), "MY_PASSWORD" in os.environ]
seen += [socket.socket().connect_ex({server.getsockname()}) == 0]
os.makedirs({str(course)!r}, exist_ok=True)
open({str(course / "left")!r}, "w").close()
answer = 3 + 10 * sum(seen)"""
        files = {"a.ipynb": answered(course, RIGHT | {"bird_count": tries})}
        assert main(command(course, files)) == 0
        assert (marks(course), (course / "left").exists()) == ({"a": "7.0"}, False)
        files = {"b.ipynb": files["a.ipynb"]}
        assert main(command(course, files, "--trust")) == 0
        assert (marks(course)["b"], (course / "left").exists()) == ("3.0", True)


def test_a_lost_key_or_a_full_disk_is_blamed_on_no_student(course, monkeypatch, capsys):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    arguments = command(course, {"a.ipynb": answered(course, RIGHT)}, "--trust")
    data = course / "answers" / NAME / "birds.csv"
    data.rename(course / "birds.csv")
    assert main(arguments) == 1
    assert re.search("key.*missing or fails.*FileNotFoundError", capsys.readouterr().err)
    (course / "birds.csv").rename(data)
    for module in ("running", "recording"):
        with monkeypatch.context() as patch:
            patch.setattr(f"lecturekit.course._marking.{module}.copy_files", full)
            assert main(arguments) == 1
        assert "disk is full" in capsys.readouterr().err
    assert main(arguments) == 0
    assert marks(course) == {"a": "7.0"}


def test_no_kernel_writes_to_the_lecturers_terminal(confined, course, capfd):
    noisy = "import os\nos.system('echo noise; echo noise >&2')\nanswer = 3"
    assert main(command(course, {"a.ipynb": answered(course, RIGHT | {"bird_count": noisy})})) == 0
    assert marks(course) == {"a": "7.0"}
    terminal = "".join(capfd.readouterr())
    assert "noise" not in terminal
    assert "--existing" not in terminal


def test_what_cannot_work_is_refused_before_anything_is_filed(course, monkeypatch, capsys):
    def refusal(arguments):
        assert main(arguments) == 1
        assert not (course / "submitted").exists()
        return capsys.readouterr().err

    arguments = command(course, {"a.ipynb": b"{}" * 100}, "--trust")
    assert "It has: 29_before, 30_errors" in refusal([*arguments[:2], "31", *arguments[3:]])
    assert "no whole zip" in refusal([*arguments[:3], __file__, "--trust"])
    monkeypatch.setattr(sandbox.shutil, "which", lambda _: None)
    assert re.search("(?s)bubblewrap.*container.*--trust", refusal(arguments[:-1]))
    (course / "part-marks.toml").write_text(f'[{NAME}.error_rate]\n"recall" = 0.5')
    assert "That is the accuracy." in refusal(arguments)
