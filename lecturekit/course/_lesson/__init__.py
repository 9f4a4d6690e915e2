"""One reading of a notebook, from which the site, decks, notes, homework and figures all work."""

import re
from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from lecturekit.course._lesson import privacy
from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import statements_of
from lecturekit.course._lesson.questions import Question, definitions_in, questions_in
from lecturekit.course._material import CourseError

__all__ = ["Cell", "Lesson", "Question"]


class Lesson:
    """A notebook without its outputs. Publish only what `for_students` returns."""

    def __init__(self, path: Path) -> None:
        self.path, self.stem, self.folder = path, path.stem, path.parent
        self.is_project = path.name.startswith("project_")
        self._notebook = _read(path)
        self.cells = [Cell(node, n, path.name) for n, node in enumerate(self._notebook.cells, 1)]
        self.code = statements_of(self.cells)
        self.definitions = definitions_in(self.code, self.folder)
        self.questions = questions_in(self.code, self.definitions)
        private, self.withheld = privacy.private_code(
            self.code, self.definitions, self.questions, self.folder
        )
        optional_level = 0
        for cell in self.cells:
            if cell.heading and (not optional_level or cell.heading[0] <= optional_level):
                optional_level = cell.heading[0] * cell.has("optional")
            cell.is_optional = bool(optional_level)
            cell.is_private = cell in private or cell.has("private")

    @property
    def title(self) -> str:
        """The first top-level heading that students get, as Markdown, or else the file's name."""
        prose = "\n".join(cell.source for cell in self.for_students().cells if cell.is_markdown)
        found = re.search(r"^# +(.+)", re.sub(r"(?s)```.*?```", "", prose), re.M)
        return found[1].strip() if found else self.stem

    @property
    def notebook(self) -> NotebookNode:
        return NotebookNode(self._notebook | {"cells": [cell.node for cell in self.cells]})

    def for_students(self, as_homework: bool = False) -> "Lesson":
        """Return a copy with nothing private, and with the outputs that the other cells now have.

        A cell keeps its number, and `questions` and `code` still refer to the author's cells.
        """
        public = copy(self)
        public.cells = list(self._public_cells(as_homework))
        return public

    def withholding(self) -> str:
        """Return a line that tells the author which cells students do not get whole, if any."""
        public = {cell.number: cell.source for cell in self._public_cells()}
        cut = [str(cell.number) for cell in self.cells if public.get(cell.number) != cell.source]
        return (
            f"{self.path.name}: kept from students, whole or in part: cell {', '.join(cut)}"
            * bool(cut)
        )

    def _public_cells(self, is_graded: bool = False) -> Iterator[Cell]:
        is_graded |= any(question.is_private for question in self.questions)
        is_graded |= any(cell.is_written for cell in self.cells)
        for cell in self.cells:
            source = self._public_code(cell) if cell.is_code else _public_text(cell, is_graded)
            if not source.strip() and (cell.source.strip() or cell.is_private):
                continue
            node, extras = deepcopy(cell.node), list(cell.extra_outputs)
            node.source = source
            if cell.is_private:
                node.outputs, node.execution_count, extras = [], None, []
                node.metadata.pop("lecturekit", None)
            for name in list(node.get("attachments", {})):
                if f"attachment:{name}" not in unquote(source):
                    del node.attachments[name]
            yield replace(cell, node=node, extra_outputs=extras)

    def _public_code(self, cell: Cell) -> str:
        code = [statement for statement in self.code if statement.cell is cell]
        stubs = [q.stub for q in self.questions if q.cell is cell and cell.is_private]
        if privacy.has_answer(cell) and not (stubs or cell.has("private")):
            return privacy.without_answer(cell)
        if not cell.is_private and not self.withheld.intersection(code):
            return cell.source
        kept = [
            s.text for s in code if s not in self.withheld and not any(s.text in t for t in stubs)
        ]
        return "\n\n".join(filter(None, ["\n".join(kept), *stubs]))


def _public_text(cell: Cell, is_graded: bool) -> str:
    if cell.is_private:
        return ""
    text = privacy.without_comments(privacy.without_answer(cell))
    return privacy.without_folds(cell, text) if is_graded else text


def _read(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise CourseError(f"{path} is not a valid notebook. Repair it, or move it away.") from None
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook
