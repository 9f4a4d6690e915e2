"""Trees of text as tagged PDFs, by Typst and `notes.typ`."""

import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from lecturekit.course._material import CourseError


class Typesetter:
    """`course` stands at the foot of each page."""

    def __init__(self, language: str, course: str = "", author: str = "") -> None:
        import matplotlib  # Both are slow to import, and a deck without notes needs neither.
        import typst

        self._typst = typst
        self._fonts = typst.Fonts(font_paths=[str(Path(matplotlib.get_data_path(), "fonts/ttf"))])
        language = re.split("[-_]", language)[0].lower()
        self._facts = {"course": course, "author": author, "language": language}

    def write(self, path: Path, files: dict[str, bytes], **content: Any) -> None:
        with tempfile.TemporaryDirectory() as folder:
            template = shutil.copy(Path(__file__).with_name("notes.typ"), folder)
            shutil.copy(Path(__file__).with_name("tables.typ"), folder)
            notes = json.dumps(self._facts | content).encode()
            for name, data in (files | {"notes.json": notes}).items():
                Path(folder, name).write_bytes(data)
            compiler = self._typst.Compiler(template, font_paths=self._fonts)
            try:
                compiler.compile(output=str(path), pdf_standards="ua-1")
            except self._typst.TypstError as flaw:
                try:
                    compiler.compile(output=str(path))
                except self._typst.TypstError as error:
                    raise CourseError(f"{path.name} cannot be typeset: {error}.") from None
                print(f"{path.name} falls short of the standard for accessible PDF: {flaw}")
