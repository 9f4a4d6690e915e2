"""A share of the points for an answer that matches a named slip, as `part-marks.toml` gives it."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from lecturekit.course._marking.assignment import Assignment, grades_of, notebooks_in
from lecturekit.course._marking.hidden_tests import exercises_named, exercises_of
from lecturekit.course._marking.notebooks import label
from lecturekit.course._material import CourseError

FILE = "part-marks.toml"
Shares = dict[tuple[str, str], float]  # by the test's name and the slip's whole message


def shares_for(assignment: Assignment) -> Shares:
    path = Path(assignment.course.root, FILE)
    try:
        said = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise CourseError(f"{FILE} cannot be read: {error}. Mend it.") from None
    if said.pop("format", 1) != 1:
        raise CourseError(f"{FILE} is in a newer format. Upgrade lecturekit.")
    unknown = said.keys() - {folder.name for folder in assignment.source.parent.iterdir()}
    if unknown:
        raise CourseError(f"{FILE} names {min(unknown)!r}, which is no assignment of this course.")
    named = exercises_named(assignment.notebooks)
    tests = {name.removesuffix("-test"): exercise for name, exercise in named.items()}
    shares = {}
    for name, given in said.get(assignment.name, {}).items():
        if name not in tests or not isinstance(given, dict):
            known = ", ".join(f"[{assignment.name}.{test}]" for test in tests)
            raise CourseError(f"{FILE} names {name!r}. Its headings can be: {known}.")
        with exercises_of(assignment, {tests[name]}) as exercises:
            slips = list(exercises[tests[name]].slips)
        for words, share in given.items():
            found_in = [slip for slip in slips if words in slip]
            if len(found_in) != 1:
                raise CourseError(f"In {FILE}, {words!r} must be in just one of these: {slips}.")
            if type(share) not in (int, float) or not 0 <= share <= 1:
                raise CourseError(f"In {FILE}, give {words!r} a share from 0 to 1, such as 0.5.")
            shares[f"{name}-test", found_in[0]] = share
    return shares


def verdicts_of(
    assignment: Assignment, student: str
) -> Iterator[tuple[str, dict[str, str], NotebookNode]]:
    """Yield each test of a marked notebook: its grade's name, the verdict, and the cell above."""
    for name, notebook in notebooks_in(assignment.marked_folder(student)).items():
        for answer, cell in zip(notebook.cells, notebook.cells[1:]):
            verdict = cell.metadata.get("lecturekit", {})
            if label(cell) and "outcome" in verdict:
                yield f"{name}/{label(cell)}", verdict, answer


def give_part_marks(
    assignment: Assignment, book: Gradebook, students: list[str], shares: Shares
) -> None:
    """Nothing is run again, and a share that the file no longer gives is taken back."""
    for student in students:
        submission = assignment.standing(student, book).submission
        grades = grades_of(submission) if submission else {}
        for name, verdict, _ in verdicts_of(assignment, student):
            if verdict["slip"] and name in grades:
                grade = grades[name]
                grade.auto_score = shares.get((grade.name, verdict["slip"]), 0) * grade.max_score
    book.db.commit()
