"""A folder of lessons, and what its `course.toml` says. Everything in that file is optional."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lecturekit.course._lesson import Lesson
from lecturekit.course._lesson.code import holds_exercises, modules_of
from lecturekit.course._material import MATERIAL, CourseError, find_lessons

SETTINGS = "course.toml"
_KINDS: dict[str, Any] = {
    "format": int,
    **dict.fromkeys(["title", "about", "author", "language", "logo"], str),
    **{"files": list, "part": list, "cards": dict},
}
_PART_KINDS = {"title": str, "about": str, "lessons": list}


class Part(NamedTuple):
    title: str
    about: str
    lessons: list[Lesson]


class Course:
    """The notebooks in a folder or in its `notebooks`, or those that start with one of `only`."""

    def __init__(self, folder: Path = MATERIAL, only: Sequence[str] = ()) -> None:
        self.folder = (
            folder / "notebooks" if (folder / "notebooks").is_dir() else folder
        ).resolve()
        self.is_whole = not only
        self._said = said = _settings_in(self.folder / SETTINGS)
        self.title: str = said.get("title") or folder.resolve().name
        self.about: str = said.get("about", "")
        self.author: str = said.get("author", "")
        self.language: str = said.get("language", "en")
        self.cards: dict[str, str] = said.get("cards", {})
        self.logo = self._matching(said["logo"])[0] if said.get("logo") else None
        self.parts = self._parts(only)
        self.lessons = [lesson for part in self.parts for lesson in part.lessons]

    @property
    def files(self) -> list[Path]:
        """The data and modules that students get: those listed, and those of practice exercises."""
        practice, private = set[Path](), set[Path]()
        for lesson in self.lessons:
            for statement in lesson.definitions:
                modules = modules_of(statement.node, self.folder)
                (private if statement in lesson.withheld else practice).update(modules)
        listed = {path for name in self._said.get("files", []) for path in self._matching(name)}
        for path in listed | practice:
            is_secret = path in private or path not in practice
            if path.suffix == ".ipynb" or (
                path.suffix == ".py" and is_secret and holds_exercises(path)
            ):
                raise CourseError(
                    f"Students would get {path.name}, which may hold solutions. Take it out of "
                    f"`files` in {SETTINGS}, and keep practice exercises in a module of their own."
                )
        return sorted(listed | practice)

    def _matching(self, pattern: str) -> list[Path]:
        """Return the files that a name or a glob stands for. A folder stands for all in it."""
        if not pattern or Path(pattern).anchor or ".." in Path(pattern).parts:
            raise CourseError(f"{SETTINGS} names {pattern!r}. Move that into {self.folder}.")
        named = [self.folder / pattern] if (self.folder / pattern).exists() else []
        paths = [p for one in named or self.folder.glob(pattern) for p in (one, *one.rglob("*"))]
        hidden = re.compile(r"(^|/)(\.|__pycache__)")
        files = [
            p
            for p in paths
            if p.is_file() and not hidden.search(p.relative_to(self.folder).as_posix())
        ]
        if not files:
            raise CourseError(f"{SETTINGS} names {pattern!r}, but {self.folder} has no such file.")
        return sorted(files)

    def _parts(self, only: Sequence[str]) -> list[Part]:
        """Return the declared parts, and then any other lessons in the order of their names."""
        paths = {path.stem for path in find_lessons(self.folder)}
        parts, waiting = [], {path.stem: path for path in find_lessons(self.folder, only)}
        for part in self._said.get("part", []):
            stems = dict.fromkeys(name.removesuffix(".ipynb") for name in part.get("lessons", []))
            if missing := [stem for stem in stems if stem not in paths]:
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
        said = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise CourseError(
            f"{path} cannot be read: {error}. Mend it, and save it as UTF-8."
        ) from None
    _check(said, _KINDS)
    if said.get("format", 1) != 1:
        raise CourseError(f"{path} is in format {said['format']}. Upgrade lecturekit to read it.")
    for part in said.get("part", []):
        _check(part if isinstance(part, dict) else {"lessons": None}, _PART_KINDS)
    return said


def _check(table: dict[str, Any], kinds: dict[str, Any]) -> None:
    forms = {int: "1", str: '"text"', list: '["one", "two"]', dict: '{ name = "text" }'}
    for key, value in table.items():
        if key not in kinds:
            raise CourseError(
                f"{SETTINGS} has an unknown key {key!r} where it can have {', '.join(kinds)}."
            )
        texts = value if isinstance(value, list) and key != "part" else []
        if not isinstance(value, kinds[key]) or not all(isinstance(text, str) for text in texts):
            raise CourseError(f"In {SETTINGS}, write {key} = {forms[kinds[key]]}.")
