"""Set up the course in a private environment, then open it.

    python3 run.py                open your own copy of the lessons, in classification-course
    python3 run.py --add-newer    the same, with any revised lessons put beside your own
    python3 run.py --author       open the originals in notebooks, to edit the course itself
    python3 run.py test           install the test tools too, and run every test
    python3 run.py test --quick   leave out the tests that run a whole lesson, or that need
                                  a kernel, a server or a browser

On Windows, write py for python3.

Other options go to JupyterLab, or after `test` to pytest. Add --latest to use the newest
libraries in place of the tested ones.
"""

from __future__ import annotations  # so that an old Python gets as far as the message below

import hashlib
import io
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OWN_COPY = ROOT / "classification-course"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = ENVIRONMENT / "installed.txt"  # written last, so it is missing after an interruption


def set_up(latest: bool, testing: bool) -> None:
    """Install the package, and for testing its tools, unless that has been completed before."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    home, wanted = f"{ROOT} {sys.version}", f"{hashlib.sha256(recipe).hexdigest()} {latest}"
    receipt = RECEIPT.read_text("utf-8") if RECEIPT.exists() and PYTHON.exists() else ""
    package = ".[test]" if testing else "."
    if receipt in (f"{home}\n{wanted} {package}", f"{home}\n{wanted} .[test]"):
        return
    RECEIPT.unlink(missing_ok=True)
    if not receipt.startswith(f"{home}\n"):
        print(f"Making a private environment in {ENVIRONMENT}", flush=True)
        try:
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"That failed: {error}\nOn Debian or Ubuntu, install python3-venv first.")
    what = "the course and its test tools" if testing else "the course"
    print(f"Installing {what}. This takes a few minutes, but only once.", flush=True)
    versions = ["--upgrade", "--upgrade-strategy=eager"] if latest else ["-c", "constraints.txt"]
    if subprocess.call([PYTHON, "-m", "pip", "install", *versions, "-e", package], cwd=ROOT):
        sys.exit(
            "The installation failed; pip's reason is above. Check the network and run this again. "
            "If your Python is newer than the tested libraries support, add --latest."
        )
    if not str(ROOT).isascii():
        link_by_relative_path()
    RECEIPT.write_text(f"{home}\n{wanted} {package}", "utf-8")


def link_by_relative_path() -> None:
    """pip notes this folder's path in UTF-8, but Python 3.11 on Windows reads it otherwise."""
    for link in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*lecturekit.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), "ascii")


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later. Install it from python.org.")
    others = [argument for argument in arguments if argument not in ("--latest", "--author")]
    testing = others[:1] == ["test"]
    set_up("--latest" in arguments, testing)
    if testing:
        command = ["pytest", "-n", "2", *others[1:]]
    else:
        command = ["lecturekit", "lab", str(ROOT if "--author" in arguments else OWN_COPY), *others]
    os.chdir(ROOT)
    if os.name == "posix":
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    # On Windows, Ctrl+C reaches this process too, which would kill the other as it tidies up.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, "-m", *command])


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot take every file name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to carry on.")
