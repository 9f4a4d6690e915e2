"""Set up the course in a private environment, then open it.

    python3 run.py          open the lessons in JupyterLab (other options go to JupyterLab)
    python3 run.py test     run every test (other options go to pytest)

Add --latest to use the newest libraries in place of the tested ones.
"""

from __future__ import annotations  # so that an old Python gets as far as the message below

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = ENVIRONMENT / "installed.txt"  # written last, so it is missing after an interruption


def set_up(latest: bool) -> None:
    """Install the package, unless this very set-up has been completed before."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    home, wanted = f"{ROOT} {sys.version}", f"{hashlib.sha256(recipe).hexdigest()} {latest}"
    receipt = RECEIPT.read_text("utf-8") if RECEIPT.exists() and PYTHON.exists() else ""
    if receipt == f"{home}\n{wanted}":
        return
    RECEIPT.unlink(missing_ok=True)
    if not receipt.startswith(f"{home}\n"):
        print(f"Making a private environment in {ENVIRONMENT}", flush=True)
        try:
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"That failed: {error}\nOn Debian or Ubuntu, install python3-venv first.")
    print("Installing the course. This takes a few minutes, but only once.", flush=True)
    versions = ["--upgrade", "--upgrade-strategy=eager"] if latest else ["-c", "constraints.txt"]
    if subprocess.call([PYTHON, "-m", "pip", "install", *versions, "-e", ".[test]"], cwd=ROOT):
        sys.exit(
            "The installation failed; pip's reason is above. Check the network and run this again. "
            "If your Python is newer than the tested libraries support, add --latest."
        )
    RECEIPT.write_text(f"{home}\n{wanted}", "utf-8")


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later. Install it from python.org.")
    set_up("--latest" in arguments)
    arguments = [argument for argument in arguments if argument != "--latest"]
    if arguments[:1] == ["test"]:
        command = ["pytest", "-n", "2", *arguments[1:]]
    else:
        command = ["lecturekit", "lab", str(ROOT), *arguments]
    os.chdir(ROOT)
    if os.name == "posix":
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    return subprocess.call([PYTHON, "-m", *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to carry on.")
