"""A class of real files goes through nbgrader's own commands, and ends in a CSV."""

import csv
import html
import re
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell

from lecturekit.course.command import main
from tests.course.homework_class import (
    NAME,
    RIGHT,
    SECRET,
    hand_in,
    name_of,
    nbgrader,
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
    "caller": (RIGHT | {"posterior": "posterior = exercises.posterior._solution"}, None, 6),
    "runner": (RIGHT | {"posterior": "exec(exercises.posterior.solution().data[10:-4])"}, None, 6),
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
    folder = tmp_path_factory.mktemp("class")
    course = folder / "my course"
    write_lesson(folder / "lessons")
    assert main(["homework", str(course), "--lessons", str(folder / "lessons")]) == 0

    def run(*arguments, code=0):
        done = nbgrader(course, *arguments)
        assert done.returncode == code, done.stderr
        return done.stderr

    run("generate_assignment", NAME)
    hand_in(course, NAME, "loop outside", RIGHT, after_setup(FLOOD))
    run("autograde", NAME, "--Execute.timeout=5")  # so that the test need not wait a minute
    for student, (answers, edit, _) in CLASS.items():
        hand_in(course, NAME, student, answers, edit)
    hand_in(course, NAME, "broken", RIGHT).write_text('{"cells": [')
    log = run("autograde", NAME, code=1)
    assert set(re.findall(r"No mark for (.*) in 30", log)) == {"broken"}
    run("generate_feedback", NAME)
    run("export")
    return course


def feedback(course, student):
    page = (course / "feedback" / student / NAME / f"{NAME}.html").read_text("utf-8")
    return html.unescape(re.sub(r"<[^>]*>", "", page))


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
        f"{NAME}.ipynb cannot be read as a notebook."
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
        ("caller", "come from our solution"),
        ("runner", "come from our solution"),
        ("hog", "took too much memory"),
        ("loop outside", "ran for 5 seconds"),
    ],
)
def test_feedback_names_the_slip(course, student, words):
    assert words in feedback(course, student)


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
