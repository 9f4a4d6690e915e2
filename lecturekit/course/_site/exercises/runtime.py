"""Write what checks an exercise in a browser: Pyodide, numpy, our own Python, and an editor."""

import tarfile
import zipfile
from pathlib import Path

from lecturekit.course._cache import PACKAGE, key_of, remembered
from lecturekit.course._handing_out import Handout
from lecturekit.course._publishing import write_files, zipped
from lecturekit.course._site.exercises.downloads import CODEMIRROR, NUMPY, PYODIDE
from lecturekit.exercises.browser.absent import OWN_PARTS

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
    pyodide, numpy = PYODIDE.fetched(), NUMPY.fetched()
    write_files(folder, remembered(key_of("python"), lambda: _python_files(pyodide, numpy)))


def _python_files(package: Path, numpy_wheel: Path) -> dict[str, bytes]:
    """Return Pyodide as it is published, and numpy without its tests and type stubs."""
    pyodide = _members(package, _PYODIDE_FILES)
    # A browser refuses a module whose type the server does not know, and nginx knows no .mjs.
    files = {name.replace(".mjs", ".js"): content for name, content in pyodide.items()}
    with zipfile.ZipFile(numpy_wheel) as wheel:
        names = [name for name in wheel.namelist() if "/tests/" not in name]
        numpy = {n: wheel.read(n) for n in names if not n.endswith((".pyi", ".a", ".h", "/"))}
    return files | {"numpy.zip": zipped(numpy)}


def write_editor(folder: Path) -> None:
    files = _members(CODEMIRROR.fetched(), ["LICENSE", "lib/codemirror.css", *_EDITOR_SCRIPTS])
    notice = b"/*\n" + files["LICENSE"] + b"*/\n"
    (folder / "editor.js").write_bytes(notice + b"\n".join(files[n] for n in _EDITOR_SCRIPTS))
    (folder / "editor.css").write_bytes(notice + files["lib/codemirror.css"])


def own_code(course: Handout) -> bytes:
    """Zip the course's public modules, and those of the package that need no more than numpy."""
    modules = {name: content for name, content in course.files.items() if name.endswith(".py")}
    for source in sorted(PACKAGE.rglob("*.py")):
        name = source.relative_to(PACKAGE).as_posix()
        if name.partition("/")[0] not in OWN_PARTS:
            modules[f"lecturekit/{name}"] = source.read_bytes()
    return zipped(modules)


def _members(package: Path, names: list[str]) -> dict[str, bytes]:
    with tarfile.open(package) as archive:
        files = {name: archive.extractfile(f"package/{name}") for name in names}
        return {name: file.read() for name, file in files.items() if file}
