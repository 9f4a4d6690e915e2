"""Each lesson's record: from the cache if nothing that it was made from has changed, else anew."""

import os
from itertools import takewhile
from pathlib import Path, PurePath

from lecturekit.course._cache import digest, keep, make_room, recall
from lecturekit.course._course import Course
from lecturekit.course._handing_out import handout_of
from lecturekit.course._lesson import (
    Cell,
    Edition,
    Lesson,
    ends_in_player,
    file_of,
    links_in,
    practice_modules,
)
from lecturekit.course._material import find_lessons
from lecturekit.course._record.jobs import Job, Run
from lecturekit.course._record.orders import Orders
from lecturekit.course._record.record import Record


class Recorder:
    """All that a build may know of a course: its `handout`, and its lessons' records.

    If it `is_fresh`, each lesson is run whatever the cache holds.
    """

    def __init__(self, course: Course, is_fresh: bool = False) -> None:
        self.handout = handout_of(course)
        self.is_fresh = is_fresh
        self.stems = [path.stem for path in find_lessons(course.folder)]  # whatever --only says
        self._course = course

    def with_more(self, stems: list[str]) -> "Recorder":
        """Return a recorder for these lessons too, of those that --only has left out."""
        names = [lesson.name for lesson in self.handout.lessons]
        names += [f"{stem}.ipynb" for stem in stems]
        course = Course(self._course.folder, names)
        course.title = self._course.title  # It may be the name of the folder above.
        return Recorder(course, self.is_fresh)

    def stamp_of(self, stem: str) -> str:
        """Return a digest of all that students get of a lesson, and of the course's name on it."""
        course = self.handout
        lesson = self._authors_lesson(stem).edition()
        name = [course.title, course.author, course.language, course.logo]
        return digest(lesson.notebook, lesson.pictures, self._data_and_modules(stem), name)

    def records_of(
        self, lessons: list[Edition], quick: bool, or_full: bool = False
    ) -> list[Record]:
        """With `quick`, players store few settings. With `or_full`, a full run will do instead."""
        jobs = [self._job_for(lesson, quick) for lesson in lessons]
        runs: dict[Edition, Run] = {}
        for job in jobs:
            run = self._recalled(job)
            if or_full and not run:
                run = self._recalled(self._job_for(job.lesson, quick=False))
            if run:
                runs[job.lesson] = run
        if runs:
            names = ", ".join(lesson.stem for lesson in runs)
            print(f"Reused the earlier run of {names}. To run all anew, add --fresh.")
        runs |= {job.lesson: Run([], {}, {}) for job in jobs if not job.orders}  # with no code

        def finish(job: Job, run: Run) -> None:
            keep(job.key, run)  # at once, so that a failure elsewhere does not lose it
            runs[job.lesson] = run

        due = [job for job in jobs if job.lesson not in runs]
        try:
            if due:
                from lecturekit.course._record.running import run_all  # Jupyter is slow to import.

                run_all(due, self._course.folder, finish)
        finally:
            make_room()
        records = [job.record_of(runs[job.lesson]) for job in jobs]
        for record in records:
            record.check_links()
            for cell, failure in record.excused_failures():
                print(f"No output is shown for {cell}. Without the answers it gives {failure.text}")
        return records

    def _recalled(self, job: Job) -> Run | None:
        run: Run | None = None if self.is_fresh else recall(job.key)
        return run if run and run.is_current else None

    def _job_for(self, lesson: Edition, quick: bool) -> Job:
        cells = [c for c in lesson.cells if c.code_to_run.strip() and not c.has("skip-execution")]
        orders = {cell: _orders_for(cell, lesson, quick) for cell in cells}
        return Job(lesson, orders, self._files_for(lesson), self._python_path())

    def _authors_lesson(self, stem: str) -> Lesson:
        for lesson in self._course.lessons:
            if lesson.stem == stem:
                return lesson
        return Lesson(self._course.folder / f"{stem}.ipynb")

    def _data_and_modules(self, stem: str) -> dict[str, bytes]:
        """Return the files that course.toml lists, and the modules of a lesson's own practice."""
        files = {name: self.handout.files[name] for name in self.handout.listed}
        for path in sorted(practice_modules([self._authors_lesson(stem)])):
            files[path.relative_to(self._course.folder).as_posix()] = path.read_bytes()
        return files

    def _files_for(self, lesson: Edition) -> dict[str, bytes]:
        """Return those of the students' files that a lesson runs beside.

        The prose's pictures and the other notebooks are among them only if code names them.
        Otherwise an edit to any lesson would run all of them again.
        """
        offered = self.handout.files
        files = {name: offered[name] for name in self._data_and_modules(lesson.stem)}
        unread = [cell.code_to_run for cell in lesson.cells]
        unread += [file.decode(errors="replace") for n, file in files.items() if n.endswith(".py")]
        while unread:
            code = unread.pop()
            files |= {name: offered[name] for name in offered if PurePath(name).name in code}
            for stem in self.stems:
                if f"{stem}.ipynb" in code and f"{stem}.ipynb" not in files:
                    other = self._authors_lesson(stem).edition()
                    files[other.name] = file_of(other.notebook)
                    unread += [cell.source for cell in other.cells if cell.is_code]
        return dict(sorted(files.items()))

    def _python_path(self) -> list[str]:
        """Return the folders of PYTHONPATH, but for the author's own, which has the solutions."""
        entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        folders = [Path(entry).resolve() for entry in entries]
        return [str(one) for one in folders if not one.is_relative_to(self._course.folder)]


def _orders_for(cell: Cell, lesson: Edition, quick: bool) -> Orders:
    changes = cell.slideshow.get("controls", [])
    cover = None
    if cell.has("cover"):
        cover = next(iter(cell.frames("cover")), -1)
    return Orders(
        code=cell.code_to_run,
        may_fail=cell.has("raises-exception") or cell.may_lack_answer,
        exercises=[q.exercise for q in lesson.questions if q.place.cell is cell],
        declared=cell.declared,
        changes=changes if isinstance(changes, list) else [changes],
        links=_links_below(cell, lesson),
        is_quick=quick,
        settings_folder=f"settings/{lesson.stem}",
        stills=cell.frames("still"),
        cover=cover,
    )


def _links_below(cell: Cell, lesson: Edition) -> list[str]:
    """Return the addresses down to the next sure player. Only a run tells if they are a cell's."""
    below = lesson.cells[lesson.cells.index(cell) + 1 :]
    nearby = takewhile(lambda other: not ends_in_player(other, lesson.code), below)
    return sorted({link.address for other in nearby for link in links_in(other)})
