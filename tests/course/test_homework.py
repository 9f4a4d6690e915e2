"""What `lecturekit homework` writes, and what its hidden tests accept."""

import os
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import determine_grade

from lecturekit.course._lesson import Lesson
from lecturekit.course._marking.assignment import Assignment
from lecturekit.course._marking.hidden_tests import (
    exercises_named,
    exercises_of,
    is_test,
    key_from,
)
from lecturekit.course._marking.running import Runner
from lecturekit.course.command import main
from lecturekit.exercises import Task, perceptron, project_1
from lecturekit.exercises._checker import homework
from lecturekit.exercises.judging.keys import opened_key
from tests.course.authoring import tagged
from tests.course.homework_class import (
    NAME,
    OWN,
    SECRET,
    name_of,
    nbgrader,
    solution_of,
    write_lesson,
    write_notebook,
)
from tests.lessons.running import LESSONS, exercises_checked_in

IMPORTS = "import numpy as np\nfrom lecturekit.exercises import exercise"
BUNDLED = "from lecturekit.exercises import linear as exercises"
STUB = "def error_rate(y, y_hat):\n    ..."


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    assert main(["homework", str(course)]) == 0
    return course


def cells_in(course, name):
    return nbformat.read(course / "source" / name / f"{name}.ipynb", 4).cells


def set_homework(folder, *cells, name=NAME):
    """Return the text of everything that students would get."""
    write_notebook(folder / "lessons" / f"{name}.ipynb", *cells)
    assert main(["homework", str(folder / "course"), "--lessons", str(folder / "lessons")]) == 0
    others = [p.read_text() for p in (folder / "course/source" / name).glob("*.py")]
    return "\n".join([cell.source for cell in cells_in(folder / "course", name)] + others)


def passed_tests(course, name, answer_to, leaving_out=()):
    """Run an assignment with these answers as `mark --trust` would, and tell which tests passed."""
    assignment = Assignment(CourseDirectory(root=str(course)), name)
    notebook = assignment.notebooks[name]
    notebook.cells = [cell for cell in notebook.cells if name_of(cell) not in leaving_out]
    for cell in notebook.cells:
        kind = cell.metadata.get("nbgrader", {})
        if kind.get("solution") and not kind["grade"]:
            cell.source = answer_to(cell)
    with exercises_of(assignment, {*exercises_named({name: notebook}).values()}) as exercises:
        runner = Runner(key_from(exercises), assignment.answers, None, 600, Path(course).parent)
        assert runner.run(notebook, assignment.given_files) == ""
    tests = filter(is_test, notebook.cells)
    return {name_of(cell).removesuffix("-test"): determine_grade(cell)[0] > 0 for cell in tests}


@pytest.mark.subprocess
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_becomes_an_assignment_whose_solutions_earn_full_marks(bundled, path):
    """Most tasks take seconds, so they are left out unless LECTUREKIT_ALL_TASKS is set."""
    cells = cells_in(bundled, path.stem)
    text = "\n".join(cell.source for cell in cells)
    module = import_module("lecturekit.exercises." + re.search(r"mark\('(\w+)", text)[1])
    spared = [c.source for c in Lesson(path).cells if c.has("no-homework")]
    names = exercises_checked_in(path) - set(re.findall(r"(\w+)\.check\(", "".join(spared)))
    assert {name_of(cell) for cell in cells if is_test(cell)} == {f"{n}-test" for n in names}
    slow = [name for name in names if isinstance(getattr(module, name), Task)]
    if path.stem[:2] in ("01", "02") or os.environ.get("LECTUREKIT_ALL_TASKS"):
        slow = []

    def solved(cell):
        return solution_of(getattr(module, name_of(cell)))

    passed = passed_tests(bundled, path.stem, solved, [*slow, *(f"{n}-test" for n in slow)])
    assert passed == {name: True for name in names if name not in slow}
    assert "../figures" not in text and ".ipynb)" not in text
    if not path.stem.startswith("project_"):
        assert not re.search(r"explore\(|animate\(|\.solution\(\)|<details|\*\*Notice", text)
        for text, points in pairwise(cells):
            if points.source == "*1 point*":
                assert text.cell_type == "markdown" and len(text.source.split()) > 8, "no wording"


@pytest.mark.subprocess
def test_a_borrowed_or_wrong_step_earns_nothing_but_later_steps_earn_theirs(bundled):
    def answer_to(cell):
        name = name_of(cell)
        return others.get(name) or solution_of(getattr(project_1, name))

    others = {
        "tokenize": "exercises.tokenize.borrow()\nassert tokenize('A b') == ['a', 'b']",
        "smooth": "def smooth(counts, alpha):\n    return counts",
        "train": "exercises.train.borrow()",
        "confusion": "def confusion(labels, predicted):\n    ...",
        # It borrows only while it is being judged, and then calls what it got.
        "measure": "def measure(m):\n    exercises.measure.borrow()\n    return measure(m)",
    }
    passed = passed_tests(bundled, "project_1_naive_bayes", answer_to)
    assert [name for name in passed if not passed[name]] == list(others)
    assert passed["build_vocabulary"] and passed["cross_validate"]


