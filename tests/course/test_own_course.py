"""A course in German, from an empty folder to marks. Each GEHEIM must stay with its author."""

import io
import re
import shutil
import subprocess
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from lecturekit.course.command import main
from tests.course.authoring import tagged
from tests.course.homework_class import answered, nbgrader, write_notebook
from tests.lessons.running import ROOT

pytestmark = pytest.mark.subprocess
MODULE = """
from lecturekit.exercises import task
from versteck import zaehle

@task(hints=["GEHEIM Tipp"], slips={"Mit Kopfzeile.": (" - 1", "")})
def anzahl():
    return zaehle("vögel.csv") - 1  # GEHEIM
"""
PRIVATE = """
@exercise(cases=[("ab",), ("GEHEIM",)], hints=["GEHEIM"])
def laenge(wort):
    "Zähle die Buchstaben."
    return hilfe(wort)
"""
PRACTICE = """
from lecturekit.exercises import exercise

@exercise(cases=[(1,), (4,)], slips={"Das ist das Quadrat.": ("2 * x", "x * x")})
def doppelt(x):
    return 2 * x
"""
LESSONS = {
    "einstieg": [
        r"md # Einstieg für \$0"
        "\n\n"
        r"$\newcommand{\R}{\mathbb{R}}$ Ein Anfang. ![Logo](logo.svg)",
        r"md ## Räume" "\n\n" r"$x \in \R^n$ <!-- GEHEIM -->",
        tagged(PRACTICE, "practice", "hide-input"),
        "def antwort(x):\n    ...\n\n\ndoppelt.check(antwort)",
    ],
    "daten": [
        "md # Daten",
        "import helfer\nprint(helfer.gruss(), open('vögel.csv').read().split()[1])",
        tagged("print('GEHEIM')", "private"),
    ],
    "aufgaben": [
        "md # Aufgaben",
        "import meine\nfrom lecturekit.exercises import exercise",
        tagged("def hilfe(wort):\n    return len(wort)  # GEHEIM", "private"),
        "md Wie lang? <details><summary>Lösung</summary>GEHEIM</details>",
        PRIVATE,
        "md Wie viele Vögel stehen in `vögel.csv`?",
        "answer = ...",
        "meine.anzahl.check(answer)",
        tagged("md Warum ist das schwer?", "written", "points:3"),
    ],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    source = folder / "kurs"
    for name, cells in LESSONS.items():
        write_notebook(source / f"{name}.ipynb", *cells)
    manual = (ROOT / "docs/your-course.md").read_text("utf-8")
    files = {
        "course.toml": re.search(r"```toml\n(.*?)```", manual, re.S)[1],
        "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        "vögel.csv": "art\nAmsel\nEule\n",
        "helfer.py": "def gruss():\n    return 'Hallo'",
        "meine.py": MODULE,
        "versteck.py": "def zaehle(name):  # GEHEIM\n    return len(open(name).readlines())",
    }
    for name, text in files.items():
        (source / name).write_text(text, "utf-8")
    hosted = ["--repository", "https://github.com/a/b"]
    for command, *options in [["site", *hosted], ["slides", "--pdf"], ["homework"]]:
        assert main([command, str(folder / command), "--lessons", str(source), *options]) == 0
    assert main(["lab", str(folder / "copy"), "--lessons", str(source), "--copy-only"]) == 0
    course = folder / "homework"
    nbgrader(course, "generate_assignment", "aufgaben").check_returncode()
    (folder / "in").mkdir()
    answers = {"laenge": "def laenge(wort):\n    return len(wort)", "anzahl": "answer = 3"}
    answers["written-9"] = "Weil."
    (folder / "in/Jörg.ipynb").write_bytes(answered(course, answers, "aufgaben"))
    mark = ["mark", str(course), "aufgaben", str(folder / "in"), "--trust"]
    assert main(mark) == 0
    assert "yet to mark: written-9" in (course / "marked/aufgaben/to-do.txt").read_text("utf-8")
    with Gradebook(f"sqlite:///{course}/gradebook.db", "classification") as book:
        book.find_grade("written-9", "aufgaben", "aufgaben", "Jörg").manual_score = 2
        book.db.commit()
    assert main(mark) == 0
    return folder


def contents(path, data):
    if path.suffix == ".zip":
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return data


def test_no_marker_is_in_anything_that_students_can_get(built):
    folders = ["site", "slides", "copy", "homework/release", "homework/feedback", "homework/marked"]
    for folder in folders:
        files = [path for path in (built / folder).rglob("*") if path.is_file()]
        assert files
        assert not [path for path in files if b"GEHEIM" in contents(path, path.read_bytes())]
    assert "GEHEIM" in (built / "homework/answers/aufgaben/_key.py").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
def test_the_book_has_the_stub_and_no_marker(built):
    text = subprocess.check_output(["pdftotext", built / "slides/lecture-notes.pdf", "-"]).decode()
    assert "Zähle die Buchstaben" in text
    assert "GEHEIM" not in text


def test_pages_carry_the_courses_identity_and_order(built):
    for name in ("site/index.html", "site/lessons/daten.html", "slides/daten.html"):
        page = (built / name).read_text("utf-8")
        for part in ('<html lang="de">', "Textklassifikation", "Institut für Linguistik", "svg"):
            assert part in page
    front = (built / "site/index.html").read_text("utf-8")
    assert re.findall(r"<h2>(Woche 1)|<b>(.*?)</b>", front) == [
        ("Woche 1", ""),
        *(("", title) for title in ("Einstieg für $0", "Daten", "Aufgaben")),
    ]
    assert 'id="exercise-doppelt"' in (built / "site/lessons/einstieg.html").read_text("utf-8")


def test_a_student_runs_the_course_from_the_archive(built, tmp_path):
    shutil.unpack_archive(built / "site/course.zip", tmp_path)
    copy = ["lab", str(tmp_path / "mine"), "--lessons", str(tmp_path / "course"), "--copy-only"]
    assert main(copy) == 0
    folder, printed = tmp_path / "mine/notebooks", ""
    assert (folder / "logo.svg").exists()
    for name in LESSONS:
        notebook = nbformat.read(folder / f"{name}.ipynb", 4)
        printed += str(NotebookClient(notebook).execute(cwd=str(folder)))
    assert "Hallo Amsel" in printed


def test_the_mark_adds_the_tests_and_the_persons_points(built):
    grades = (built / "homework/marked/aufgaben/grades.csv").read_text("utf-8-sig")
    assert grades.splitlines()[1] == "Jörg,Jörg,3.0,5.0,"
