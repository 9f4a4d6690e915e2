"""What holds for every notebook in the folder, and for every exercise in the package."""

import ast
import pkgutil
import re
import symtable
from functools import cache
from importlib import import_module

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lecturekit import exercises
from lecturekit.exercises import Exercise, Task
from tests.lessons.driving import drive
from tests.lessons.running import (
    LESSONS,
    cells_of,
    code_of,
    exercises_checked_in,
    is_project,
    lesson_file_of,
    path_of,
    run_lesson,
)
from tests.selection import number_of

NUMBERS = [number_of(path.stem) for path in LESSONS]
MODULES = [m.name for m in pkgutil.iter_modules(exercises.__path__) if not m.name.startswith("_")]


def exercises_in(module):
    members = vars(import_module(f"lecturekit.exercises.{module}"))
    return {name: value for name, value in members.items() if isinstance(value, Exercise)}


@cache
def notebooks_that_set(module):
    """Return each notebook that takes its exercises from this module, with their names."""
    users = (path for path in LESSONS if f"import {module} as exercises" in code_of(path))
    return {path: exercises_checked_in(path) for path in users}


def imports_of(path):
    names = {}
    for line in re.findall(r"^(?:from \S+ )?import (?:\([^)]*\)|.*)", code_of(path), re.MULTILINE):
        exec(line, names)
    return names


def code_of_solution(exercise):
    return exercise.solution().data.strip("`").removeprefix("python")


def read_inside(scope):
    """Return the global names that the functions of a scope read."""
    names = set()
    for inner in scope.get_children():
        names |= {symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global()}
        names |= read_inside(inner)
    return names


def paste_solutions(lesson, path):
    """Run each solution in the lesson, and return the names that it needs and they rebound."""
    before, module = dict(lesson.names), lesson.names["exercises"]
    for name in sorted(exercises_checked_in(path)):
        exec(code_of_solution(getattr(module, name)), lesson.names)
    plt.close("all")
    needed = {*imports_of(path), *read_inside(symtable.symtable(code_of(path), path.name, "exec"))}
    rebound = {name for name, value in before.items() if lesson.names[name] is not value}
    return (needed & rebound) - exercises_checked_in(path)


@pytest.mark.parametrize("number", [pytest.param(n, marks=pytest.mark.drives(n)) for n in NUMBERS])
def test_stubs_are_not_attempted_and_every_control_reaches_both_ends(number):
    lesson, path = run_lesson(number), path_of(number)
    module = lesson.names["exercises"]
    own = [n for n in exercises_checked_in(path) if isinstance(getattr(module, n), Exercise)]
    assert len(own) >= 2
    assert len(own) <= 5 or is_project(path)
    for name in own:
        exercise = getattr(module, name)
        assert exercise.check(lesson.names[name]).outcome == "not attempted"
    checks = [value for value in lesson.values.values() if hasattr(value, "outcome")]
    assert len(checks) >= len(exercises_checked_in(path))
    assert {check.outcome for check in checks} == {"not attempted"}
    assert lesson.players or is_project(path)
    assert not lesson.warned
    assert not paste_solutions(lesson, path), "A solution takes a name that the lesson uses."
    for player in lesson.players.values():
        drive(player)


def test_every_notebook_has_a_number_of_its_own():
    assert len(set(NUMBERS)) == len(list(LESSONS[0].parent.glob("*.ipynb")))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_notebook_is_stored_without_outputs(path):
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells_of(path))


@pytest.mark.parametrize(
    "path", [p for p in LESSONS if not is_project(p)], ids=lambda path: path.stem
)
def test_notebook_has_the_parts_of_a_lesson(path):
    cells = cells_of(path)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert f"](../figures/{path.stem}.png)" in cells[0].source
    tags = [tag for cell in cells for tag in cell.metadata.get("tags", [])]
    assert sum(tag.startswith("cover") for tag in tags) == 1
    for part in ["**Predict", "**Notice", "**Try", "## Take-aways", "**Further reading"]:
        assert part in prose
    tries = re.findall(r"^\*\*Try\b.*\n\n(.*)", prose, re.MULTILINE)
    assert set(tries) == {"<details><summary>Answer</summary>"}
    assert not re.findall(r"\b[xyp]_i\b", prose), "An example's number is raised: x^{(i)}."
    questions = re.split(r"\n\*\*\d\. ", prose.split("## Questions")[1])[1:]
    assert 3 <= len(questions) <= 5
    for question in questions:
        assert question.count("✓ **Right.**") == 1
        assert question.count("✗ **No.**") == question.count("<details>") - 1 >= 2


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_source_or_a_player_ends_its_cell_and_so_is_shown(path):
    for cell in (cell for cell in cells_of(path) if cell.cell_type == "code"):
        earlier = [ast.unparse(statement) for statement in ast.parse(cell.source).body[:-1]]
        assert not [s for s in earlier if s.startswith(("show_source(", "animate(", "explore("))]


def test_the_places_of_the_right_answers_follow_no_pattern():
    places = []
    for path in LESSONS:
        prose = "\n".join(cell.source for cell in cells_of(path)).partition("## Questions")[2]
        questions = re.split(r"\n\*\*\d\. ", prose)[1:4]
        places += [[q.split("✓")[0].count("✗") for q in questions]] if questions else []
    assert {first for first, *_ in places} >= {0, 1, 2}
    assert sum(len(set(three)) == 3 for three in places) < len(places) / 2
    assert all(0.2 < np.mean(np.equal(places, place)) < 0.45 for place in range(3))


def test_every_exercise_module_belongs_to_a_lesson():
    code = "\n".join(cell.source for path in LESSONS for cell in cells_of(path))
    assert set(re.findall(r"exercises import (\w+) as exercises", code)) == set(MODULES)


@pytest.mark.parametrize("module", MODULES)
def test_a_notebook_sets_every_exercise_and_task(module):
    members = vars(import_module(f"lecturekit.exercises.{module}"))
    defined = {name for name, value in members.items() if isinstance(value, Exercise | Task)}
    assert defined == set().union(*notebooks_that_set(module).values())


@pytest.mark.parametrize(("module", "name"), [(m, n) for m in MODULES for n in exercises_in(m)])
def test_solution_passes_and_wrong_answers_are_diagnosed(module, name):
    exercise = exercises_in(module)[name]

    # The text that the student is shown must work where it is pasted: in the lesson.
    (names,) = (imports_of(path) for path, own in notebooks_that_set(module).items() if name in own)
    exec(code_of_solution(exercise), names)
    assert exercise.check(names[name]).outcome == "right"

    wrong = lesson_file_of(module, name).WRONG[name]
    assert len(wrong) >= 2
    for answer, words in wrong:
        feedback = exercise.check(answer)
        assert feedback.outcome == "not yet"
        assert words in feedback.message

    first_answer = exercise._solution(*exercise._cases[0])
    constant = list(first_answer) if hasattr(first_answer, "__next__") else first_answer
    assert exercise.check(lambda *_: constant).outcome == "not yet"
    assert len(exercise._hints) >= 2
