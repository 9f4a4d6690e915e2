"""A folder of lessons, and what its `course.toml` says. Everything in that file is optional."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cached_property
from mimetypes import guess_type
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from lecturekit.course._lesson import (
    Edition,
    Lesson,
    check_modules,
    holds_exercises,
    practice_modules,
)
from lecturekit.course._material import MATERIAL, CourseError, find_lessons, notebooks_in

SETTINGS = "course.toml"
_KINDS = {
    "format": int,
    "title": str,
    "about": str,
    "author": str,
    "language": str,
    "logo": str,
    "files": list,
    "part": list,
    "cards": dict,
}
_PART_KINDS = {"title": str, "about": str, "lessons": list}
_LEFTOVER = re.compile(r"(^|/)(\.|__pycache__)|~$")  # hidden files, caches and editors' backups
_Member = TypeVar("_Member", Lesson, Edition)


class Part(NamedTuple, Generic[_Member]):
    title: str
    about: str
    lessons: list[_Member]


class Course:
    """The notebooks in a folder or in its `notebooks`, or those that start with one of `only`."""

    def __init__(self, folder: Path = MATERIAL, only: Sequence[str] = ()) -> None:
        self.folder = notebooks_in(folder).resolve()
        self.is_whole = not only
        self._settings = _settings_in(self.folder / SETTINGS)
        self.title: str = self._settings.get("title") or folder.resolve().name
        self.about: str = self._settings.get("about", "")
        self.author: str = self._settings.get("author", "")
        self.language: str = self._settings.get("language", "en")
        self.cards: dict[str, str] = self._settings.get("cards", {})
        self.logo = self._logo()
        self.parts = self._parts(only)
        self.lessons = [lesson for part in self.parts for lesson in part.lessons]

    @property
    def listed_files(self) -> list[Path]:
        """What `files` names. The settings are not among them: students get those written anew."""
        paths = {path for name in self._settings.get("files", []) for path in self._matching(name)}
        return sorted(paths - {self.folder / SETTINGS})

    @cached_property
    def files(self) -> list[Path]:
        """The data and modules that students get: those listed, and those of practice exercises."""
        listed = set(self.listed_files)
        practice = practice_modules(self.lessons)
        files = listed | practice
        for path in files:
            if path.suffix.lower() == ".ipynb":
                raise CourseError(
                    f"Students would get {path.name}, which may hold solutions. "
                    f"Take it out of `files` in {SETTINGS}."
                )
        modules = {path for path in files if path.suffix == ".py"}
        if modules:
            check_modules(modules, listed, self.lessons + self.other_lessons)
        of_other_lessons = {path for path in modules - practice if holds_exercises(path)}
        return sorted(files - of_other_lessons)

    @cached_property
    def other_lessons(self) -> list[Lesson]:
        """Those that `only` leaves out. They too have a say in what is private."""
        chosen = {lesson.path for lesson in self.lessons}
        return [Lesson(path) for path in find_lessons(self.folder) if path not in chosen]

    def _logo(self) -> Path | None:
        if not self._settings.get("logo"):
            return None
        path = self._matching(self._settings["logo"])[0]
        if not (guess_type(path)[0] or "").startswith("image/"):
            raise CourseError(f"The logo in {SETTINGS} is {path.name}. Name a picture instead.")
        return path

    def _matching(self, pattern: str) -> list[Path]:
        """Return the files that a name or a glob stands for. A folder stands for all in it."""
        if not pattern or Path(pattern).anchor or ".." in Path(pattern).parts:
            raise CourseError(f"{SETTINGS} names {pattern!r}. Move that into {self.folder}.")
        named = self.folder / pattern
        matches = [named] if named.exists() else self.folder.glob(pattern)
        paths = [path for match in matches for path in (match, *match.rglob("*"))]
        files = [
            path
            for path in paths
            if path.is_file() and not _LEFTOVER.search(path.relative_to(self.folder).as_posix())
        ]
        if not files:
            raise CourseError(f"{SETTINGS} names {pattern!r}, but {self.folder} has no such file.")
        return sorted(files)

    def _parts(self, only: Sequence[str]) -> list[Part[Lesson]]:
        """Return the declared parts, and then any other lessons in the order of their names."""
        known = {path.stem for path in find_lessons(self.folder)}
        waiting = {path.stem: path for path in find_lessons(self.folder, only)}
        parts = []
        for part in self._settings.get("part", []):
            stems = dict.fromkeys(name.removesuffix(".ipynb") for name in part.get("lessons", []))
            if missing := [stem for stem in stems if stem not in known]:
                print(f"{SETTINGS} lists {', '.join(missing)}, but there is no such notebook.")
            if lessons := [Lesson(waiting.pop(stem)) for stem in stems if stem in waiting]:
                # The line under a heading speaks of all its lessons.
                about = part.get("about", "") if len(lessons) == len(stems) else ""
                parts.append(Part(part.get("title", ""), about, lessons))
        if waiting:
            title = "More lessons" if parts else "Lessons"
            parts.append(Part(title, "", [Lesson(path) for path in waiting.values()]))
        return parts


def _settings_in(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise CourseError(
            f"{path} cannot be read: {error}. Mend it, and save it as UTF-8."
        ) from None
    _check(settings, _KINDS)
    if settings.get("format", 1) != 1:
        raise CourseError(
            f"{path} is in format {settings['format']}. Upgrade lecturekit to read it."
        )
    for part in settings.get("part", []):
        if not isinstance(part, dict):
            raise CourseError(f"In {SETTINGS}, begin each part with a line [[part]].")
        _check(part, _PART_KINDS)
    _check(settings.get("cards", {}), dict.fromkeys(settings.get("cards", {}), str))
    return settings


def _check(table: dict[str, Any], kinds: Mapping[str, type]) -> None:
    forms = {int: "1", str: '"text"', list: '["one", "two"]', dict: '{ name = "text" }'}
    for key, value in table.items():
        if key not in kinds:
            raise CourseError(
                f"{SETTINGS} has an unknown key {key!r} where it can have {', '.join(kinds)}."
            )
        texts = value if isinstance(value, list) and key != "part" else []
        if not isinstance(value, kinds[key]) or not all(isinstance(text, str) for text in texts):
            raise CourseError(f"In {SETTINGS}, write {key} = {forms[kinds[key]]}.")
