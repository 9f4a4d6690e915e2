"""Run a project as a student would leave it: with steps written, or borrowed."""

import re
from copy import deepcopy
from importlib import import_module

from tests.lessons.running import cells_of, path_of, run_cells


def steps_of(number):
    return import_module(f"lecturekit.exercises.{number}")._project.steps


def solution_of(step):
    return step.solution().data.strip("`").removeprefix("python")


def run_project(number, borrow=False, edits=()):
    """Put each solution, or a line that borrows it, before its check. `edits` are (old, new)."""
    cells, steps = deepcopy(cells_of(path_of(number))), steps_of(number)
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        if found := re.search(r"^exercises\.(\w+)\.check\(", cell.source, re.M):
            name = found[1]
            answer = f"exercises.{name}.borrow()" if borrow else solution_of(steps[name])
            cell.source = cell.source.replace(found[0], f"{answer}\n{found[0]}")
        for old, new in edits:
            cell.source = cell.source.replace(old, new)
    return run_cells(cells)


def prose_of(number):
    return "\n".join(c.source for c in cells_of(path_of(number)) if c.cell_type == "markdown")


def assert_all_waiting(lesson, number):
    gated = [cell.id for cell in cells_of(path_of(number)) if "if exercises.ready(" in cell.source]
    gated = [cell for cell in gated if cell in lesson.printed]
    assert len(gated) >= 5
    assert all(lesson.printed[cell].startswith("This cell waits for step ") for cell in gated)
    assert "0 your own, 0 borrowed" in lesson.printed["summary"]


def assert_all_own(solved, number):
    count = len(steps_of(number))
    checks = [value for cell, value in solved.values.items() if cell.startswith("stub-")]
    assert [check.outcome for check in checks] == ["right"] * count
    assert not any("ours" in check.message for check in checks)
    assert "waits" not in "".join(solved.printed.values())
    assert f"{count} your own, 0 borrowed" in solved.printed["summary"]
    assert not solved.warned


def assert_borrowing_gives_the_same(borrowed, solved, number, but=()):
    assert f"0 your own, {len(steps_of(number))} borrowed" in borrowed.printed["summary"]
    assert borrowed.players.keys() == solved.players.keys()
    for cell, printed in solved.printed.items():
        if not cell.startswith(("stub-", "summary", *but)):
            assert borrowed.printed[cell] == printed
