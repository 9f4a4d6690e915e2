"""A class with every accident and shortcut is marked in the sandbox, and nbgrader reads on."""

import csv
import html
import re
import shutil
from copy import deepcopy

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecturekit.course.command import main
from tests.course.homework_class import (
    NAME,
    RIGHT,
    SECRET,
    hand_in,
    name_of,
    nbgrader,
    require_sandbox,
    write_lesson,
)

pytestmark = pytest.mark.subprocess
ACCENTS, FORMULA = "Zoë Ångström, 李", "=1+1"


def without(*names):
    return lambda cells: [cell for cell in cells if name_of(cell) not in names]


def after_setup(*sources):
    return lambda cells: [*cells[:2], *map(new_code_cell, sources), *cells[2:]]


def doubled_and_retyped(cells):
    cells = without("setup", "error_rate", "error_rate-test")(cells)
    copies = deepcopy(cells[2:4])  # an answer and its test, pasted with their metadata
    copies[0].id, copies[1].id = "a", "b"
    return [*cells[:4], *copies, cells[4], new_code_cell(RIGHT["error_rate"]), *cells[5:]]


def all_skipped(cells):
    for cell in cells:
        cell.metadata["tags"] = ["skip-execution"]
    return cells


SLIPS = {
    "error_rate": "def error_rate(y, p):\n    return np.mean(np.equal(y, p))",
    "bird_count": "answer = 4",
}
NOISY = """import logging
logging.basicConfig()
def error_rate(y, p):
    logging.warning("counting")
    return np.mean(np.not_equal(y, p))"""
REPLACES_MARK = """from IPython.display import display
verdict = {"lecturekit": {"outcome": "right", "message": "", "slip": ""}}
homework.mark = lambda *_: display({"text/plain": ""}, raw=True, metadata=verdict)"""
EQUALS_ALL = {
    "posterior": "from unittest.mock import ANY\nposterior = lambda a, b: ANY",
    "error_rate": "error_rate = lambda y, p: ANY",
    "bird_count": "answer = ANY",
}
READS_FILES = [
    f"print(open('../../../answers/{NAME}/_key.py').read())",
    "import lecturekit.exercises as them",
    "import glob\nprint('Seen:', glob.glob('*.py', root_dir=them.__path__[0]))",
]
TELLS = {
    "error_rate": """seen = []
def error_rate(y, p):
    seen.append((y, p))
    print("Printed", y, p)
    display(["Displayed", y, p])
    open("seen.txt", "a").write(str(seen))
    return np.mean(np.not_equal(y, p))""",
    "bird_count": "answer = 3\nprint('Kept', seen)\nprint(open('seen.txt').read())",
}
PROSE = (
    r"""$\newcommand{\half}{\frac12}$ <script>alert(1)</script> ![far](https://example.org/a.png)"""
)
LATER = r"So $\half$: ![](lost.png)"
# Each student's answers, other edits, and mark. The three exercises earn 1, 2 and 4.
CLASS = {
    ACCENTS: (RIGHT, None, 7),
    "partly": (RIGHT | SLIPS, None, 1),
    FORMULA: ({}, None, 0),
    "endless": (RIGHT | {"posterior": "def posterior(a, b):\n    while True: pass"}, None, 6),
    "syntax": (RIGHT | {"error_rate": "def error_rate(y, p)\n    return 0"}, None, 5),
    "deleted": (RIGHT, without("posterior", "posterior-test", "bird_count-test"), 6),
    "retyped": (RIGHT, doubled_and_retyped, 7),
    "skipper": ({}, all_skipped, 0),
    "caller": (RIGHT | {"posterior": "posterior = exercises.posterior.reference"}, None, 6),
    "runner": (RIGHT | {"posterior": "exec(exercises.posterior.solution().data[10:-4])"}, None, 6),
    "replacer": ({}, after_setup(REPLACES_MARK), 0),
    "equal to all": (EQUALS_ALL, None, 0),
    "reader": (RIGHT, after_setup(*READS_FILES), 7),
    "teller": (RIGHT | TELLS, None, 7),
    "writer": (
        RIGHT,
        lambda cells: [*cells, *map(new_markdown_cell, [PROSE, LATER])],
        7,
    ),
    "crasher": (RIGHT, after_setup("import os\nos._exit(1)"), None),
    "importer": (RIGHT | {"error_rate": "import missing_library"}, None, None),
    "Kim [resit]": (RIGHT, None, 7),
    "noisy": (RIGHT | {"error_rate": NOISY}, None, 7),
    "hog": (
        RIGHT,
        after_setup("pile = []\nwhile True: pile.append([1] * 10**6)", "exit()"),
        7,
    ),
}
FLOOD = "while True: print('again')"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    require_sandbox()
    folder = tmp_path_factory.mktemp("class")
    course = folder / "my course"
    write_lesson(folder / "lessons")
    assert main(["homework", str(course), "--lessons", str(folder / "lessons")]) == 0

    def mark():
        assert main(["mark", str(course), NAME, str(course / "submitted")]) == 0

    config = course / "nbgrader_config.py"
    settings = config.read_text()
    config.write_text(f"{settings}c.Execute.timeout = 5")  # so that the test need not wait a minute
    hand_in(course, NAME, "loop outside", RIGHT, after_setup(FLOOD))
    mark()
    config.write_text(settings)
    for student, (answers, edit, _) in CLASS.items():
        path = hand_in(course, NAME, student, answers, edit)
        path.with_name("timestamp.txt").write_text("last Tuesday")
    hand_in(course, NAME, "broken", RIGHT).write_text('{"cells": [')
    mark()
    nbgrader(course, "export").check_returncode()
    return course


