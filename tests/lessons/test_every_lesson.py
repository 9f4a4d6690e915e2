"""What holds for every notebook in the folder, and for every exercise in the package."""

import pkgutil
import re
from importlib import import_module

import pytest

from lecturekit import exercises
from lecturekit.exercises import Exercise
from tests.lessons.driving import drive
from tests.lessons.running import LESSONS, cells_of, run_lesson

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
MODULES = [m.name for m in pkgutil.iter_modules(exercises.__path__) if not m.name.startswith("_")]


def exercises_in(module):
    members = vars(import_module(f"lecturekit.exercises.{module}"))
    return {name: value for name, value in members.items() if isinstance(value, Exercise)}


@each_lesson
def test_stubs_are_not_attempted_and_every_control_reaches_both_ends(path):
    lesson = run_lesson(path.name[:2])
    own = exercises_in(lesson.names["exercises"].__name__.rpartition(".")[2])
    assert 2 <= len(own) <= 4
    for name, exercise in own.items():
        assert exercise.check(lesson.names[name]).outcome == "not attempted"
    checks = [value for value in lesson.values.values() if hasattr(value, "outcome")]
    assert len(checks) >= len(own)
    assert lesson.players
    for player in lesson.players.values():
        assert not player._warnings
        drive(player)


@each_lesson
def test_notebook_is_clean_and_has_the_parts_of_a_lesson(path):
    cells = cells_of(path)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert f"](../figures/{path.stem}.png)" in cells[0].source
    tags = [tag for cell in cells for tag in cell.metadata.get("tags", [])]
    assert sum(tag.startswith("cover") for tag in tags) == 1
    for part in ["**Predict", "**Notice", "**Try", "## Take-aways", "**Further reading"]:
        assert part in prose
    questions = re.split(r"\n\*\*\d\. ", prose.split("## Questions")[1])[1:]
    assert 3 <= len(questions) <= 5
    for question in questions:
        assert question.count("✓ **Right.**") == 1
        assert question.count("✗ **No.**") == question.count("<details>") - 1 >= 2


def test_every_exercise_module_belongs_to_a_lesson():
    code = "\n".join(cell.source for path in LESSONS for cell in cells_of(path))
    assert set(re.findall(r"exercises import (\w+) as exercises", code)) == set(MODULES)


@pytest.mark.parametrize(("module", "name"), [(m, n) for m in MODULES for n in exercises_in(m)])
def test_solution_passes_and_wrong_answers_are_diagnosed(module, name):
    exercise = exercises_in(module)[name]

    # The text that the student is shown must work where it is pasted: in the lesson.
    (path,) = (p for p in LESSONS if f"import {module} as exercises" in p.read_text("utf-8"))
    names = {}
    for cell in cells_of(path):
        imports = re.findall(r"^(?:from \S+ )?import (?:\([^)]*\)|.*)", cell.source, re.MULTILINE)
        exec("\n".join(imports) if cell.cell_type == "code" else "", names)
    exec(exercise.solution().data.strip("`").removeprefix("python"), names)
    assert exercise.check(names[name]).outcome == "right"

    wrong = import_module(f"tests.wrong_answers.{module}").WRONG[name]
    assert len(wrong) >= 2
    for answer, words in wrong:
        feedback = exercise.check(answer)
        assert feedback.outcome == "not yet"
        assert words in feedback.message

    first_answer = exercise._solution(*exercise._cases[0])
    constant = list(first_answer) if hasattr(first_answer, "__next__") else first_answer
    assert exercise.check(lambda *_: constant).outcome == "not yet"
    assert len(exercise._hints) >= 2
