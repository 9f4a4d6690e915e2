"""What one reading of a notebook and of course.toml gives. No kernel runs here."""

import pytest

from lecturekit.course._course import Course
from lecturekit.course._lesson import Lesson
from lecturekit.course._material import CourseError
from tests.course.authoring import tagged
from tests.course.homework_class import MODULE, OWN, SECRET, write_notebook

IMPORTS = "import numpy as np\nfrom lecturekit.exercises import exercise"
FOLD = f"md Why?\n\n<details><summary>Solution</summary><details>a</details>{SECRET}</details>"


def lesson_of(folder, *cells):
    write_notebook(folder / "01_own.ipynb", *cells)
    return Lesson(folder / "01_own.ipynb")


def public_text(folder, *cells):
    return "\n".join(cell.source for cell in lesson_of(folder, *cells).edition().cells)


@pytest.mark.parametrize(
    "cells",
    [
        [OWN],
        [OWN.replace("@exercise", "@made"), "x = 1"],
        [
            tagged(f"CASES = [('{SECRET}',)]", "private"),
            "@exercise(CASES)\ndef f(y):\n    return y",
        ],
        [OWN, f"def mine(y, p):\n    return '{SECRET}'\nerror_rate.check(mine)"],
        [OWN, FOLD],
        [tagged("md Explain.", "written"), FOLD],
        [f"md Write it. <!-- {SECRET} -->"],
        [tagged(f"md {SECRET}", "Private")],
        [f"def f():\n    ### BEGIN SOLUTION\n    return '{SECRET}'\n    ### END SOLUTION"],
    ],
)
def test_students_get_nothing_that_gives_a_solution_away(tmp_path, cells):
    text = public_text(tmp_path, f"{IMPORTS}, exercise as made", "md Hello", *cells)
    assert "Hello" in text and SECRET not in text


def test_an_own_exercise_becomes_its_stub_unless_it_is_practice(tmp_path):
    stub = 'def error_rate(y, y_hat):\n    """Return the share of predictions that are wrong."""'
    assert public_text(tmp_path, IMPORTS, OWN).endswith(f"{stub}\n    ...")
    assert public_text(tmp_path, IMPORTS, tagged(OWN, "practice")).endswith(OWN.strip())
    assert "cell 2" in lesson_of(tmp_path, IMPORTS, OWN).withholding()


def test_folds_and_code_that_only_looks_like_markup_stay(tmp_path):
    assert SECRET in public_text(tmp_path, FOLD)
    assert SECRET in public_text(tmp_path, IMPORTS, "md x", tagged(FOLD, "try"), OWN)
    shown = "Write `<!-- this -->`.\n\n```html\n<details>that</details>\n```"
    assert shown in public_text(tmp_path, IMPORTS, f"md {shown}", OWN)


def test_an_optional_heading_covers_its_section(tmp_path):
    cells = ["md # T", tagged("md ## A", "optional"), "1", "md ### Below", "md ## B", "2"]
    optional = [cell.is_optional for cell in lesson_of(tmp_path, *cells).cells]
    assert optional == [False, True, True, True, False, False]


def course_of(folder, settings, *stems):
    for stem in stems:
        write_notebook(folder / f"{stem}.ipynb", f"md # {stem}")
    (folder / "course.toml").write_text(settings, "utf-8")
    return Course(folder)


def test_parts_give_the_order_and_newer_copies_are_no_lessons(tmp_path):
    settings = 'title = "Wörter"\n[[part]]\ntitle = "Woche 1"\nlessons = ["c", "a.ipynb"]'
    course = course_of(tmp_path, settings, "a", "b", "c", "a-new-0123abcd")
    assert [lesson.stem for lesson in course.lessons] == ["c", "a", "b"]
    assert (course.title, course.parts[0].title, course.language) == ("Wörter", "Woche 1", "en")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("titel = 'x'", "unknown key 'titel'"),
        ("files = 'a.csv'", r'write files = \["one"'),
        ("title = ", "cannot be read"),
        ("format = 2", "Upgrade lecturekit"),
        ("files = ['gone.csv']", "no such file"),
        ("files = ['../other.csv']", "Move that into"),
        ("files = ['*.py']", "mine.py, which may hold solutions"),
        ("files = ['*.ipynb']", "a.ipynb, which may hold solutions"),
    ],
)
def test_a_faulty_course_toml_is_named(tmp_path, settings, words):
    (tmp_path / "mine.py").write_text(MODULE)
    with pytest.raises(CourseError, match=words):
        _ = course_of(tmp_path, settings, "a").files
