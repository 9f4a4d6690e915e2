"""Write a marked notebook's points into the gradebook, and leave what a person gave as it is."""

import json
from dataclasses import replace

from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook, MissingEntry
from nbgrader.utils import compute_checksum, determine_grade, is_grade, is_solution, remove, rmtree

from lecturekit._files import replacing
from lecturekit.course._marking.assignment import (
    Assignment,
    Record,
    Work,
    grades_of,
    is_outdated,
)
from lecturekit.course._marking.notebooks import label
from lecturekit.course._marking.running import copy_files


def record_failure(assignment: Assignment, student: str, reason: str) -> None:
    assignment.save(student, replace(assignment.record(student) or Record(), failure=reason))


def record_marks(
    assignment: Assignment,
    book: Gradebook,
    student: str,
    work: Work,
    marked: dict[str, NotebookNode],
    doubt: str,
) -> None:
    """An interruption at any line leaves a record that asks for the work to be marked again."""
    before = assignment.record(student) or Record()
    outdated = _outdated(assignment, book, student, work, before)
    unfinished = replace(before, outdated=outdated, failure="Marking was interrupted. Mark again.")
    assignment.save(student, unfinished)

    book.update_or_create_student(student)
    submission = book.update_or_create_submission(assignment.name, student)
    cells = {f"{name}/{label(cell)}": cell for name in marked for cell in marked[name].cells}
    for name, grade in grades_of(submission).items():
        grade.auto_score = _score(cells.get(name), is_handed_in=grade.notebook.name in marked)
        grade.needs_manual_grade = _needs_a_person(grade, name in outdated, doubt)
    for notebook in submission.notebooks:
        for comment in notebook.comments:
            cell = cells.get(f"{notebook.name}/{comment.name}")
            comment.auto_comment = "No response." if cell and _is_untouched(cell) else None
    book.db.commit()

    _write(assignment, student, work, marked)
    output = assignment.output_hash(student)
    record = Record(work.hash, assignment.key, doubt=doubt, outdated=outdated, output=output)
    assignment.save(student, record)


def _score(cell: NotebookNode | None, is_handed_in: bool) -> float | None:
    """Return the points that need no person."""
    if not is_handed_in:
        return 0
    if cell is None or not is_grade(cell):  # one of nbgrader's tasks
        return None
    try:
        score: float | None = determine_grade(cell)[0]
    except (KeyError, ValueError):  # A lecturer's own test ended in a value that is no score.
        return None
    return score


def _needs_a_person(grade: Grade, is_for_earlier_answer: bool, doubt: str) -> bool:
    if grade.manual_score is not None:
        return is_for_earlier_answer
    return grade.auto_score is None or (grade.auto_score == 0 and doubt != "")


def _is_untouched(cell: NotebookNode) -> bool:
    return is_solution(cell) and cell.metadata.nbgrader.checksum == compute_checksum(cell)


def _outdated(
    assignment: Assignment, book: Gradebook, student: str, work: Work, record: Record
) -> dict[str, float]:
    """Return the points that were given by hand to answers that have changed since."""
    try:
        grades = grades_of(book.find_submission(assignment.name, student))
    except MissingEntry:
        return {}
    was_marked = record.work or assignment.marked_folder(student).exists()
    is_new = was_marked and record.work != work.hash
    changed = assignment.changed_answers(student, work) if is_new else set()
    return {
        name: grade.manual_score
        for name, grade in grades.items()
        if grade.manual_score is not None and (name in changed or is_outdated(name, grade, record))
    }


def _write(
    assignment: Assignment, student: str, work: Work, marked: dict[str, NotebookNode]
) -> None:
    """Put the notebooks, and the student's other files, where Formgrader shows them."""
    folder = assignment.marked_folder(student)
    folder.mkdir(parents=True, exist_ok=True)
    notebooks = {f"{name}.ipynb": notebook for name, notebook in marked.items()}
    for path in folder.iterdir():  # nbgrader's own functions also remove what it made read-only.
        if path.is_dir():
            rmtree(str(path))
        elif path.name not in notebooks:
            remove(str(path))
    for name, notebook in notebooks.items():
        with replacing(folder / name) as draft:
            draft.write_text(json.dumps(notebook, indent=1), "utf-8")
    copy_files({name: path for name, path in work.files.items() if name not in notebooks}, folder)
