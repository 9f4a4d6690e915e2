"""Run a student's kernel in bubblewrap, which shows it only what it is given."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbformat import NotebookNode

import lecturekit
from lecturekit.course._marking.assignment import Assignment
from lecturekit.course._marking.kernel import Run
from lecturekit.course._material import CourseError

_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
_HOME = "/tmp/home"


def check_sandbox(assignment: Assignment) -> None:
    """Stop unless Python starts in a sandbox on this machine."""
    problem = "bubblewrap is not installed"
    if shutil.which("bwrap"):
        trial = [*_bwrap(assignment), sys.executable, "-c", "import lecturekit, ipykernel"]
        done = subprocess.run(trial, capture_output=True, text=True)
        if not done.returncode:
            return
        problem = f"bubblewrap fails here ({done.stderr.strip()[-200:]})"
    raise CourseError(
        f"The students' code cannot be confined, since {problem}. On Linux, install the package "
        "bubblewrap. Elsewhere, mark with --trust inside a container that holds only the course. "
        "--trust by itself runs their code with all your rights."
    )


def _bwrap(assignment: Assignment) -> list[str]:
    """Return the start of a command that sees Python, its libraries and one assignment's key."""
    # Not all of sys.path, which can hold the folder of the course.
    libraries = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    python = [sys.prefix, sys.base_prefix, *libraries, *lecturekit.__path__]
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", _HOME]
    shown = {*_SYSTEM, *python, str(assignment.answers)}
    hidden = {str(Path.home()), assignment.course.root} - shown - {"/"}
    for path in sorted(shown | hidden):  # Either kind may lie inside the other.
        command += ["--tmpfs", path] if path in hidden else ["--ro-bind-try", path, path]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    return [*command, "--clearenv", "--setenv", "HOME", _HOME, "--setenv", "PATH", path]


class ConfinedRun(Run):
    """The kernel works in a copy of the student's folder, so nothing that it writes is kept."""

    def __init__(self, assignment: Assignment, **options: Any) -> None:
        super().__init__(**options)
        self._assignment = assignment

    def preprocess(self, nb: NotebookNode, resources: Any, km: Any = None) -> tuple[Any, Any]:
        folder = str(Path(resources["metadata"]["path"]).resolve())
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            copy, self._sockets = shutil.copytree(folder, f"{scratch}/copy"), f"{scratch}/sockets"
            os.mkdir(self._sockets)
            self._command = [*_bwrap(self._assignment), "--bind", copy, folder, "--chdir", folder]
            self._command += ["--bind", self._sockets, self._sockets]
            for name, value in self.variables().items():
                self._command += ["--setenv", name, value]
            return super().preprocess(nb, resources, km)

    def create_kernel_manager(self) -> AsyncKernelManager:
        # With no network, the kernel is reached through socket files, and interrupted by message.
        places = {"ip": f"{self._sockets}/k", "connection_file": f"{self._sockets}/k.json"}
        self.km = AsyncKernelManager(transport="ipc", config=self.config, **places)
        kernel = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        self.km._kernel_spec = KernelSpec(argv=self._command + kernel, interrupt_mode="message")
        return self.km
