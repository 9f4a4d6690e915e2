"""The time to mark a class: python -m benchmarks.homework [SIZE]. It needs bubblewrap."""

import csv
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.table import print_table
from lecturekit.course.command import main
from lecturekit.exercises import naive_bayes
from tests.course.homework_class import answered, solution_of
from tests.lessons.running import exercises_checked_in, path_of

_NAME = "09_naive_bayes"
_ASKED = exercises_checked_in(path_of("09")) - {"mended"}  # That one is tagged `no-homework`.
_RIGHT = {name: solution_of(getattr(naive_bayes, name)) for name in _ASKED}
_FULL = len(_RIGHT)
# Of every ten students: their answers, and the mark that these should get.
_TEN = [
    *[(_RIGHT, _FULL)] * 6,
    (_RIGHT | {"posterior": "def posterior(p, q):\n    return p * q"}, _FULL - 1),
    (_RIGHT | {"posterior": "def posterior(p, q):\n    while True: pass"}, _FULL - 1),
    (_RIGHT | {"posterior": "def posterior(p, q)\n    return p"}, _FULL - 1),
    ({}, 0),
]


def _seconds(course: Path, download: Path) -> float:
    start = time.monotonic()
    main(["mark", str(course), _NAME, str(download)])
    return time.monotonic() - start


def report(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course, download = Path(folder, "course"), Path(folder, "download")
        main(["homework", str(course), "--only", _NAME])
        download.mkdir()
        for number in range(size):
            (download / f"{number}.ipynb").write_bytes(
                answered(course, _TEN[number % 10][0], _NAME)
            )
        times = {run: _seconds(course, download) for run in ("The first", "Again, with no change")}
        table = (course / "marked" / _NAME / "grades.csv").read_text("utf-8-sig")
    marks = csv.DictReader(table.splitlines())
    right = sum(float(row["score"]) == _TEN[int(row["student_id"]) % 10][1] for row in marks)
    rows = [[run, f"{seconds:.0f}", f"{seconds / size:.2f}"] for run, seconds in times.items()]
    print_table(f"{size} submissions of {_NAME}", ["Run", "Seconds", "For each"], rows)
    print(f"\n{right} of {size} marks are as expected.")


if __name__ == "__main__":
    report(int(sys.argv[1]) if sys.argv[1:] else 60)
