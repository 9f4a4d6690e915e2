"""What goes into a lesson's run, and what the cache keeps of it."""

from pathlib import Path
from typing import NamedTuple

from lecturekit.course._cache import digest, key_of
from lecturekit.course._lesson import Cell, Edition
from lecturekit.course._record.orders import Orders
from lecturekit.course._record.record import Record, Result


class Run(NamedTuple):
    """There is a result for each cell that ran. None is named, so prose may come between them."""

    results: list[Result]
    pictures: dict[str, bytes]
    modules: dict[str, str]  # the digest of each file that was imported from outside the key

    @property
    def is_current(self) -> bool:
        return all(digest_of_file(path) == before for path, before in self.modules.items())


class Job(NamedTuple):
    """All that a kernel is given: the cells, and the files of the folder in which they run."""

    lesson: Edition
    orders: dict[Cell, Orders]
    files: dict[str, bytes]
    python_path: list[str]

    @property
    def key(self) -> str:
        return key_of("run", list(self.orders.values()), self.files, self.python_path)

    def record_of(self, run: Run) -> Record:
        return Record(self.lesson, dict(zip(self.orders, run.results, strict=True)), run.pictures)


def digest_of_file(path: str) -> str:
    try:
        return digest(Path(path).read_bytes())
    except OSError:
        return ""
