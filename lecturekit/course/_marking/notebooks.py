"""Recognize a student's notebook by its cells, and put back those that the course set."""

import json
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked


class NoMark(Exception):
    """The reason why a submission cannot be marked."""


def read_notebook(path: Path) -> NotebookNode | None:
    """Return the notebook that a file holds, whatever its name, or None."""
    with path.open("rb") as file:
        if b"{" not in file.read(8):
            return None
    try:
        notebook = nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
        labels(notebook)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
    return notebook


def label(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def labels(notebook: NotebookNode) -> set[str]:
    """Return the names of the answers and the tests, which nbgrader keeps in their metadata."""
    return {name for name in map(label, notebook.cells) if name and name != "setup"}


def likeness(notebook: NotebookNode, source: NotebookNode) -> tuple[float, bool]:
    """Return the share of labels in common, and, to settle a tie, whether the titles agree."""
    theirs, ours = labels(notebook), labels(source)
    if 2 * len(theirs & ours) <= len(theirs):
        return 0, False
    same_title = any(cell.get("source") == source.cells[0].source for cell in notebook.cells)
    return len(theirs & ours) / len(theirs | ours), same_title


def restored(notebook: NotebookNode, source: NotebookNode) -> NotebookNode:
    """Put the locked cells back as they were set, whether deleted, doubled or tagged.

    nbgrader's `add_missing_cells` fails when the answer's cell is gone too, and a test that is
    tagged `skip-execution` would get full points.
    """
    notebook = deepcopy(notebook)
    originals = {label(cell): cell for cell in deepcopy(source.cells) if label(cell)}
    last = {label(cell): cell for cell in notebook.cells}
    cells = []
    for cell in notebook.cells:
        original = originals.get(name := label(cell))
        if original and is_locked(original):
            cells += [original] if cell is last[name] else []
        elif original and cell is last[name]:
            cell.metadata = original.metadata
            cells.append(cell)
        else:
            cell.metadata.pop("nbgrader", None)
            cells.append(cell)

    # A test goes in as late as it can, and so below an answer that was typed in a new cell.
    place = len(cells)
    for name, original in reversed(originals.items()):
        if name in last:
            place = [label(cell) for cell in cells].index(name)
        elif is_locked(original):
            cells.insert(0 if name == "setup" else place, original)
        elif is_grade(original):
            original.source = "# This cell was deleted. The answer may be in another."
            cells.insert(place, original)
    _point_to_added_text(cells, {cell.source for cell in source.cells})
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    notebook.cells, notebook.nbformat_minor = cells, max(notebook.nbformat_minor, 5)
    return notebook


def _point_to_added_text(cells: list[NotebookNode], given: set[str]) -> None:
    """Leave a written answer to a person if it may be in a new cell. Untouched, it would get 0."""
    for cell, below in zip(cells, cells[1:]):
        is_added = not label(below) and below.source.strip() and below.source not in given
        if is_grade(cell) and not is_locked(cell) and is_added:
            sign = "# " * (cell.cell_type == "code")
            cell.source += f"\n\n{sign}(The next cell was added by the student.)"


def answers(notebooks: Mapping[str, NotebookNode]) -> dict[str, list[str]]:
    """Return, for each cell that earns points, what the student wrote since the one before."""
    found: dict[str, list[str]] = {}
    for name, notebook in notebooks.items():
        written: list[str] = []
        for cell in notebook.cells:
            written += [] if is_locked(cell) else [cell.source]
            if is_grade(cell):
                found[f"{name}/{label(cell)}"], written = written, []
    return found
