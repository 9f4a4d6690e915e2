"""Run one notebook, and settle each test's result from the checker's own verdict."""

import os
import threading
from subprocess import DEVNULL
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_locked

from lecturekit.course._marking.notebooks import NoMark, label

# Several notebooks run at once, but nbgrader and its gradebook serve one thread at a time.
TURN = threading.Lock()
# `Execute.timeout` counts a cell's CPU time. By the clock, it may take this many times as long.
_PATIENCE = 5
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Run(Execute):
    """nbgrader's step that executes. Afterward, `doubt` says if a failed test may be unfair."""

    extra_arguments: list[str]
    doubt = ""
    _stalls = 0

    @property
    def _seconds(self) -> int:
        return max(self.timeout or 0, 0)

    def preprocess(self, nb: NotebookNode, resources: Any, km: Any = None) -> tuple[Any, Any]:
        self.startup_timeout = self.iopub_timeout = 300  # for a busy machine
        self.shutdown_kernel = "immediate"
        self.extra_arguments = [*self.extra_arguments, "--ext=lecturekit.course._limits"]
        self.timeout_func = lambda _cell: _PATIENCE * self._seconds
        TURN.release()
        try:
            super().preprocess(nb, resources, km)
        finally:
            TURN.acquire()
            os.environ["NBGRADER_EXECUTION"] = "autograde"  # Each thread's nbgrader deletes it.
        for cell in nb.cells:
            self._settle(cell)
        return nb, resources

    def start_new_kernel(self, **options: Any) -> None:
        quiet = {"stdout": DEVNULL, "stderr": DEVNULL}  # or it would share the lecturer's terminal
        super().start_new_kernel(**options | quiet | {"env": {**os.environ, **self.variables()}})

    def variables(self) -> dict[str, str]:
        limit = {"LECTUREKIT_CELL_SECONDS": str(self._seconds)}
        return {"NBGRADER_EXECUTION": "autograde", **limit, **_ONE_THREAD}

    def on_cell_executed(self, **event: Any) -> None:
        super().on_cell_executed(**event)
        if event["execute_reply"]["content"].get("ename") == "CellTimeoutError":
            self.doubt = "A cell waited too long, or the machine was too busy."
            self._stalls += 1
            if self._stalls > 1:
                raise NoMark("Two cells waited too long, or could not be stopped.")

    def _settle(self, cell: NotebookNode) -> None:
        outputs = cell.get("outputs", [])
        errors = [output for output in outputs if output.output_type == "error"]
        for error in errors:
            if error.ename == "ModuleNotFoundError" or label(cell) == "setup":
                self.doubt = f"A cell failed here with {error.ename}: {error.evalue[:100]}."
        if not (is_grade(cell) and is_locked(cell) and "homework.mark(" in cell.source):
            return
        notes = [output for output in outputs if "lecturekit" in output.get("metadata", {})]
        cell.outputs = [output for output in outputs if output not in notes]
        for output in cell.outputs:
            if output.output_type == "stream":  # To nbgrader, any line on stderr is a failure.
                output.name = "stdout"
        if not notes:
            cause = f" ({errors[0].ename}: {errors[0].evalue[:200]})" if errors else ""
            self.doubt = self.doubt or f"A test did not run{cause}."
            cell.outputs += [] if errors else [new_output("error", ename="NoVerdict")]
            return
        cell.metadata["lecturekit"] = notes[-1].metadata.lecturekit