def test_the_report_is_left_to_a_person_with_the_rubrics_points(bundled):
    kinds = [c.metadata.get("nbgrader", {}) for c in cells_in(bundled, "project_3_your_study")]
    assert [k["points"] for k in kinds if k.get("solution") and k["grade"]] == [16]
    assert sum(kind.get("points", 0) for kind in kinds) == 20


def test_nothing_is_overwritten(tmp_path, capsys):
    assert main(["homework", str(tmp_path), "--only", "09"]) == 0
    assert "solutions of the bundled exercises are public" in capsys.readouterr().out
    mine = [tmp_path / "nbgrader_config.py", *tmp_path.glob("source/*/*.ipynb")]
    for path in mine:
        path.write_text("# mine")
    assert main(["homework", str(tmp_path), "--only", "08", "09"]) == 0
    assert [path.read_text() for path in mine] == ["# mine", "# mine"]
    assert (tmp_path / "source/08_features/08_features.ipynb").exists()
    printed = capsys.readouterr().out
    assert "09_naive_bayes: left as it is" in printed and "Add these lines" in printed


@pytest.mark.subprocess
@pytest.mark.parametrize("name", [NAME, "project_9"])
@pytest.mark.parametrize(
    "cells",
    [
        [OWN],
        [OWN, tagged("error_rate.check(lambda y, p: 0)\nprint(error_rate.solution())", "private")],
        [OWN, tagged("first = error_rate", "private"), f"{STUB}\n\nfirst.check(error_rate)"],
        [f"{OWN}\nfirst = error_rate\n{STUB}\nfirst.check(error_rate)"],
        [OWN, f"def mine(y, p):\n    return np.mean({SECRET}(y, p))\nerror_rate.check(mine)"],
        ["import mine as exercises", f"{STUB}\nexercises.error_rate.check(error_rate)"],
        [
            "%matplotlib inline\nfrom mine import error_rate as first",
            STUB,
            "first.check(error_rate)",
        ],
        [
            "from lecturekit.exercises import linear as exercises",
            OWN
            + "\nSimple = type('Simple', (), {})\nexercises = Simple()\nexercises.e = error_rate",
            f"{STUB}\nexercises.e.check(error_rate)",
        ],
    ],
    ids=["bare", "tried", "aliased", "one cell", "filled in", "module", "imported", "namespace"],
)
def test_own_exercise_is_marked_and_its_solution_kept_back(tmp_path, cells, name):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/mine.py").write_text(f"{IMPORTS}\n{OWN}")
    text = set_homework(tmp_path, IMPORTS, "md Write `error_rate`.", *cells, name=name)
    assert SECRET not in text and "[7], [8]" not in text and "([1, 0, 1], [1, 1, 1])" in text
    for body, right in [("np.mean(np.array(a) != b)", True), ("np.mean(a[1:2] != b[1:2])", False)]:
        answer = f"error_rate = mine = lambda a, b: {body}"
        assert [*passed_tests(tmp_path / "course", name, lambda _, a=answer: a).values()] == [right]


def test_a_notebook_with_no_tags_is_set_whole(tmp_path):
    text = set_homework(tmp_path, IMPORTS, "md Sizes.", "sizes = [1]", "md Count.", OWN, "md Bye.")
    assert all(part in text for part in ["Sizes.", "sizes = [1]", "Count.", "Bye."])


def test_given_cells_come_along_with_the_imports_and_no_others(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/tools.py").write_text("def double(x):\n    return 2 * x  # handed out")
    (tmp_path / "lessons/course.toml").write_text('files = ["tools.py"]')
    statement = "Count with `double`.\n\n```python\n# a comment\ndouble(sizes)\n```"
    text = set_homework(
        tmp_path,
        f"{IMPORTS}\nfrom tools import double",
        tagged("sizes = [1]\nsizes.append(2)", "given"),
        "unused = 'slow'",
        "md Notice this.",
        f"md {statement}",
        OWN,
    )
    assert "sizes = [1]\nsizes.append(2)" in text and "from tools import double" in text
    assert "handed out" in text and statement in text
    assert "slow" not in text and "Notice" not in text


PERCEPTRON = "from lecturekit.exercises import perceptron"
CHECKED = "def predict(X, w):\n    ...\n\n\nperceptron.predict.check(predict)"
SPARE = "def update(w, x, y, eta):\n    ...\n\n\nperceptron.update.check(update)"


@pytest.mark.parametrize("given", [[], ["given"]], ids=["set whole", "set in part"])
def test_an_exercise_tagged_no_homework_is_left_out_with_its_statement(tmp_path, given):
    text = set_homework(
        tmp_path,
        PERCEPTRON,
        tagged("md Find the bug.", *given),
        tagged(SPARE, "no-homework"),
        "md Count the errors.",
        CHECKED,
    )
    assert "Count the errors." in text and "1 point." in text
    assert "bug" not in text and "update" not in text


def test_an_assignment_cannot_build_on_an_exercise_that_it_leaves_out(tmp_path, capsys):
    cells = PERCEPTRON, tagged(SPARE, "no-homework"), "print(update)", CHECKED
    write_notebook(tmp_path / "lessons/a.ipynb", *cells)
    assert main(["homework", str(tmp_path / "out"), "--lessons", str(tmp_path / "lessons")]) == 1
    assert "Tag both cells `no-homework`" in capsys.readouterr().err


def test_exercises_among_the_prose_make_the_same_assignment_as_at_its_end(tmp_path):
    first = [tagged("md Count the errors.", "given"), CHECKED]
    second = [tagged("md Mend it.", "given"), SPARE]
    prose = ["md An idea.", "shown = 1", "md Another idea."]
    at_the_end = set_homework(tmp_path / "end", PERCEPTRON, *prose, *first, *second)
    inline = set_homework(tmp_path / "inline", PERCEPTRON, prose[0], *first, *prose[1:], *second)
    assert inline == at_the_end
    assert "2 points." in inline and "idea" not in inline


TASK = "from lecturekit.exercises import task\n@task()\ndef total():\n    return sum(sizes)"


@pytest.mark.parametrize("tags", [["public"], ["given"], ["private"]])
def test_the_key_sees_a_change_that_another_cell_makes(tmp_path, tags):
    set_homework(tmp_path, tagged("sizes = [1]", *tags), tagged("sizes.append(2)", *tags), TASK)
    with opened_key(tmp_path / "course/answers" / NAME) as key:
        assert [key["total"].check(answer).outcome for answer in (1, 3)] == ["not yet", "right"]


def test_pictures_and_written_questions_are_in_the_assignment(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/a b.png").write_bytes(b"png")
    pasted = tagged("md See ![it](attachment:image.png) and ![that](a%20b.png).")
    pasted.attachments = {"image.png": {"image/png": "AAAA"}}
    manual = tagged(f"md {SECRET}")
    manual.metadata.nbgrader = {"grade": True, "solution": True, "points": 3, "grade_id": "why"}
    ours = tagged("md Is it fair?", "written", "points:2")
    text = set_homework(tmp_path, tagged(IMPORTS, "given"), pasted, OWN, "md Why?", manual, ours)
    assert "Why?" in text and "Is it fair?" in text and SECRET not in text
    cells = cells_in(tmp_path / "course", NAME)
    (pictures,) = (cell.attachments for cell in cells if "attachments" in cell)
    assert [picture["image/png"] for picture in pictures.values()] == ["AAAA", "cG5n"]
    kinds = [cell.metadata.get("nbgrader", {}) for cell in cells]
    assert [k["points"] for k in kinds if k.get("grade") and k["solution"]] == [3, 2]


def test_a_run_that_failed_halfway_is_completed_by_the_next(tmp_path, monkeypatch):
    write_lesson(tmp_path)
    command, copy = (
        ["homework", str(tmp_path / "course"), "--lessons", str(tmp_path)],
        shutil.copytree,
    )

    def filling_the_disk(source, target, **options):
        copy(source, target, **options)
        if source.parent.name == "source":
            (target / "birds.csv").write_text("ki")
            raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copytree", filling_the_disk)
        assert main(command) == 1
    assert main(command) == 0
    assert (tmp_path / "course/source" / NAME / "birds.csv").read_text().endswith("emu\n")
    assert (tmp_path / "course/nbgrader_config.py").exists()


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["x = 1"], "set no exercise"),
        ([TASK.replace("sum(sizes)", "object()")], "only plain data"),
        ([IMPORTS, OWN.replace("np.mean(never", "np.nonsense(never")], "AttributeError"),
        ([IMPORTS, OWN.replace("):", ")")], "cell 2 of 30_errors.ipynb is not valid"),
        (
            [tagged(IMPORTS, "given"), "sizes = [1]", "print(sizes)", TASK],
            "`sizes` comes from cell 2",
        ),
        ([IMPORTS, "open('birds.csv')", OWN], 'files = ["birds.csv"]'),
        ([BUNDLED, STUB, "exercises.typo.check(error_rate)"], "`exercises.typo`, which is neither"),
        ([STUB, "exercises.typo.check(error_rate)"], "`exercises.typo`, which is neither"),
    ],
)
def test_a_faulty_lesson_is_named_and_nothing_is_written(tmp_path, capsys, cells, words):
    write_notebook(tmp_path / f"{NAME}.ipynb", *cells)
    (tmp_path / "birds.csv").write_text("kind")
    assert main(["homework", str(tmp_path / "course"), "--lessons", str(tmp_path)]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "course").exists()


