"""Fetch the libraries that the pages serve, through the user's own npm and pip."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from lecturekit.course._cache import cache_folder

_SECONDS = 600
_NPM = ["npm", "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error"]
_PIP = [
    *[sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--retries=1"],
    *["--only-binary=:all:", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"],
]


class Unavailable(Exception):
    """A download failed. The site is built without it."""


class Download(NamedTuple):
    title: str
    command: list[str]
    file: str
    sha256: str

    def fetched(self) -> Path:
        """Return the file in the cache. Only one with the pinned hash is ever used or kept."""
        cache = cache_folder()
        if self._is_intact(cache / self.file):
            return cache / self.file
        client = shutil.which(self.command[0])
        if client is None:
            raise Unavailable(f"{self.title} is fetched with npm. Install Node.js, which has it")
        print(f"Downloading {self.title}, once, to {cache}", file=sys.stderr)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as folder:
                command = [client, *self.command[1:]]
                done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS)
                if done.returncode:
                    said = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
                    raise Unavailable(f"{self.title} did not arrive ({said}). Check the network")
                if not self._is_intact(Path(folder, self.file)):
                    raise Unavailable(f"{self.title} has the wrong hash. Check your registry")
                return Path(folder, self.file).replace(cache / self.file)
        except subprocess.TimeoutExpired:
            raise Unavailable(f"{self.title} took too long. Check the network") from None
        except OSError as error:
            remedy = "Set LECTUREKIT_CACHE to a folder that you can write to"
            raise Unavailable(f"{self.title} cannot be kept ({error}). {remedy}") from None

    def _is_intact(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


# The wheel fits one Python and one ABI, so Pyodide, numpy and `_PIP` change together.
PYODIDE = Download(
    "Pyodide 314.0.8 (6.5 MB)",
    [*_NPM, "pyodide@314.0.8"],
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY = Download(
    "numpy 2.6.0rc1 for WebAssembly (5.3 MB)",
    [*_PIP, "numpy==2.6.0rc1"],
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
)
CODEMIRROR = Download(
    "CodeMirror 5.65.21 (0.8 MB)",
    [*_NPM, "codemirror@5.65.21"],
    "codemirror-5.65.21.tgz",
    "b26d9d7ae0f42e34b44a8f7667d29a3ab0d3df88d0e79c0dad39dc03ba43f6dc",
)
