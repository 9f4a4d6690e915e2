"""Run one student's notebook in a process of its own, and judge its answers in ours."""

import math
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from lecturekit.course._marking.hidden_tests import Key, declared_in, is_test
from lecturekit.course._marking.notebooks import NoMark, label
from lecturekit.course._marking.sandbox import Sandbox
from lecturekit.exercises.judging.remote import Connection, Failed, Lost, connected
from lecturekit.exercises.judging.verdicts import Judge, Test, Verdict, steps_in

_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")


@dataclass
class Runner:
    """`seconds` is a cell's CPU time. The folders in which notebooks run are made in `scratch`."""

    key: Key
    answers: Path
    sandbox: Sandbox | None
    seconds: float
    scratch: Path

    def run(self, notebook: NotebookNode, files: dict[str, Path]) -> str:
        """Fill in the outputs and the verdicts. Return why a failed test may be unfair, or "".

        The notebook works on copies of the files, so nothing that it writes is kept.
        """
        declared = {str(label(cell)): declared_in(cell) for cell in notebook.cells}
        tests = {
            name: Test(self.key.exercises[test.exercise], test.answer)
            for name, test in declared.items()
            if test and test.exercise in self.key.exercises
        }
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as place:
            folder = Path(place)
            copy_files(files, folder)
            confinement = self.sandbox.command(folder) if self.sandbox else []
            with connected(confinement, folder, self.answers, steps_in(tests.values())) as kernel:
                try:
                    doubts = list(self._run_and_judge(notebook, kernel, tests))
                except Lost as reason:
                    raise NoMark(str(reason)) from None
                except Failed as error:
                    raise NoMark(f"A cell could not be run ({error}).") from None
        return doubts[0] if doubts else ""

    def _run_and_judge(
        self, notebook: NotebookNode, kernel: Connection, tests: dict[str, Test]
    ) -> Iterator[str]:
        """Yield each doubt."""
        judge = Judge(kernel, tests)
        verdicts = {}
        waits = 0
        cells = [cell for cell in notebook.cells if _is_run(cell)]
        for number, cell in enumerate(cells, start=1):
            cell.execution_count = number
            name = str(label(cell))
            test = declared_in(cell)
            if name in tests:
                judge.keep(name)
            elif test:
                verdicts[name] = Verdict.left_open(self.key.obstacles[test.exercise])
            source = test.rest if test else cell.source
            if source.strip() and self._waited_to_run(cell, source, kernel):
                waits += 1
                if waits > 1:
                    raise NoMark("Two cells waited too long.")
                yield "A cell waited too long, or the machine was too busy."
            yield from _doubts_about(cell)
        verdicts |= judge.verdicts()
        for cell in cells:
            if label(cell) in verdicts:
                _enter(verdicts[str(label(cell))], cell)
        yield from (verdict.doubt for verdict in verdicts.values() if verdict.doubt)

    def _waited_to_run(self, cell: NotebookNode, source: str, kernel: Connection) -> bool:
        """Run the code, set the cell's outputs, and tell whether it was stopped for waiting."""
        match kernel.run_cell(source, self.seconds or math.inf):
            case [list(outputs), str(cause), bool(waited)]:
                cell.outputs = [_output(one, cell.execution_count) for one in outputs[:1000]]
                if is_test(cell):
                    cell.outputs = list(_without_hidden_parts(cell.outputs))
                if cause:
                    note = {"text/plain": f"This cell was stopped, since it {cause}."}
                    cell.outputs.append(new_output("display_data", note))
                return waited
        raise NoMark("The outputs of a cell could not be read.")


def copy_files(files: dict[str, Path], folder: Path) -> None:
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


def _is_run(cell: NotebookNode) -> bool:
    is_skipped = "skip-execution" in cell.metadata.get("tags", []) and not is_test(cell)
    return cell.cell_type == "code" and not is_skipped


def _without_hidden_parts(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    """Keep what nbgrader scores a lecturer's own test by, but not its lines or what it printed."""
    for output in outputs:
        if output.output_type == "error":
            output.traceback = [output.evalue]
        if output.output_type in ("error", "execute_result"):
            yield output


def _output(output: Any, count: int) -> NotebookNode:
    match output:
        case ("stdout" | "stderr" as name, str(text)):
            return new_output("stream", name=name, text=text)
        case ("error", str(name), str(text)):
            lines = text.splitlines() or [name]
            return new_output("error", ename=name, evalue=lines[-1], traceback=lines)
        case ("display", dict(data)):
            return new_output("display_data", _harmless(data))
        case ("result", dict(data)):
            return new_output("execute_result", _harmless(data), execution_count=count)
    raise NoMark("The outputs of a cell could not be read.")


def _harmless(data: dict[Any, Any]) -> dict[str, str]:
    """Keep text and a picture. A script would run in the browser of whoever marks by hand."""
    kept = {"text/plain": str(data.get("text/plain", ""))}
    picture = data.get("image/png")
    if isinstance(picture, str) and _BASE64.fullmatch(picture):
        kept["image/png"] = picture
    return kept


def _doubts_about(cell: NotebookNode) -> Iterator[str]:
    for output in cell.outputs:
        is_error = output.output_type == "error"
        if is_error and (output.ename == "ModuleNotFoundError" or label(cell) == "setup"):
            yield f"A cell failed here with {output.evalue[:120]}."


def _enter(verdict: Verdict, cell: NotebookNode) -> None:
    """nbgrader gives a test cell its points unless it shows an error."""
    errors = [output for output in cell.outputs if output.output_type == "error"]
    shown = new_output("display_data", {"text/html": verdict.html, "text/plain": verdict.message})
    cell.outputs = [shown, *errors]
    if not verdict.is_right:
        cell.outputs.append(
            new_output("error", ename="NoPoints", evalue="", traceback=["No points."])
        )
    slip = "" if errors else verdict.slip
    cell.metadata["lecturekit"] = {
        "outcome": verdict.outcome,
        "message": verdict.message,
        "slip": slip,
    }
