"""Recognize a student's notebook by its cells, and put back those that the course set."""

import json
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from nbgrader.api import Notebook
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


def as_released(source: NotebookNode, entry: Notebook) -> NotebookNode:
    """Return the source with the tests and points that the gradebook has, whatever was edited."""
    source = deepcopy(source)
    stored = {cell.name: cell for cell in entry.source_cells}
    points = {cell.name: cell.max_score for cell in [*entry.grade_cells, *entry.task_cells]}
    for cell in source.cells:
        name = label(cell)
        if name not in stored:
            cell.metadata.pop("nbgrader", None)
            continue
        cell.metadata.nbgrader.checksum = stored[name].checksum
        if name in points:
            cell.metadata.nbgrader.points = points[name]
        if is_locked(cell):
            cell.source = stored[name].source
    return source


def ready_to_run(notebook: NotebookNode, released: NotebookNode) -> NotebookNode:
    """Return a new notebook with the student's text, and none of their outputs or metadata."""
    makers = {"code": new_code_cell, "markdown": new_markdown_cell}
    kinds = {label(cell): cell.cell_type for cell in released.cells if label(cell)}
    cells = []
    try:
        for cell in restored(notebook, released).cells:
            kind = kinds.get(label(cell), cell.cell_type)
            fresh = makers.get(kind, new_raw_cell)(str(cell.source), id=cell.id)
            if label(cell):
                fresh.metadata.nbgrader = cell.metadata.nbgrader
            if "skip-execution" in cell.metadata.get("tags", []):
                fresh.metadata.tags = ["skip-execution"]
            if kind == "markdown" and cell.get("attachments"):
                fresh.attachments = cell.attachments
            cells.append(fresh)
        return new_notebook(cells=cells, metadata=released.metadata)
    except (AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise NoMark("A cell of the notebook is damaged.") from None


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
        name = label(cell)
        original = originals.get(name)
        if original and is_locked(original):
            if cell is last[name]:
                cells.append(original)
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
    notebook.cells = cells
    return notebook


def _point_to_added_text(cells: list[NotebookNode], given: set[str]) -> None:
    """Leave a written answer to a person if it may be in a new cell. Untouched, it would get 0."""
    for cell, below in zip(cells, cells[1:]):
        is_added = not label(below) and below.source.strip() and below.source not in given
        if is_grade(cell) and not is_locked(cell) and is_added:
            sign = "# " if cell.cell_type == "code" else ""
            cell.source += f"\n\n{sign}(The next cell was added by the student.)"


def answers(notebooks: Mapping[str, NotebookNode]) -> dict[str, list[str]]:
    """Return, for each cell that earns points, what the student wrote since the one before."""
    found: dict[str, list[str]] = {}
    for name, notebook in notebooks.items():
        written: list[str] = []
        for cell in notebook.cells:
            if not is_locked(cell):
                written.append(cell.source)
            if is_grade(cell):
                found[f"{name}/{label(cell)}"] = written
                written = []
    return found
