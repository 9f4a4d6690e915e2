"""Run lessons, each in a fresh kernel and a folder of its own, on every core."""

import json
import os
import pickle
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from contextlib import closing
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote

import joblib
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from tqdm import tqdm

from lecturekit.course._lesson import Cell, holds_exercises
from lecturekit.course._material import CourseError
from lecturekit.course._publishing import write_files
from lecturekit.course._record.jobs import Job, Run, digest_of_file
from lecturekit.course._record.orders import MAILBOX, ORDERS, REPORT, Orders, Report
from lecturekit.course._record.outputs import Failure, Output, Prose
from lecturekit.course._record.reading import Reader
from lecturekit.course._record.record import Result

_SECONDS_PER_CELL = 1200
_KERNEL_OPTIONS = [
    "--ext=lecturekit.course._record.hook",
    "--InteractiveShellApp.reraise_ipython_extension_failures=True",
    "--HistoryManager.hist_file=:memory:",
    "--log-level=ERROR",
]
_UNLISTED = (
    "A lesson runs with only the files that students get. "
    "List any that it needs under `files` in course.toml."
)


def run_all(jobs: Sequence[Job], authors_folder: Path, finish: Callable[[Job, Run], None]) -> None:
    """Pass each run to `finish` as it ends. The first failure, or Ctrl+C, stops the others too."""
    # With no folders to search, "python3" is this very interpreter, whatever else is installed.
    kinds = KernelSpecManager(kernel_dirs=[])
    kernels = [AsyncKernelManager(kernel_spec_manager=kinds) for _ in jobs]
    pool = ThreadPoolExecutor(joblib.cpu_count())  # which knows a container's limits
    started = {pool.submit(_run, job, kernel): job for job, kernel in zip(jobs, kernels)}
    try:
        for ended in tqdm(as_completed(started), "Running lessons", len(jobs), unit="lesson"):
            job, run = started[ended], ended.result()
            _check_reach(job, run, authors_folder)
            finish(job, run)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while wait([one for one in started if one.running()], timeout=0.2).not_done:
            for kernel in kernels:
                if process := getattr(kernel.provisioner, "process", None):
                    process.kill()


def _run(job: Job, kernel: AsyncKernelManager) -> Run:
    # Windows' usual loop cannot watch zmq's sockets.
    loop = ensure_event_loop(prefer_selector_loop=True)
    nodes = [new_code_cell(orders.code) for orders in job.orders.values()]
    client = NotebookClient(
        new_notebook(cells=nodes), kernel, timeout=_SECONDS_PER_CELL, allow_errors=True
    )
    client.extra_arguments = _KERNEL_OPTIONS
    with closing(loop), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        mailbox = Path(temporary)
        folder = mailbox / "notebooks"
        folder.mkdir()
        write_files(folder, job.files)
        reader = Reader(widgets=client.widget_state)
        reports = []
        with client.setup_kernel(cwd=folder, env=_environment(job, mailbox), cleanup_kc=True):
            for index, (cell, orders) in enumerate(job.orders.items()):
                reports.append(_run_cell(client, index, cell, orders, mailbox))
                reader.players |= reports[-1].players
                _check(cell, orders, reader.read(nodes[index].outputs))
        # Read anew, since a cell can update the outputs and the widgets of those before it.
        results = [Result(reader.read(n.outputs), r.help) for n, r in zip(nodes, reports)]
        for (cell, orders), result in zip(job.orders.items(), results):
            _check(cell, orders, result.outputs)
        modules = {path: digest_of_file(path) for report in reports for path in report.modules}
        return Run(results, _pictures_named(results, folder), modules)


def _environment(job: Job, mailbox: Path) -> dict[str, str]:
    return {
        **os.environ,
        MAILBOX: str(mailbox),
        "PYTHONPATH": os.pathsep.join(job.python_path),
        "OPENBLAS_NUM_THREADS": "1",  # Each core has a lesson of its own.
        "OMP_NUM_THREADS": "1",
    }


def _run_cell(
    client: NotebookClient, index: int, cell: Cell, orders: Orders, mailbox: Path
) -> Report:
    (mailbox / ORDERS).write_text(json.dumps(orders), "utf-8")
    (mailbox / REPORT).unlink(missing_ok=True)
    node: NotebookNode = client.nb.cells[index]
    try:
        client.execute_cell(node, index)
    except CellTimeoutError:
        raise _failed(cell, f"It ran for {_SECONDS_PER_CELL} s.") from None
    except DeadKernelError:
        raise _failed(cell, "The kernel died.") from None
    if not (mailbox / REPORT).exists():  # The hook has failed, as on a declaration out of reach.
        errors = [f"{out.ename}: {out.evalue}" for out in node.outputs if "ename" in out]
        raise _failed(cell, errors[-1] if errors else "Its outputs could not be recorded.")
    report: Report = pickle.loads((mailbox / REPORT).read_bytes())
    return report


def _check(cell: Cell, orders: Orders, outputs: list[Output]) -> None:
    for output in outputs:
        if isinstance(output, Failure) and not orders.may_fail:
            if output.name in ("FileNotFoundError", "ModuleNotFoundError"):
                raise _failed(cell, f"{output.text}\n{_UNLISTED}")
            raise _failed(cell, output.text)


def _check_reach(job: Job, run: Run, authors_folder: Path) -> None:
    """Refuse a run that has found its own way to the author's exercises, as through `sys.path`."""
    for path in (Path(module).resolve() for module in run.modules):
        if path.is_relative_to(authors_folder) and path.suffix == ".py" and holds_exercises(path):
            raise CourseError(
                f"{job.lesson.name} imports {path}, which holds solutions, by a path that students "
                "lack. Import it by its plain name, from beside the notebooks."
            )


def _failed(cell: Cell, cause: str) -> CourseError:
    start = cell.source.strip().splitlines()[0]
    return CourseError(
        f"{cell.notebook} failed in cell {cell.number} (id {cell.id}), which begins "
        f"`{start}`.\n{cause}\nNothing was changed. Mend the cell, and run this again."
    )


def _pictures_named(results: list[Result], folder: Path) -> dict[str, bytes]:
    """Return the pictures that the outputs' Markdown may show. The lesson may have drawn them."""
    outputs = [output for result in results for output in result.outputs]
    text = unquote("".join(one.markdown for one in outputs if isinstance(one, Prose)))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.name in text and (guess_type(path)[0] or "").startswith(("image", "audio", "video"))
    }
