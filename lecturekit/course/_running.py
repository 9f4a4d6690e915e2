"""Run lessons in fresh kernels, with a progress bar."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from contextlib import closing
from weakref import WeakSet

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from tqdm import tqdm

from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._material import CourseError

_SECONDS_PER_CELL = 1200
_AT_ONCE = 2
_kernels: WeakSet[AsyncKernelManager] = WeakSet()


def in_kernel(function: Callable[..., object], *arguments: object) -> str:
    """Return the code that calls a function on the last cell's result, and on some plain values."""
    module = f"__import__('importlib').import_module({function.__module__!r})"
    result = "Out.get(get_ipython().execution_count - 1)"
    return f"{module}.{function.__name__}({result}, *{arguments!r})"


def for_each(work: Callable[[Lesson], None], lessons: Sequence[Lesson]) -> None:
    """Do some work on every lesson. The first failure, or Ctrl+C, stops the others too."""
    pool = ThreadPoolExecutor(_AT_ONCE)
    jobs = [pool.submit(work, lesson) for lesson in lessons]
    try:
        for job in tqdm(as_completed(jobs), "Running lessons", len(jobs), unit="lesson"):
            job.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while wait([job for job in jobs if job.running()], timeout=0.2).not_done:
            for manager in list(_kernels):
                if process := getattr(manager.provisioner, "process", None):
                    process.kill()


def run(lesson: Lesson, afterward: Callable[[Cell], str], last: Cell | None = None) -> None:
    """Run a lesson in its folder, up to a `last` cell, and leave the outputs in its cells.

    `afterward(cell)` is more code to run after each code cell that is not private. What that
    displays becomes the cell's `extra_outputs`.
    """
    # Windows' usual loop cannot watch zmq's sockets.
    loop = ensure_event_loop(prefer_selector_loop=True)
    # With no folders to search, "python3" is this very interpreter, whatever else is installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    _kernels.add(manager)
    client = NotebookClient(
        lesson.notebook,
        manager,
        timeout=_SECONDS_PER_CELL,
        allow_errors=True,
        store_widget_state=False,
    )
    threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
    start = {"cwd": str(lesson.folder), "env": os.environ | threads, "cleanup_kc": True}
    client.extra_arguments = ["--log-level=ERROR", "--HistoryManager.hist_file=:memory:"]
    with closing(loop), client.setup_kernel(**start):
        for index, cell in enumerate(lesson.cells[: last.number if last else None]):
            if not (cell.is_code and cell.source.strip()):
                continue
            cell.node = nbformat.from_dict(cell.node | {"outputs": [], "execution_count": None})
            extra = nbformat.v4.new_code_cell("" if cell.is_private else afterward(cell))
            try:
                for part in (cell.node, extra):
                    client.execute_cell(part, index, store_history=part is cell.node)
                    errors = [out for out in part.outputs if out.output_type == "error"]
                    if errors and "raises-exception" not in part.metadata.get("tags", []):
                        raise _failed(cell, f"{errors[0].ename}: {errors[0].evalue}")
            except CellTimeoutError:
                raise _failed(cell, f"It ran for {_SECONDS_PER_CELL} s.") from None
            except DeadKernelError:
                raise _failed(cell, "The kernel died.") from None
            client.nb.cells[index], cell.extra_outputs = cell.node, extra.outputs


def _failed(cell: Cell, cause: str) -> CourseError:
    start = cell.source.strip().splitlines()[0]
    return CourseError(
        f"{cell.notebook} failed in cell {cell.number} (id {cell.node.get('id')}), which begins "
        f"`{start}`.\n{cause}\nNothing was changed. Mend the cell, and run this again."
    )
