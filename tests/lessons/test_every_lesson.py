"""What holds for every notebook when it runs, and for every exercise in the package."""

import pkgutil
import re
import symtable
from functools import cache
from importlib import import_module

import matplotlib.pyplot as plt
import pytest

from lecturekit import exercises
from lecturekit.exercises import Exercise, Task
from tests.lessons import evidence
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
MODULES = [m.name for m in pkgutil.iter_modules(exercises.__path__) if not m.ispkg]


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


@pytest.mark.parametrize("number", [pytest.param(n, marks=pytest.mark.drives(n)) for n in NUMBERS])
def test_every_number_in_the_prose_is_shown_tested_or_declared(number, passed_tests):
    lesson = run_lesson(number)
    own_file = import_module(f"tests.lessons.test_{number}")
    tests = passed_tests(own_file)
    tested = evidence.said_by(tests, lesson.said).union(*map(evidence.compared_by, tests))
    if hasattr(own_file, "worked"):
        tested |= evidence.computed_by(own_file.worked, lesson)
    cells = cells_of(path_of(number))
    given = getattr(own_file, "GIVEN", {})
    assert not evidence.without_evidence(cells, lesson, tested, given), (
        "Compare these with computed values in a test, or work them out in `worked`. "
        "If they are no results, list them under GIVEN."
    )
    assert not evidence.given_in_vain(cells, given)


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

    first_answer = exercise.reference(*exercise.cases[0])
    constant = list(first_answer) if hasattr(first_answer, "__next__") else first_answer
    assert exercise.check(lambda *_: constant).outcome == "not yet"
    assert len(exercise.hints) >= 2