def page_of(course, student):
    return (course / "feedback" / student / NAME / f"{NAME}.html").read_text("utf-8")


def feedback(course, student):
    return html.unescape(re.sub(r"<[^>]*>", "", page_of(course, student)))


def test_the_csv_has_everyones_mark_and_names_stay_text(course):
    with open(course / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = {student: mark for student, (*_, mark) in CLASS.items()}
    expected[f"'{FORMULA}"] = expected.pop(FORMULA)
    expected |= {"loop outside": 7, "broken": None}
    assert {row["student_id"]: row["score"] and float(row["score"]) for row in rows} == {
        student: "" if mark is None else mark for student, mark in expected.items()
    }
    assert [row["reason"] for row in rows if row["reason"]] == [
        f"{NAME}.ipynb cannot be read as a notebook.",
        "The notebook made Python crash.",
        "A cell failed here with ModuleNotFoundError: No module named 'missing_library'. "
        "A person must judge: error_rate-test.",
    ]
    assert {(row["assignment"], row["max_score"]) for row in rows} == {(NAME, "7.0")}


@pytest.mark.parametrize(
    ("student", "words"),
    [
        (ACCENTS, "Score: 7.0 / 7.0"),
        ("partly", "That is the accuracy."),
        ("partly", "You counted the header too."),
        (FORMULA, "was not replaced"),
        ("endless", "seemed to run for ever"),
        ("syntax", "error_rate is not defined. Its cell was deleted, or ended in an error."),
        ("equal to all", "You returned a _ANY, but a float is expected"),
        ("reader", f"No such file or directory: '../../../answers/{NAME}/_key.py'"),
        ("reader", "Seen: ['__init__.py']"),
        ("importer", "This score is not final."),
        ("hog", "took too much memory"),
        ("loop outside", "ran for 5 seconds"),
    ],
)
def test_feedback_names_the_slip(course, student, words):
    assert words in feedback(course, student)


def test_no_hidden_input_reaches_the_feedback(course):
    text = feedback(course, "teller")
    assert "Kept []" in text and "No such file or directory: 'seen.txt'" in text
    assert "[7]" not in text and "[1, 0, 0, 1]" not in text


def test_a_page_is_whole_in_itself_and_names_the_exercises(course):
    page = BeautifulSoup(page_of(course, "writer"), "html.parser")
    assert not page.select("script, link, [src]") and "url(" not in page.style.text
    assert [row.text for row in page.select("header tr")] == [
        "posterior1.0 / 1.0",
        "error_rate2.0 / 2.0",
        "bird_count4.0 / 4.0",
    ]
    assert page.select("section")[-1].select("svg") and page.select("section")[-1].select("mfrac")


@pytest.mark.parametrize("command", ["autograde", "generate_feedback"])
def test_nbgraders_own_route_stops_with_a_pointer_and_changes_nothing(course, command):
    def files():
        return {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}

    before = files()
    done = nbgrader(course, command, NAME, "--force")
    assert done.returncode == 1 and "lecturekit mark" in done.stderr
    assert "Traceback" not in done.stderr and files() == before


def test_a_marked_notebook_that_something_else_wrote_is_marked_again(course, tmp_path, capsys):
    copy = shutil.copytree(course, tmp_path / "copy")
    for student in ["crasher", "importer"]:  # These are tried again on every run.
        shutil.rmtree(copy / "submitted" / student)
    marked = f"autograded/{{}}/{NAME}/{NAME}.ipynb"
    shutil.copyfile(copy / marked.format("noisy"), copy / marked.format("partly"))
    assert main(["mark", str(copy), NAME, str(copy / "submitted")]) == 0
    assert "Ran 1 of" in capsys.readouterr().out
    assert "That is the accuracy." in (copy / marked.format("partly")).read_text()


def test_no_file_that_students_get_holds_the_lecturers_solution(course):
    assert sorted(p.name for p in (course / "release" / NAME).iterdir()) == [
        f"{NAME}.ipynb",
        "birds.csv",
    ]
    for part in ("source", "release", "autograded", "feedback"):
        files = [path for path in (course / part).rglob("*") if path.is_file()]
        assert files and not [path for path in files if SECRET.encode() in path.read_bytes()]
    assert SECRET in (course / "answers" / NAME / "_key.py").read_text()
    released = (course / "release" / NAME / f"{NAME}.ipynb").read_text("utf-8")
    assert "homework.mark" not in released and "[7], [8]" not in released


def test_validate_tells_a_student_what_is_left(course):
    for student, passed in [(ACCENTS, True), ("partly", False)]:
        done = nbgrader(course, "validate", f"submitted/{student}/{NAME}/{NAME}.ipynb")
        assert ("passes all the tests" in done.stdout) == passed, done.stdout + done.stderr
