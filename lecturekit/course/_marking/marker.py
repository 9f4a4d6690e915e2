"""Mark what is due in one assignment, and keep the gradebook and the feedback pages in step."""

from contextlib import AbstractContextManager
from functools import partial

from tqdm import tqdm

from lecturekit.course._marking.assignment import Assignment
from lecturekit.course._marking.converters import MarkClass, WriteFeedback, alone_in
from lecturekit.course._marking.kernel import Run
from lecturekit.course._marking.part_marks import give_part_marks, shares_for
from lecturekit.course._marking.sandbox import ConfinedRun, check_sandbox


class Marker:
    """Making one refuses all that cannot work, before any file is touched."""

    def __init__(self, assignment: Assignment, trust: bool) -> None:
        self._assignment = assignment
        self._converter = MarkClass(assignment.course, config=assignment.course.config)
        self._converter.due(assignment, [])
        self._shares = shares_for(assignment)
        self._run = Run if trust else partial(ConfinedRun, assignment)
        if not trust:
            check_sandbox(assignment)

    def alone(self) -> AbstractContextManager[None]:
        """Work in the course's folder, and keep a second run out of it."""
        return alone_in(self._assignment.course)

    def mark(self, students: list[str]) -> int:
        """Bring their marks and feedback pages up to date, and return how many had to be run."""
        assignment, course = self._assignment, self._assignment.course
        due = self._converter.due(assignment, students)
        done = self._converter.mark_each(assignment, due, self._run)
        list(tqdm(done, "Marking", len(due), unit="notebook", disable=not due))
        give_part_marks(assignment, students, self._shares)
        WriteFeedback(course, config=course.config).start()
        return len(due)
