"""A course in German, from an empty folder to marks. Each GEHEIM must stay with its author."""

import os
import re
import shutil
import subprocess
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from lecturekit.course.command import main
from tests.course.authoring import tagged
from tests.course.homework_class import answered, write_notebook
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
REGION = """
def quadrat(x):
    ### BEGIN SOLUTION
    return "GEHEIM" if x == 3 else x * x
    ### END SOLUTION
"""
# It prints the author's modules, if a kernel can find them without being told where they are.
SEARCH = """
import pathlib, sys
for place in [".", "..", *sys.path]:
    for name in ("meine.py", "versteck.py"):
        for path in pathlib.Path(place).glob(name):
            print(path.read_text("utf-8"))
"""


def for_nbgrader(cell, name, **kind):
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **plain, **kind}
    return cell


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
        new_code_cell(SEARCH.strip(), metadata={"notiz": "GEHEIM", "tags": ["GEHEIM"]}),
    ],
    "aufgaben": [
        "md # Aufgaben",
        "import meine\nfrom lecturekit.exercises import exercise",
        tagged("def hilfe(wort):\n    return len(wort)  # GEHEIM\nassert hilfe('a')", "private"),
        "md Wie lang? <details><summary>Lösung</summary>GEHEIM</details>",
        PRIVATE,
        "md Wie viele Vögel stehen in `vögel.csv`?",
        "answer = 'GEHEIM'",
        "meine.anzahl.check(answer)",
        tagged("md Warum ist das schwer?", "written", "points:3"),
        "print('Antwort:', answer)",
        for_nbgrader(tagged(REGION), "quadrat", solution=True),
        "from lecturekit import show_source\nprint(quadrat(3))\nshow_source(quadrat)",
        for_nbgrader(
            tagged("assert quadrat(4) == 16  # GEHEIM", "private"),
            "quadrat-test",
            grade=True,
            locked=True,
            points=1,
        ),
        "print('Ende', 6 * 7)",
    ],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    source = folder / "kurs"
    for name, cells in LESSONS.items():
        write_notebook(source / f"{name}.ipynb", *cells)
        notebook = nbformat.read(source / f"{name}.ipynb", 4)
        notebook.metadata.notiz = "GEHEIM"
        nbformat.write(notebook, source / f"{name}.ipynb")
    manual = (ROOT / "docs/your-course.md").read_text("utf-8")
    files = {
        "course.toml": re.search(r"```toml\n(.*?)```", manual, re.S)[1] + "# GEHEIM",
        "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        "vögel.csv": "art\nAmsel\nEule\n",
        "helfer.py": "def gruss():\n    return 'Hallo'",
        "meine.py": MODULE,
        "versteck.py": "def zaehle(name):  # GEHEIM\n    return len(open(name).readlines())",
    }
    for name, text in files.items():
        (source / name).write_text(text, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(source)
        patch.setenv("PYTHONPATH", os.pathsep.join([str(source), "."]))
        for command, *options in [["site"], ["slides", "--pdf"], ["homework"]]:
            assert main([command, str(folder / command), "--lessons", ".", *options]) == 0
    assert main(["lab", str(folder / "copy"), "--lessons", str(source), "--copy-only"]) == 0
    course = folder / "homework"
    (folder / "in").mkdir()
    answers = {"laenge": "def laenge(wort):\n    return len(wort)", "anzahl": "answer = 3"}
    answers["quadrat"] = "def quadrat(x):\n    return x * x"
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


def contents(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    if path.suffix == ".pdf" and shutil.which("pdftotext"):
        return subprocess.check_output(["pdftotext", path, "-"])
    return path.read_bytes()


def files_with_marker(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [path for path in files if b"GEHEIM" in contents(path)]


def test_no_marker_is_in_anything_that_students_can_get(built):
    folders = ["site", "slides", "copy", "homework/release", "homework/feedback", "homework/marked"]
    for folder in folders:
        assert not files_with_marker(built / folder)
    assert "GEHEIM" in (built / "homework/answers/aufgaben/_key.py").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
def test_the_book_has_the_stub_and_no_marker(built):
    text = subprocess.check_output(["pdftotext", built / "slides/lecture-notes.pdf", "-"]).decode()
    assert "Zähle die Buchstaben" in text
    assert "GEHEIM" not in text


def test_a_cell_that_needs_an_answer_is_shown_with_no_value(built):
    page = BeautifulSoup((built / "site/lessons/aufgaben.html").read_bytes(), "html.parser")
    assert "print('Antwort:', answer)" in page.text
    assert [printed.text.strip() for printed in page.select(".printed")] == ["Ende 42"]


def test_the_site_offers_nothing_to_hand_in(built):
    page = BeautifulSoup((built / "site/lessons/aufgaben.html").read_bytes(), "html.parser")
    notes = page.select(".marked-note")
    assert len(notes) == 2
    assert all("cannot be handed in" in note.text and not note.a for note in notes)
    assert (built / "site/notebooks/aufgaben.ipynb").read_bytes().count(b"cannot be handed in") == 2


@pytest.mark.parametrize("command", ["site", "slides", "figures", "homework", "lab"])
def test_a_helper_with_no_tag_stops_each_command(command, tmp_path, capsys):
    helper = "def hilfe(wort):\n    return len(wort)  # GEHEIM\nassert hilfe('a')"
    cells = ["from lecturekit.exercises import exercise", helper, PRIVATE]
    write_notebook(tmp_path / "kurs/a.ipynb", *cells)
    options = ["--copy-only"] if command == "lab" else []
    assert (
        main([command, str(tmp_path / "out"), "--lessons", str(tmp_path / "kurs"), *options]) == 1
    )
    assert re.search("(?s)cell 2, .*`public`.*`private`", capsys.readouterr().err)
    assert not list(tmp_path.glob("out/**/*.*"))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
@pytest.mark.parametrize("only", ["01", "02"])
def test_a_rebuild_of_one_lesson_leaves_no_older_file_with_a_private_cell(tmp_path, only):
    source, slides = tmp_path / "kurs", tmp_path / "slides"
    build = ["slides", str(slides), "--lessons", str(source), "--pdf"]
    write_notebook(source / "01.ipynb", "md # Eins", "md Hallo", "md GEHEIM")
    write_notebook(source / "02.ipynb", "md # Zwei", "md Hallo")
    assert main(build) == 0
    assert slides / "lecture-notes.pdf" in files_with_marker(slides)
    write_notebook(source / "01.ipynb", "md # Eins", "md Hallo", tagged("md GEHEIM", "private"))
    assert main([*build, "--only", only]) == 0
    assert not files_with_marker(slides)
    index = BeautifulSoup((slides / "index.html").read_bytes(), "html.parser")
    assert all((slides / link["href"].partition("?")[0]).exists() for link in index.select("a"))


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
    assert grades.splitlines()[1] == "Jörg,Jörg,4.0,6.0,"
