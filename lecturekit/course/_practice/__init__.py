"""Exercises that are written and checked in the site's pages."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from jinja2 import Environment
from nbformat import NotebookNode
from nbformat.v4 import new_output

from lecturekit.course._markup import markdown_html
from lecturekit.course._practice._downloads import Unavailable
from lecturekit.course._practice._finding import Stub, checkable, stubs_in
from lecturekit.course._practice._runtime import write_editor, write_own_code, write_python
from lecturekit.course._practice._wording import reworded
from lecturekit.course._running import read_lesson
from lecturekit.course._scripts import WEB
from lecturekit.player._html import script, stylesheet


class Practice:
    """Finds the lessons' exercises, and writes what their pages need into a folder."""

    def __init__(self, lessons: Sequence[Path], folder: Path) -> None:
        folder.mkdir()
        write_own_code(folder / "lecturekit.zip")
        found = [stubs_in(read_lesson(path)) for path in lessons]
        kept = checkable(found, folder / "lecturekit.zip")
        self.stubs = {path.stem: stubs for path, stubs in zip(lessons, kept)}
        self.for_jupyter = {p.stem for p, a, b in zip(lessons, found, kept) if a and not b}
        self.missing: list[str] = []
        self.has_python = self.has_editor = False
        if any(kept):
            self.has_python = self._wrote(write_python, folder, "Exercises cannot be checked")
            self.has_editor = self._wrote(write_editor, folder, "Code is typed in plain text areas")
        if self.has_python:
            shutil.copyfile(WEB / "worker.js", folder / "worker.js")
            (folder / "player.js").write_text(_player_script(), "utf-8")
        else:
            (folder / "lecturekit.zip").unlink()

    def report(self) -> None:
        for line in self.missing:
            print(f"lecturekit: {line}", file=sys.stderr)

    def adapt(self, notebook: NotebookNode, path: Path, templates: Environment) -> None:
        """Turn an executed lesson's stubs into editors, and mark the checks that need Jupyter."""
        stubs = {stub.cell: stub for stub in self.stubs[path.stem]}
        note = templates.get_template("jupyter.html")
        for index, cell in enumerate(notebook.cells):
            if index in stubs:
                html = self._editor(stubs[index], cell, path, templates)
                cell.outputs = [new_output("display_data", {"text/html": html})]
                cell.metadata["transient"] = {"remove_source": True}  # nbconvert's own switch
            elif cell.cell_type == "markdown":
                cell.source = reworded(cell.source, has_editors=bool(stubs))
            elif cell.cell_type == "code" and (kind := _kind_for_jupyter(cell)):
                html = note.render(kind=kind, stem=path.stem, has_editors=bool(stubs))
                kept = [out for out in cell.outputs if not _is_about_progress(out)]
                cell.outputs = [new_output("display_data", {"text/html": html}), *kept]

    def _editor(self, stub: Stub, cell: NotebookNode, path: Path, templates: Environment) -> str:
        folds = "\n".join(out.get("data", {}).get("text/markdown", "") for out in cell.outputs)
        facts = {key: value for key, value in stub._asdict().items() if key != "code"}
        return templates.get_template("exercise.html").render(
            stub=stub,
            facts=json.dumps(facts),
            folds=markdown_html(folds, {}, path.parent, set()),
            practice=self,
        )

    def _wrote(self, write: Callable[[Path], None], folder: Path, loss: str) -> bool:
        try:
            write(folder)
        except Unavailable as error:
            self.missing.append(f"{loss} on this site. {error}, and build the site again.")
            return False
        return True


def _kind_for_jupyter(cell: NotebookNode) -> str:
    """Return what a cell is, if it is of use only with a kernel. `jupyter.html` words each kind."""
    if found := re.search(r"^[\w.]+\.check\((answer\))?", cell.source, re.M):
        return "task" if found[1] else "exercise"
    if re.fullmatch(r"[\w.]+\.hint\(\)", cell.source.strip()):
        return "hint"
    return "result" if any(map(_is_about_progress, cell.outputs)) else ""


def _is_about_progress(output: NotebookNode) -> bool:
    """Tell whether an output describes the untouched stubs, and so not the reader's own work."""
    return bool(re.search(r"This cell waits for|Of \d+ steps: |Run this again for", str(output)))


def _player_script() -> str:
    """Return a script that defines `mountPlayer`, for pages that may have no player yet."""
    style = json.dumps(f"<style>{stylesheet()}</style>")
    lines = [script("static"), f'document.head.insertAdjacentHTML("beforeend", {style});']
    return "\n".join(["var mountPlayer = (() => {", *lines, "return mountStatic;", "})();"])
