"""An author's notebook, and the making of the students' edition from it."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lecturekit.course._lesson import privacy
from lecturekit.course._lesson.allowed import node_for
from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement, statements_of
from lecturekit.course._lesson.edition import Edition
from lecturekit.course._lesson.files import read_cells
from lecturekit.course._lesson.markdown import without_comments, without_folds
from lecturekit.course._lesson.pictures import pictures_in
from lecturekit.course._lesson.questions import Question, definitions_in, questions_in
from lecturekit.course._lesson.regions import has_answer, without_answer
from lecturekit.course._lesson.waiting import plan_run

_NOT_TO_HAND_IN = "# Homework: answer this in your assignment. This notebook cannot be handed in."


class Lesson:
    """A notebook with its solutions. Publish only its `edition`.

    `definitions` make or import the author's own exercises, and `withheld` is the private code.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stem = path.stem
        self.folder = path.parent
        self.is_project = path.name.startswith("project_")
        self.cells = read_cells(path)
        _mark_optional(self.cells)
        self.code = statements_of(self.cells)
        self.definitions = definitions_in(self.code, self.folder)
        self.questions = questions_in(self.code, self.definitions)
        graded = privacy.graded_definitions(self.definitions, self.questions)
        solutions = privacy.solution_cells(graded, self.questions)
        for cell in self.cells:
            holds_solution = cell in solutions or (cell.is_code and has_answer(cell))
            cell.is_private = holds_solution or cell.has("private")
        self.withheld = privacy.withheld_code(self.code, graded, self.folder)
        self._blanked = privacy.blanked_cells(self.cells, solutions, self.questions)

    @cached_property
    def title(self) -> str:
        return self.edition().title

    @property
    def homework(self) -> list[Question]:
        """The questions that an assignment sets."""
        return [question for question in self.questions if question.is_homework]

    def edition(self, as_homework: bool = False) -> Edition:
        """Return what students get. Nothing is run, and a missing declaration stops it."""
        answers = self._answers()
        secrets = {s for s in self.withheld - answers if s.cell not in self._blanked}
        privacy.check_declarations(self.code, secrets, self.questions)
        cells = self._public_cells(as_homework)
        code = statements_of(cells)
        plan_run(cells, code, self.code, answers)
        questions = questions_in(code, definitions_in(code, self.folder))
        texts = [text for c in cells if c.is_markdown for text in (c.source, c.slide_text)]
        pictures = pictures_in(texts, self.folder)
        return Edition(self.path.name, self.is_project, cells, code, questions, pictures)

    def withholding(self) -> str:
        """Return a line that tells the author which cells students do not get whole, if any."""
        public = {cell.number: cell.source for cell in self._public_cells(as_homework=False)}
        cut = [str(cell.number) for cell in self.cells if public.get(cell.number) != cell.source]
        if not cut:
            return ""
        return f"{self.path.name}: kept from students, whole or in part: cell {', '.join(cut)}"

    def _answers(self) -> set[Statement]:
        """Return the statements in whose place students get a stub."""
        return {q.written_in for q in self.questions if q.written_in and q.cell.is_private}

    def _public_cells(self, as_homework: bool) -> list[Cell]:
        is_marked = (
            as_homework
            or any(question.is_private for question in self.questions)
            or any(cell.is_written or cell.nbgrader.get("grade") for cell in self.cells)
            or any(map(has_answer, self.cells))
        )
        cells = []
        for cell in self.cells:
            asked = [q for q in self.questions if q.cell is cell and cell.is_private]
            is_graded = any(question.is_private for question in asked)
            source = self._public_code(cell) if cell.is_code else _public_text(cell, is_marked)
            if is_graded and not as_homework:
                source = f"{_NOT_TO_HAND_IN}\n{source}"
            was_blank = not (cell.source.strip() or cell.is_private)
            if source.strip() or was_blank:
                node = node_for(cell, source, _public_slide_text(cell, is_marked))
                public = Cell(node, cell.number, cell.notebook, cell.is_optional)
                public.is_graded = is_graded
                public.awaits_answer = bool(asked) or cell in self._blanked
                cells.append(public)
        return cells

    def _public_code(self, cell: Cell) -> str:
        if cell in self._blanked:
            return without_answer(cell)
        code = [statement for statement in self.code if statement.cell is cell]
        if not cell.is_private and self.withheld.isdisjoint(code):
            return cell.source
        stubs = [q.stub for q in self.questions if q.cell is cell and cell.is_private]
        kept = [statement.text for statement in code if statement not in self.withheld]
        beside = [text for text in kept if not any(text in stub for stub in stubs)]
        return "\n\n".join(filter(None, ["\n".join(beside), *stubs]))


def _public_text(cell: Cell, is_marked: bool) -> str:
    if cell.is_private:
        return ""
    text = without_answer(cell)
    if is_marked and not cell.has("predict", "try", "practice"):  # A fold may hold a solution.
        return without_folds(text)
    return without_comments(text)


def _public_slide_text(cell: Cell, is_marked: bool) -> str:
    if not cell.slide_text:
        return ""
    return _public_text(replace(cell, node=cell.node | {"source": cell.slide_text}), is_marked)


def _mark_optional(cells: list[Cell]) -> None:
    """Mark the cells from an optional heading down to the next heading of its rank."""
    optional_level = 0
    for cell in cells:
        if cell.heading:
            level, _ = cell.heading
            if not optional_level or level <= optional_level:
                optional_level = level if cell.has("optional") else 0
        cell.is_optional = bool(optional_level)
