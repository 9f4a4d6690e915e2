"""A lesson as students get it."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import PurePath

from lecturekit.course._lesson.allowed import NOTEBOOK_METADATA
from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement
from lecturekit.course._lesson.files import Notebook
from lecturekit.course._lesson.markdown import title_in
from lecturekit.course._lesson.questions import Question


@dataclass(eq=False)
class Edition:
    """All of this may be published: nothing here leads back to the author's cells or folder.

    `questions` are the bundled and the practice exercises. Of a graded one, only a stub is left.
    `pictures` has the files that the Markdown shows, under their paths as it writes them.
    """

    name: str
    is_project: bool
    cells: list[Cell]
    code: list[Statement]
    questions: list[Question]
    pictures: dict[str, bytes]

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def title(self) -> str:
        """The first top-level heading, as Markdown, or else the file's name."""
        titles = (title_in(cell.source) for cell in self.cells if cell.is_markdown)
        return next(filter(None, titles), self.stem)

    @property
    def notebook(self) -> Notebook:
        """A new notebook to publish. It is no assignment, so nbgrader's metadata is left out."""
        nodes = [deepcopy(cell.node) for cell in self.cells]
        for node in nodes:
            node["metadata"].pop("nbgrader", None)
        metadata = deepcopy(NOTEBOOK_METADATA)
        return {"cells": nodes, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
