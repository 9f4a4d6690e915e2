"""What `lecturekit homework` writes, and what its hidden tests accept. No kernel runs here."""

import re
import shutil
from importlib import import_module
from itertools import pairwise
from unittest.mock import Mock

import nbformat
import numpy as np
import pytest
from scipy.special import expit

from lecturekit.course.command import main
from lecturekit.exercises import exercise, naive_bayes, perceptron, project_1
from lecturekit.exercises._checker import homework
from lecturekit.exercises._checker.own_work import copied, memorized, peeked
from tests.course.authoring import tagged
from tests.course.homework_class import (
    NAME,
    OWN,
    SECRET,
    name_of,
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


def hidden_tests_passed(cells, answer_to):
    """Run an assignment as the marking kernel would, and return which tests passed."""
    names, passed = {"display": print, "get_ipython": Mock}, {}
    for cell in cells:
        if cell.cell_type != "code" or "skip-execution" in cell.metadata.get("tags", []):
            continue
        kind = cell.metadata.get("nbgrader", {})
        try:
            exec(
                compile(answer_to(cell) if kind.get("solution") else cell.source, "cell", "exec"),
                names,
            )
        except homework.NoPoints:
            passed[name_of(cell).removesuffix("-test")] = False
        else:
            passed |= {name_of(cell).removesuffix("-test"): True} if kind.get("grade") else {}
    return passed


def start_in(folder, monkeypatch):
    """Stand where a marking kernel does when it starts."""
    monkeypatch.chdir(folder)
    monkeypatch.setattr(homework, "_START", folder)


@pytest.fixture
def marking(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    yield
    import_module("matplotlib.pyplot").close("all")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_becomes_an_assignment_that_stands_alone(bundled, path, marking):
    cells = cells_in(bundled, path.stem)
    text = "\n".join(cell.source for cell in cells)
    module = import_module("lecturekit.exercises." + re.search(r"mark\('(\w+)", text)[1])
    names = exercises_checked_in(path)
    assert hidden_tests_passed(cells, lambda cell: cell.source) == dict.fromkeys(names, False)

    def solved(cell):
        """Solve the functions. A task's solution takes seconds, so only one lesson tries it."""
        is_quick = "answer = ..." not in cell.source or path.stem.startswith("02_")
        return solution_of(getattr(module, name_of(cell))) if is_quick else cell.source

    tasks = {name_of(c) for c in cells if c.cell_type == "code" and "answer = ..." in c.source}
    expected = {name: name not in tasks or path.stem.startswith("02_") for name in names}
    assert hidden_tests_passed(cells, solved) == expected
    assert "../figures" not in text and ".ipynb)" not in text
    if not path.stem.startswith("project_"):
        assert not re.search(r"explore\(|animate\(|\.solution\(\)|<details|\*\*Notice", text)
        for text, points in pairwise(cells):
            if points.source == "*1 point*":
                assert text.cell_type == "markdown" and len(text.source.split()) > 8, "no wording"


def test_a_borrowed_step_earns_nothing_but_later_steps_earn_theirs(bundled, marking):
    def answer_to(cell):
        name = name_of(cell)
        borrowed = name in ("tokenize", "train")
        return f"exercises.{name}.borrow()" if borrowed else solution_of(getattr(project_1, name))

    passed = hidden_tests_passed(cells_in(bundled, "project_1_naive_bayes"), answer_to)
    assert [name for name in passed if not passed[name]] == ["tokenize", "train"]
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
        path.write_text("mine")
    assert main(["homework", str(tmp_path), "--only", "08", "09"]) == 0
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert (tmp_path / "source/08_features/08_features.ipynb").exists()
    printed = capsys.readouterr().out
    assert "09_naive_bayes: left as it is" in printed and "Add these lines" in printed


@pytest.mark.parametrize("name", [NAME, "project_9"])
@pytest.mark.parametrize(
    "cells",
    [
        [OWN],
        [OWN, "error_rate.check(lambda y, p: 0)\nprint(error_rate.solution())"],
        [OWN, "first = error_rate", f"{STUB}\n\nfirst.check(error_rate)"],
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
def test_own_exercise_is_marked_and_its_solution_kept_back(
    tmp_path, monkeypatch, marking, cells, name
):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/mine.py").write_text(f"{IMPORTS}\n{OWN}")
    text = set_homework(tmp_path, IMPORTS, "md Write `error_rate`.", *cells, name=name)
    assert SECRET not in text and "[7], [8]" not in text and "([1, 0, 1], [1, 1, 1])" in text
    start_in(tmp_path / "course/source" / name, monkeypatch)
    cells = cells_in(tmp_path / "course", name)
    for body, right in [("np.mean(np.array(a) != b)", True), ("np.mean(a[1:2] != b[1:2])", False)]:
        answer = f"error_rate = mine = lambda a, b: {body}"
        assert [*hidden_tests_passed(cells, lambda _, a=answer: a).values()] == [right]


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


TASK = "from lecturekit.exercises import task\n@task()\ndef total():\n    return sum(sizes)"


@pytest.mark.parametrize("tags", [[], ["given"], ["private"]])
def test_the_key_sees_a_change_that_another_cell_makes(tmp_path, tags):
    set_homework(tmp_path, tagged("sizes = [1]", *tags), tagged("sizes.append(2)", *tags), TASK)
    key = homework.read_key(tmp_path / "course/answers" / NAME)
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


def test_a_lost_key_is_not_blamed_on_the_student(tmp_path, monkeypatch):
    write_lesson(tmp_path)
    main(["homework", str(tmp_path / "course"), "--lessons", str(tmp_path)])
    (tmp_path / "course/answers" / NAME / "birds.csv").unlink()
    start_in(tmp_path / "course/source" / NAME, monkeypatch)
    with pytest.raises(homework.NoPoints, match="not the student's fault.*FileNotFoundError"):
        homework.mark(f"{NAME}/bird_count", lambda: 3)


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


def test_running_our_solution_in_any_wrapping_is_not_own_work():
    ours, names = naive_bayes.posterior, {"np": np}
    exec(solution_of(ours), names)
    for answer in [
        ours._solution,
        names["posterior"],
        lambda a, b: names["posterior"](a, b),
        lambda a, b: ours._solution(2 * a, b),
    ]:
        assert "our solution" in copied(ours, answer)
    assert not copied(ours, lambda a, b: a * b / (a @ b))
    sigmoid = exercise([(1.0,)], [], {})(lambda z: 1 / (1 + np.exp(-z)))
    assert "ready-made `expit`" in copied(sigmoid, expit)


@pytest.mark.parametrize(
    ("cells", "refused"),
    [
        (["answer = exercises.film_accuracy._solution()"], True),
        (["answer = exercises.film_accuracy._expected"], True),
        (["text = exercises.film_accuracy.solution().data", "def (", "exec(text[10:-4])"], True),
        (["exec(exercises.film_accuracy.check(0).solution)"], True),
        (["exercises.film_accuracy.solution()", "answer = eval('0.6')"], False),
        (["# exercises.film_accuracy._solution()", "exercises.train._solution"], False),
    ],
)
def test_taking_a_tasks_answer_from_the_checker_is_noticed(cells, refused):
    assert bool(peeked(perceptron.film_accuracy, cells)) == refused


def test_a_table_of_the_checks_own_inputs_is_refused():
    ours = naive_bayes.posterior
    table = {str(case): run.value for case, run in zip(ours._cases, ours._ours)}
    for answer in (lambda *case: table[str(case)], lambda *case: table.get(str(case))):
        assert ours.check(answer).outcome == "right"
        assert "no new result" in memorized(ours, answer)

    def careful(priors, likelihoods):
        assert np.isclose(priors.sum(), 1)
        return priors * likelihoods / (priors @ likelihoods)

    assert not memorized(ours, careful)
