"""The time to mark a class: python -m benchmarks.homework [SIZE]. It needs Linux or macOS."""

import csv
import resource
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.table import print_table
from lecturekit.course._command import main
from lecturekit.exercises import naive_bayes
from tests.homework_class import hand_in, nbgrader, solution_of
from tests.lessons.running import exercises_checked_in, path_of

_NAME = "09_naive_bayes"
_RIGHT = {
    name: solution_of(getattr(naive_bayes, name)) for name in exercises_checked_in(path_of("09"))
}
_FULL = len(_RIGHT)
# Of every ten students: their answers, and the mark that these should get.
_TEN = [
    *[(_RIGHT, _FULL)] * 6,
    (_RIGHT | {"posterior": "def posterior(p, q):\n    return p * q"}, _FULL - 1),
    (_RIGHT | {"posterior": "def posterior(p, q):\n    while True: pass"}, _FULL - 1),
    (_RIGHT | {"posterior": "def posterior(p, q)\n    return p"}, _FULL - 1),
    ({}, 0),
]


def _timed(course: Path, *command: str) -> list[str]:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])  # with the kernels' time

    before, start = cpu(), time.monotonic()
    nbgrader(course, *command).check_returncode()
    return [command[0], f"{cpu() - before:.0f}", f"{time.monotonic() - start:.0f}"]


def report(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder, "course")
        main(["homework", str(course), "--only", _NAME])
        rows = [_timed(course, "generate_assignment", _NAME)]
        for number in range(size):
            hand_in(course, _NAME, str(number), _TEN[number % 10][0])
        rows += [_timed(course, step, _NAME) for step in ("autograde", "generate_feedback")]
        rows += [_timed(course, "export")]
        marks = csv.DictReader((course / "grades.csv").read_text("utf-8-sig").splitlines())
        right = sum(float(row["score"]) == _TEN[int(row["student_id"]) % 10][1] for row in marks)
    print_table(f"{size} submissions of {_NAME}", ["nbgrader", "CPU s", "Elapsed s"], rows)
    print(f"\n{right} of {size} marks are as expected.")


if __name__ == "__main__":
    report(int(sys.argv[1]) if sys.argv[1:] else 60)
