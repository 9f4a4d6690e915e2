"""Stop a command whose libraries are not installed, with the line that installs them."""

import os
import re
import shlex
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, distribution, requires
from pathlib import Path

from lecturekit.course._material import RUN_COMMAND, CourseError

_ROOT = Path(__file__).parents[2]  # of a clone, if this is one


def require(extra: str, command: str) -> None:
    missing = [line for line in _requirements_of(extra) if not _is_installed(_name_in(line))]
    if not missing:
        return
    names = ", ".join(map(_name_in, missing))
    problem = f"`{command}` needs the {extra} extra, and {names} of it is not installed."
    is_in_clone = (_ROOT / "run.py").is_file() and Path(sys.prefix) == _ROOT / ".venv"
    if is_in_clone and extra == "publish":
        raise CourseError(f"{problem} In {_ROOT}, run:\n{RUN_COMMAND} --author")
    # The libraries are named one by one, since PyPI has no package of ours under our name.
    line = [sys.executable, "-m", "pip", "install", *missing]
    if os.name == "nt":  # Its shells take > for a redirection, except within double quotes.
        written = " ".join([subprocess.list2cmdline(line[:4]), *(f'"{one}"' for one in missing)])
    else:
        written = shlex.join(line)
    raise CourseError(f"{problem} Run:\n{written}")


def _requirements_of(extra: str) -> list[str]:
    """Return an extra's lines in pyproject.toml, such as "typst>=0.14.3"."""
    found = []
    for line in requires("lecturekit") or []:
        requirement, _, condition = line.partition(";")
        if not re.search(rf"extra == .{extra}\b", condition):
            continue
        if included := re.fullmatch(r"lecturekit\[(\w+)\]", requirement.strip()):
            found += _requirements_of(included[1])
        else:
            found.append(requirement.strip())
    return found


def _name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _is_installed(name: str) -> bool:
    try:
        distribution(name)
    except PackageNotFoundError:
        return False
    return True
