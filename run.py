"""Set up the course in a private environment, then open it.

    python3 run.py                open your own copy of the lessons, in classification-course
    python3 run.py --add-newer    the same, with any revised lessons put beside your own
    python3 run.py --author       open the originals in notebooks, to edit the course itself,
                                  and install what builds its site, slides and exams
    python3 run.py --lessons DIR  open your own copy of a lecturer's course, in my-DIR
    python3 run.py test           install the test tools too, and run every test
    python3 run.py test --quick   leave out the tests that run a whole lesson, or that need
                                  a kernel, a server or a browser

On Windows, write py for python3.

Other options go to JupyterLab, or after `test` to pytest. Add --latest to use the newest
libraries in place of the tested ones.
"""

from __future__ import annotations  # so that an old Python gets as far as the message below

import ast
import hashlib
import io
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import url2pathname

ROOT = Path(__file__).resolve().parent
OWN_COPY = ROOT / "classification-course"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = ENVIRONMENT / "installed.txt"  # written last, so it is missing after an interruption
EXTRAS = {  # Each includes those before it.
    "": "the course",
    "publish": "the course and its build tools",
    "test": "the course and its test tools",
}
FAILED = "The installation failed; the reason is above. Mend that, and run this again."
UV = "uv==0.13.*"
NO_SOLUTION = 1  # uv's exit status when the index answers, but has no versions that fit
# uv installs many times faster than pip, but does not read pip's settings.
# Each setting: uv's variable for it, and what stands between the items of a list.
FOR_UV = {
    "index-url": ("UV_DEFAULT_INDEX", None),
    "extra-index-url": ("UV_INDEX", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "constraint": ("UV_CONSTRAINT", " "),
    "cert": ("SSL_CERT_FILE", None),
    "client-cert": ("SSL_CLIENT_CERT", None),
    "proxy": ("HTTP_PROXY HTTPS_PROXY", None),
}


def set_up(latest: bool, extra: str) -> None:
    """Install the package with one of `EXTRAS`, unless that has been completed before."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    home = f"{ROOT} {sys.version}\n"
    wanted = f"{home}{hashlib.sha256(recipe).hexdigest()} {latest} "
    receipt = RECEIPT.read_text("utf-8") if RECEIPT.exists() and PYTHON.exists() else ""
    order = list(EXTRAS)
    if any(receipt == wanted + enough for enough in order[order.index(extra) :]):
        return
    RECEIPT.unlink(missing_ok=True)
    if not receipt.startswith(home):
        print(f"Making a private environment in {ENVIRONMENT}", flush=True)
        try:
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"That failed: {error}\nOn Debian or Ubuntu, install python3-venv first.")
    print(f"Installing {EXTRAS[extra]}, which is needed only once.", flush=True)
    install([extra] if extra else [], latest)
    RECEIPT.write_text(wanted + extra, "utf-8")


def install(extras: list[str], latest: bool = False) -> None:
    """Install the package with these extras, from wheels alone."""
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "--only-binary=:all:", UV]):
        sys.exit(FAILED)
    settings = pip_settings()
    versions = ENVIRONMENT / "versions.txt"
    options = [f"--extra={name}" for name in extras]
    if latest:
        options.append("--upgrade")
    # uv takes all of a version's files from one index, so a partial one would hide wheels.
    extra_indexes = settings.pop("extra-index-url", "")
    status = choose_versions(versions, options, settings)
    if status == NO_SOLUTION and extra_indexes:
        print("Trying again with your extra package indexes.", flush=True)
        settings["extra-index-url"] = extra_indexes
        status = choose_versions(versions, options, settings)
    if status == NO_SOLUTION:
        sys.exit(
            "Your package index has no ready-made version of a library, named above, for Python "
            f"{sysconfig.get_python_version()} on {sysconfig.get_platform()}. "
            "docs/platforms.md says which Python to use."
        )
    # Copied, because a folder that OneDrive keeps refuses links to uv's cache.
    command = ["install", "--quiet", "--link-mode=copy", "-r", str(versions), "-e", "."]
    if status or uv(command, settings):
        sys.exit(FAILED)
    if not str(ROOT).isascii():
        link_by_relative_path()


def choose_versions(versions: Path, options: list[str], settings: dict[str, str]) -> int:
    """Write what to install. uv keeps each version that its output file has, wherever it can."""
    shutil.copyfile(ROOT / "constraints.txt", versions)
    command = ["compile", "pyproject.toml", "--no-header", "--no-annotate", "-o", str(versions)]
    return uv([*command, *options], settings)


def uv(arguments: list[str], settings: dict[str, str]) -> int:
    """Run uv for wheels only, on the indexes that pip would use and with pip's rule for them."""
    command = [str(PYTHON), "-m", "uv", "pip", *arguments, f"--python={PYTHON}"]
    command += ["--only-binary=:all:", "--index-strategy=unsafe-best-match", "--system-certs"]
    if settings.get("no-index", "").lower() in ("1", "y", "yes", "t", "true", "on"):
        command.append("--no-index")
    variables = dict(os.environ)  # An address may hold a password, which a command line would show.
    for setting, (names, separator) in FOR_UV.items():
        value = settings.get(setting, "")
        items = value.split() if separator else [value]
        if setting in ("extra-index-url", "find-links"):
            items = list(filter(is_there, map(os.path.expanduser, items)))
        value = (separator or "").join(items)
        if setting == "cert" and os.path.isdir(value):
            names = "SSL_CERT_DIR"
        if value:
            variables.update(dict.fromkeys(names.split(), value))
    return subprocess.call(command, cwd=ROOT, env=variables, stdout=subprocess.DEVNULL)


def pip_settings() -> dict[str, str]:
    """Return what `pip install` would take from its files and from the PIP_* variables."""
    plain = {"PIP_QUIET": "0", "PIP_VERBOSE": "0", "PYTHONIOENCODING": "utf-8"}
    command = [str(PYTHON), "-m", "pip", "config", "list"]
    lines = subprocess.check_output(command, env=os.environ | plain, encoding="utf-8").splitlines()
    settings = {}
    for section in ("global.", "install.", ":env:."):  # The later overrides the earlier.
        for line in lines:
            name, _, value = line.removeprefix(section).partition("=")
            if line.startswith(section) and value != "''":
                settings[name] = ast.literal_eval(value)
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):  # pip obeys these, but lists neither.
        if os.environ.get(variable):
            settings.setdefault("cert", os.environ[variable])
    return settings


def is_there(place: str) -> bool:
    """pip passes over a local source of packages that does not exist, but uv would stop."""
    path = url2pathname(place.removeprefix("file:")) if place.startswith("file:") else place
    return place.lower().startswith(("http:", "https:")) or os.path.exists(path)


def link_by_relative_path() -> None:
    """This folder's path is noted in UTF-8, but Python 3.11 on Windows reads it otherwise."""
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
    if testing:
        extra = "test"
    elif "--author" in arguments:
        extra = "publish"
    else:
        extra = ""
    set_up("--latest" in arguments, extra)
    if testing:
        command = ["pytest", "-n", "2", *others[1:]]
        os.chdir(ROOT)
        # Hundreds of kernels start, and each would compile the libraries anew.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    elif any(argument.startswith("--lessons") for argument in others):
        command = ["lecturekit", "lab", *others]
    else:
        command = ["lecturekit", "lab", str(ROOT if "--author" in arguments else OWN_COPY), *others]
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
