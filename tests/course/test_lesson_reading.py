"""What one reading of a notebook and of course.toml gives. No kernel runs here."""

import json

import nbformat
import pytest

from lecturekit.course._course import Course
from lecturekit.course._lesson import Lesson
from lecturekit.course._material import CourseError
from tests.course.authoring import tagged
from tests.course.homework_class import MODULE, write_notebook


def lesson_of(folder, *cells):
    write_notebook(folder / "01_own.ipynb", *cells)
    return Lesson(folder / "01_own.ipynb")


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        '{"nbformat": 4}',
        '{"nbformat": 4, "cells": [{"cell_type": "code"}]}',
        '{"nbformat": 4, "cells": [{"cell_type": "raw", "source": "", "metadata": {"tags": "a"}}]}',
    ],
)
def test_a_damaged_notebook_is_named(tmp_path, content):
    (tmp_path / "a.ipynb").write_text(content)
    with pytest.raises(CourseError, match="a.ipynb is not a valid notebook"):
        Lesson(tmp_path / "a.ipynb")


def test_a_notebook_as_other_programs_save_it_gives_a_valid_edition(tmp_path):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["# Größe\r\n", "Text"]}
    cells = [cell, cell | {"id": "same"}, cell | {"id": "same"}]
    notebook = {"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells}
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook), "utf-8-sig")
    lesson = Lesson(tmp_path / "a.ipynb")
    assert (lesson.title, lesson.withholding()) == ("Größe", "")
    assert len({cell.id for cell in lesson.edition().cells}) == 3
    nbformat.validate(lesson.edition().notebook)


def test_a_notebook_of_version_3_is_read(tmp_path):
    sheet = nbformat.v3.new_worksheet(cells=[nbformat.v3.new_code_cell("1 + 1")])
    nbformat.write(nbformat.v3.new_notebook(name="a", worksheets=[sheet]), tmp_path / "a.ipynb")
    assert [cell.source for cell in Lesson(tmp_path / "a.ipynb").cells] == ["1 + 1"]


def test_an_optional_heading_covers_its_section(tmp_path):
    cells = ["md # T", tagged("md ## A", "optional"), "1", "md ### Below", "md ## B", "2"]
    optional = [cell.is_optional for cell in lesson_of(tmp_path, *cells).cells]
    assert optional == [False, True, True, True, False, False]


@pytest.mark.parametrize(
    "comprehension",
    [
        "[word for word in 'ab']",
        "{word for word in 'ab'}",
        "{word: 1 for word in 'ab'}",
        "[[word for word in line] for line in ['ab']]",
    ],
)
def test_the_variable_of_a_comprehension_is_its_own(tmp_path, comprehension):
    lesson = lesson_of(tmp_path, "word = 'spam'", comprehension, "print(word)")
    definition, between, use = lesson.code
    assert between.needs == {}
    assert use.needs == {"word": definition}


def test_a_comprehension_needs_what_its_keys_values_and_conditions_read(tmp_path):
    comprehension = "{(a, n): b for n in c if d}"
    *_, last = lesson_of(tmp_path, "a = b = c = d = n = []", comprehension).code
    assert set(last.needs) == {"a", "b", "c", "d"}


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
        ("logo = 'mine.py'", "Name a picture instead"),
        ("cards = { a = 1 }", 'write a = "text"'),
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