def test_the_release_and_its_zip_are_written_and_nbgrader_keeps_them_in_step(tmp_path, monkeypatch):
    def zipped():
        with zipfile.ZipFile(course / "release" / f"{NAME}.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    monkeypatch.setenv("PATH", os.defpath)  # as if the environment were not activated
    write_lesson(tmp_path)
    course = tmp_path / "course"
    assert main(["homework", str(course), "--lessons", str(tmp_path)]) == 0
    first = zipped()
    assert first == {f"{NAME}/{p.name}": p.read_bytes() for p in course.glob(f"release/{NAME}/*")}
    assert sorted(first) == [f"{NAME}/{NAME}.ipynb", f"{NAME}/birds.csv"]
    assert not re.search(rf"homework.mark|BEGIN|\[7\], \[8\]|{SECRET}", str(first))

    source = course / "source" / NAME / f"{NAME}.ipynb"
    source.write_text(source.read_text("utf-8").replace("How many", "How few"), "utf-8")
    nbgrader(course, "generate_assignment", NAME, "--force").check_returncode()
    assert zipped() == {name: data.replace(b"How many", b"How few") for name, data in first.items()}


@pytest.mark.subprocess
def test_a_new_gradebook_is_as_nbgrader_makes_it(tmp_path):
    def layout(course):
        with closing(sqlite3.connect(course / "gradebook.db")) as book:
            tables = "select name, sql from sqlite_master where tbl_name != 'alembic_version'"
            return dict(book.execute(tables)), [*book.execute("select * from alembic_version")]

    set_homework(tmp_path, IMPORTS, OWN)
    (tmp_path / "theirs").mkdir()
    nbgrader(tmp_path / "theirs", "db", "student", "list").check_returncode()
    assert layout(tmp_path / "course") == layout(tmp_path / "theirs")


def test_a_private_test_of_nbgraders_own_kind_marks_but_is_not_released(tmp_path):
    test = tagged(f"assert 2 == 2, '{SECRET}'", "private")
    test.metadata.nbgrader = {"grade": True, "points": 2, "grade_id": "own", "note": SECRET}
    assert SECRET in set_homework(tmp_path, IMPORTS, OWN, test)
    assert SECRET not in (tmp_path / "course/release" / NAME / f"{NAME}.ipynb").read_text("utf-8")


def test_a_hidden_test_passes_nothing_when_something_else_runs_it(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(homework.NoPoints, match="lecturekit mark"):
        homework.mark("linear.accuracy", lambda: 1)


def test_points_come_from_a_tag(tmp_path):
    assert "*2.5 points*" in set_homework(tmp_path, IMPORTS, tagged(OWN, "points:2.5"))
    assert cells_in(tmp_path / "course", NAME)[-1].metadata.nbgrader.points == 2.5


def test_a_students_check_offers_no_solution_and_tries_the_examples(monkeypatch, capsys):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    homework.check(perceptron.film_accuracy, ...)
    examples = [((np.array([1, 2]), 3), np.array([3, 6]))]
    for answer in (lambda x, k: x + k, lambda x: x, lambda x, k: ..., lambda x, k: x * k):
        homework.check_examples(answer, examples)
    assert [f.outcome for f in shown] == ["not attempted", "not yet", "not yet", "not attempted"]
    assert shown[0].hints and not shown[0].solution
    assert shown[1].evidence["Input"] == "x = [1, 2]\nk = 3"
    assert "right on the examples" in capsys.readouterr().out


@pytest.mark.subprocess
def test_inputs_may_be_of_the_lessons_class_and_nbgraders_own_tests_still_count(tmp_path):
    point = "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: int"
    own = "@exercise(cases=[(Point(2),), (Point(5),)])\ndef size(p):\n    return p.x"
    tests = [tagged(f"assert size(Point({x})) == 1", "private") for x in (1, 2)]
    for test, name in zip(tests, "ab"):
        test.metadata.nbgrader = {"grade": True, "points": 1, "grade_id": name}
    set_homework(tmp_path, IMPORTS, tagged(point, "public"), own, *tests)
    passed = passed_tests(tmp_path / "course", NAME, lambda _: "size = lambda p: p.x")
    assert passed == {"size": True, "a": True, "b": False}
