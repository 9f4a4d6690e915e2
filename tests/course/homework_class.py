"""A lecturer's lesson, and the files that a class hands in, for the tests and the benchmark."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

NAME = "30_errors"
SECRET = "never_shown"  # It stands in every solution, helper and hint of the lecturer's.
MODULE = f"""
from lecturekit.exercises import task

@task(hints=["{SECRET}"], slips={{"You counted the header too.": lambda: 4}})
def bird_count():
    {SECRET} = open("birds.csv").read().splitlines()
    return len({SECRET}) - 1
"""
OWN = f"""
def {SECRET}(y, y_hat):
    return np.not_equal(y, y_hat)

@exercise(
    cases=[([1, 0, 1], [1, 1, 1]), ([0, 0], [0, 0]), ([1, 0, 0, 1], [0, 1, 1, 1]), ([7], [8])],
    hints=["{SECRET}"],
    slips={{"That is the accuracy.": lambda y, y_hat: np.mean(np.equal(y, y_hat))}},
)
def error_rate(y, y_hat):
    "Return the share of predictions that are wrong."
    return np.mean({SECRET}(y, y_hat))
"""
RIGHT = {
    "posterior": "def posterior(a, b):\n    return a * b / (a @ b)",
    "error_rate": "def error_rate(y, p):\n    return sum(a != b for a, b in zip(y, p)) / len(y)",
    "bird_count": "answer = len(open('birds.csv').readlines()[1:])",
}


def write_notebook(path, *cells):
    """A string that starts with `md ` is Markdown, and any other is code."""
    cells = [
        cell
        if not isinstance(cell, str)
        else new_markdown_cell(cell[3:])
        if cell.startswith("md ")
        else new_code_cell(cell.strip())
        for cell in cells
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)


def write_lesson(folder):
    """One bundled exercise for 1 point, one in a cell for 2, and a task in a module for 4."""
    write_notebook(
        folder / f"{NAME}.ipynb",
        "md # Errors",
        new_code_cell("import numpy as np", metadata={"tags": ["given"]}),
        "import mine\nfrom lecturekit.exercises import exercise\n"
        "from lecturekit.exercises import naive_bayes as exercises",
        "raise SystemExit('a slow animation')",
        "md **1. Bayes' rule.** Both arguments are arrays.",
        "def posterior(priors, likelihoods):\n    ...\n\n\nexercises.posterior.check(posterior)",
        "md **2. Errors.** Both arguments are lists.",
        new_code_cell(OWN.strip(), metadata={"tags": ["points:2"]}),
        "md How many birds are in `birds.csv`?",
        new_code_cell("# Your code here.\nanswer = ...", metadata={"tags": ["points:4"]}),
        "mine.bird_count.check(answer)",
    )
    (folder / "course.toml").write_text('files = ["birds.csv"]')
    (folder / "mine.py").write_text(MODULE)
    (folder / "birds.csv").write_text("kind\nowl\ntit\nemu\n")


def answered(course, answers, assignment=NAME):
    """Return the file that was released, with these answers in their cells."""
    notebook = nbformat.read(course / "release" / assignment / f"{assignment}.ipynb", 4)
    for cell in notebook.cells:
        cell.source = answers.get(name_of(cell), cell.source)
    return nbformat.writes(notebook).encode()


def hand_in(course, assignment, student, answers, edit=None):
    """Copy what was released, replace the named answer cells, and let `edit` change the cells."""
    folder = course / "submitted" / student / assignment
    folder.mkdir(parents=True)
    for path in (course / "release" / assignment).iterdir():
        (folder / path.name).write_bytes(path.read_bytes())
    notebook = nbformat.read(path := folder / f"{assignment}.ipynb", 4)
    for cell in notebook.cells:
        cell.source = answers.get(name_of(cell), cell.source)
    if edit:
        notebook.cells = edit(notebook.cells)
    nbformat.write(notebook, path)
    return path


def name_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def solution_of(exercise):
    return re.sub(r"^`+(python)?$", "", exercise.solution().data, flags=re.MULTILINE).strip()


def require_sandbox():
    if not shutil.which("bwrap") and not os.environ.get("LECTUREKIT_REQUIRE_ALL"):
        pytest.skip("bubblewrap is not installed")


def nbgrader(course, *arguments):
    """Run the real command, with none of the user's own Jupyter settings."""
    home = str(course.parent / "jupyter")
    private = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], home)
    # nbgrader calls `alembic` by name, so it needs an activated environment.
    private["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=course,
        env=os.environ | private,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
