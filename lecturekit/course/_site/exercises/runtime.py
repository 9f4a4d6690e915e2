"""Write what checks an exercise in a browser: Pyodide, numpy, our own Python, and an editor."""

import tarfile
import zipfile
from pathlib import Path

from lecturekit.course._course import Course
from lecturekit.course._site.exercises.downloads import CODEMIRROR, NUMPY, PYODIDE
from lecturekit.exercises._checker.absent import OWN_PARTS

_PACKAGE = Path(__file__).parents[3]
_PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
_EDITOR_SCRIPTS = [
    "lib/codemirror.js",
    "mode/python/python.js",
    "addon/edit/matchbrackets.js",
    "addon/comment/comment.js",
]


def write_python(folder: Path) -> None:
    """Write Pyodide as it is published, and numpy without its tests and type stubs."""
    pyodide, numpy = PYODIDE.fetched(), NUMPY.fetched()
    for name, content in _members(pyodide, _PYODIDE_FILES).items():
        # A browser refuses a module whose type the server does not know, and nginx knows no .mjs.
        (folder / name.replace(".mjs", ".js")).write_bytes(content)
    with zipfile.ZipFile(numpy) as wheel, _new_zip(folder / "numpy.zip") as trimmed:
        for name in wheel.namelist():
            if "/tests/" not in name and not name.endswith((".pyi", ".a", ".h", "/")):
                trimmed.writestr(_entry(Path(name)), wheel.read(name))


def write_editor(folder: Path) -> None:
    files = _members(CODEMIRROR.fetched(), ["LICENSE", "lib/codemirror.css", *_EDITOR_SCRIPTS])
    notice = b"/*\n" + files["LICENSE"] + b"*/\n"
    (folder / "editor.js").write_bytes(notice + b"\n".join(files[n] for n in _EDITOR_SCRIPTS))
    (folder / "editor.css").write_bytes(notice + files["lib/codemirror.css"])


def write_own_code(path: Path, course: Course) -> None:
    """Zip the course's public modules, and those of the package that need no more than numpy."""
    with _new_zip(path) as archive:
        for module in (file for file in course.files if file.suffix == ".py"):
            archive.writestr(_entry(module.relative_to(course.folder)), module.read_bytes())
        for source in sorted(_PACKAGE.rglob("*.py")):
            name = source.relative_to(_PACKAGE).as_posix()
            if name.partition("/")[0] not in OWN_PARTS:
                # A page packs scenes, but has no use for the widget that this file imports.
                content = b"" if name == "player/__init__.py" else source.read_bytes()
                archive.writestr(_entry(Path("lecturekit", name)), content)


def _entry(name: Path) -> zipfile.ZipInfo:
    """With no date, so that two builds give the same bytes."""
    entry = zipfile.ZipInfo(name.as_posix())
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def _new_zip(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED)


def _members(package: Path, names: list[str]) -> dict[str, bytes]:
    with tarfile.open(package) as archive:
        files = {name: archive.extractfile(f"package/{name}") for name in names}
        return {name: file.read() for name, file in files.items() if file}
