"""Bring the work that a student did in the clone itself into their own copy.

The clone is only read. It may be an unpacked zip: without git's history, a lesson counts as
worked on if it has been run, and any other is taken as it stands.
"""

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lecturekit.course._editions import Notebook, create, parse, stamped
from lecturekit.course._material import RUN_COMMAND

_LIST = ".lecturekit-clone.json"  # what has been brought over, so that it comes only once
_LESSON = re.compile(r"notebooks/(\d\d[a-z]?|project_\d+)_\w+\.ipynb", re.ASCII)
_LITTER = {"__pycache__", "desktop.ini", "Thumbs.db"}  # left by Python and by Windows
_NOT_WORK = {
    *("benchmarks", "build", "dist", "docs", "figures", "lecturekit", "node_modules", "tests"),
    *("LICENSE", "README.md", "constraints.txt", "environment.yml", "eslint.config.js"),
    *("package-lock.json", "package.json", "pyproject.toml", "run.py", "tsconfig.json"),
}


class Clone:
    """A clone of the course. `lessons` are its notebooks as published, by name and in order."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._commit = self._last_published_commit()
        if self._commit:
            self._published = self._names("ls-tree", "-r", self._commit)
        else:
            files = (f"notebooks/{path.name}" for path in root.glob("notebooks/*.ipynb"))
            self._published = set(filter(_LESSON.fullmatch, files))
        self._conflicts = self._names("diff", "--diff-filter=U")
        self.lessons: dict[str, Notebook] = {}
        for name in sorted(self._published):
            if re.fullmatch(r"notebooks/[^/]+\.ipynb", name):
                content = self._show(self._commit, name) or (root / name).read_bytes()
                if notebook := parse(content):
                    self.lessons[Path(name).name] = notebook

    def copy_work(self, folder: Path) -> None:
        """Copy each edited lesson and each file of the student's own, once for each version."""
        done, copied = _read_list(folder), []
        for path in self._files(folder):
            name = path.relative_to(self.root).as_posix()
            try:
                for digest, content in self._work_in(name):
                    if (entry := f"{digest} {name}") not in done:
                        copied += _place(folder / name, content, digest)
                        done.add(entry)
            except OSError as error:
                print(f"Could not copy {path}: {error.strerror}. Copy it to {folder} yourself.")
        if copied:
            listing = json.dumps({"format": 1, "copied": sorted(done)}, indent=1)
            (folder / _LIST).write_text(listing, "utf-8")
            print(f"Your work in the clone is now in {folder} too. Carry on there:")
            for path in copied[:30]:
                print(f"    {path.relative_to(folder)}")
            if copied[30:]:
                print(f"    and {len(copied) - 30} more")

    def steps_to_pull(self) -> list[str]:
        """Return the commands that let `git pull` work again. None of them discards an edit."""
        if not self._commit:
            return []
        if self._git("rev-parse", "--verify", "REBASE_HEAD") and self._conflicts:
            return ["git rebase --abort", RUN_COMMAND]
        if self._conflicts or self._git("rev-parse", "--verify", "MERGE_HEAD"):
            return ["git reset --merge", RUN_COMMAND]
        committed = self._names("diff", self._commit, "HEAD", "--", "notebooks")
        if not committed and not self._names("diff", "HEAD", "--", "notebooks"):
            return []
        steps = ["git stash"] if self._names("diff", "HEAD") else []
        if committed:
            head = self._git("rev-parse", "--short", "HEAD").decode().strip()
            steps += [f"git branch my-work-{head}", f"git reset --keep {self._commit[:12]}"]
        return [*steps, "git pull"]

    def _last_published_commit(self) -> str:
        """Return the newest commit here that is not the student's own, or "" without git."""
        merging = self._git("rev-parse", "--verify", "MERGE_HEAD").decode().split()
        for course in ("@{upstream}", "origin/HEAD", "HEAD"):
            if commit := self._git("merge-base", course, "HEAD", *merging):
                return commit.decode().strip()
        return ""

    def _files(self, folder: Path) -> Iterator[Path]:
        """Yield the files and links that may be a student's: not our code, and no environment."""

        def below(parent: Path) -> Iterator[Path]:
            for path in sorted(parent.glob("[!.]*")):
                if path.name in _LITTER or path.resolve() == folder.resolve():
                    continue
                if parent == self.root and path.name in _NOT_WORK:
                    continue
                if path.is_symlink() or path.is_file():
                    yield path
                elif not any(os.path.exists(path / sign) for sign in ("pyvenv.cfg", "conda-meta")):
                    yield from below(path)

        return below(self.root)

    def _work_in(self, name: str) -> Iterator[tuple[str, bytes | Path]]:
        """Yield the student's versions of a file, each with a digest."""
        path = self.root / name
        original = self.lessons.get(path.name) if name == f"notebooks/{path.name}" else None
        if original:
            versions, source = [path.read_bytes()], original
            if name in self._conflicts and not parse(versions[0]):
                # Git's marks make the file unreadable, but it keeps both sides and their ancestor.
                versions = [self._show(side, name) for side in (":2", ":3")]
                source = parse(self._show(":1", name)) or original
            for content in versions:
                notebook = parse(content)
                if not notebook or notebook["cells"] != original["cells"] or _has_run(notebook):
                    digest = hashlib.sha256(content).hexdigest()
                    yield digest, stamped(notebook, source) if notebook else content
        elif name in self._published and self._commit:
            return
        elif path.is_symlink():
            yield hashlib.sha256(bytes(path.resolve())).hexdigest(), path
        else:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            yield digest, path

    def _show(self, commit: str, name: str) -> bytes:
        return self._git("cat-file", "blob", f"{commit}:{name}") if commit else b""

    def _names(self, command: str, *arguments: str) -> set[str]:
        listing = self._git(command, "--name-only", "-z", *arguments)
        return set(os.fsdecode(listing).split("\0")) - {""}

    def _git(self, *arguments: str) -> bytes:
        """Return what git prints, or nothing if it fails or is missing."""
        if not (self.root / ".git").exists():  # A zip may lie inside some other repository.
            return b""
        try:
            command = ["git", "--no-optional-locks", *arguments]
            return subprocess.run(command, cwd=self.root, capture_output=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError):
            return b""


def _has_run(notebook: Notebook) -> bool:
    return any(cell.get("outputs") or cell.get("execution_count") for cell in notebook["cells"])


def _place(path: Path, content: bytes | Path, digest: str) -> list[Path]:
    """Write a file under its own name or, if that is taken, beside it. Return what was written."""
    for target in (path, path.with_stem(f"{path.stem}-from-clone-{digest[:8]}")):
        if isinstance(content, Path) and content.is_symlink() and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(content.resolve(), content.is_dir())
            return [target]
        if create(target, content):
            return [target]
    return []


def _read_list(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / _LIST).read_bytes())["copied"])
    except (OSError, ValueError, LookupError, TypeError):
        return set()
