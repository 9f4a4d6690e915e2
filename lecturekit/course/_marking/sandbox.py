"""Run a student's process in bubblewrap, which shows it only what it is given."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import lecturekit
from lecturekit.course._material import CourseError
from lecturekit.exercises.judging.remote import COMMAND, VARIABLES
from lecturekit.exercises.judging.withheld import WITHOUT_SOLUTIONS

_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
_HOME = "/tmp/home"
_WORK = "/tmp/home/work"
_ISOLATION = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_REMEDY = """\
AppArmor stops bubblewrap here, as it does on Ubuntu from 24.04 on. An administrator can allow it:

  echo 'abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser -r /etc/apparmor.d/bwrap"""  # noqa: E501
_WITHOUT_SANDBOX = (
    "Or mark with --trust inside a container that holds only the course. "
    "--trust by itself runs their code with all your rights, and lets it read the key."
)


class Sandbox:
    """It shows the system's programs, Python and its libraries, but no course and no solution.

    Making one stops the command unless a kernel starts in it on this machine.
    """

    def __init__(self, course: Path) -> None:
        self._mounts = list(_mounts(course))
        problem = self._problem()
        if problem:
            raise CourseError(
                f"The students' code cannot be confined. {problem}\n\n{_WITHOUT_SANDBOX}"
            )

    def command(self, folder: Path) -> list[str]:
        """Return what goes before a command, for it to run confined in this folder."""
        command = [*_ISOLATION, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        command += [*self._mounts, "--bind", str(folder), _WORK, "--chdir", _WORK, "--clearenv"]
        path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        for name, value in {"HOME": _HOME, "PATH": path, **VARIABLES}.items():
            command += ["--setenv", name, value]
        return command

    def _problem(self) -> str:
        bwrap = shutil.which("bwrap")
        if not bwrap:
            return "It needs Linux, with the package bubblewrap installed."
        bare = _failure_of([*_ISOLATION, "--ro-bind", "/", "/", "true"])
        if bare and APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_bytes().strip() == b"1":
            return _APPARMOR_REMEDY.format(bwrap=Path(bwrap).resolve())
        if bare:
            return (
                f"bubblewrap is installed, but is not permitted to work here ({bare}). "
                "An administrator must allow unprivileged user namespaces."
            )
        with tempfile.TemporaryDirectory() as folder:
            failure = _failure_of([*self.command(Path(folder)), *COMMAND])
        if failure:
            return (
                f"Python does not start in the sandbox ({failure}). "
                "Install lecturekit[teach] into a virtual environment, and mark from there."
            )
        return ""


def _failure_of(command: list[str]) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode == 0:
        return ""
    return done.stderr.strip()[-200:] or f"exit status {done.returncode}"


def _mounts(course: Path) -> Iterator[str]:
    """Yield the options that show each file at its real path, with the links that lead there."""
    # Not all of sys.path, which can hold the folder of the course.
    libraries = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    package = Path(lecturekit.__file__).parent
    python = [sys.executable, sys.prefix, sys.base_prefix, *libraries]
    wanted = [*map(Path, _SYSTEM + python), package]
    exercises = package.resolve() / "exercises"
    shown = {path.resolve() for path in wanted} | {exercises / name for name in WITHOUT_SOLUTIONS}
    private = {Path.home().resolve(), course.resolve()} - shown - {Path("/")}
    hidden = {path for path in [*private, exercises] if path.is_dir()}
    links = {link for path in wanted for link in links_on_the_way(path)}
    for path in sorted(shown | hidden | links):  # Any of them may lie inside another.
        if path in hidden:
            yield from ["--tmpfs", str(path)]
        elif _innermost(shown | hidden, path) in shown:
            continue  # It is there already.
        elif path in links:
            yield from ["--symlink", str(path.readlink()), str(path)]
        else:
            yield from ["--ro-bind-try", str(path), str(path)]


def _innermost(folders: Iterable[Path], path: Path) -> Path | None:
    return max((folder for folder in folders if folder in path.parents), default=None)


def links_on_the_way(path: Path) -> Iterator[Path]:
    """Yield each symbolic link that the system follows to reach a file."""
    for part in [path, *path.parents]:
        if part.is_symlink() and part.exists():
            link = part.parent.resolve() / part.name
            yield link
            yield from links_on_the_way(link.parent / link.readlink())
