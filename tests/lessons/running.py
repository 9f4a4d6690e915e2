"""Run a lesson in this process, and keep what each cell made."""

import ast
import io
import linecache
import re
import tempfile
import warnings
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from unittest import mock

import nbformat

from lecturekit import Player
from tests.selection import number_of

ROOT = Path(__file__).parents[2]
LESSONS = [path for path in sorted(ROOT.glob("notebooks/*.ipynb")) if number_of(path.stem)]


@dataclass(repr=False)  # A failed assert would print every variable of the lesson.
class Lesson:
    """`names` are the variables at the end. `said` is what `says` found. The rest is by cell id."""

    names: dict = field(default_factory=lambda: {"__name__": "__main__"})
    players: dict = field(default_factory=dict)
    printed: dict = field(default_factory=dict)
    values: dict = field(default_factory=dict)
    warned: dict = field(default_factory=dict)
    texts: dict = field(default_factory=dict)
    captions: dict = field(default_factory=dict)
    said: list = field(default_factory=list)

    def shown(self, cell):
        """Return what a cell printed and returned, and its player's captions."""
        captions = self.captions.get(cell.id, [])
        value = "" if captions else self.values.get(cell.id, "")
        value = value.to_string() if hasattr(value, "to_string") else getattr(value, "data", value)
        return "\n".join([self.printed[cell.id], str(value), *captions])

    def says(self, cell_id, *phrases):
        """Assert that a cell's text has each phrase. "4 updates" is not in "24 updates"."""
        text = plain(self.texts[cell_id])
        for phrase in map(plain, phrases):
            before = r"(?<![\d.,-])" if phrase[0].isdigit() else ""
            after = r"(?![.,]?\d)" if phrase[-1].isdigit() else ""
            assert re.search(before + re.escape(phrase) + after, text), f"{phrase!r} in {text!r}"
            self.said.append(phrase)


def plain(text):
    """Return a text with one kind of minus, comma and space, and no marks for math or bold."""
    return " ".join(re.sub(r"[$*]", "", text).replace("−", "-").replace("{,}", ",").split())


def cells_of(path):
    return nbformat.read(path, 4).cells


@cache
def code_of(path):
    return "\n".join(cell.source for cell in cells_of(path) if cell.cell_type == "code")


def exercises_checked_in(path):
    """Return the names of the exercises that a notebook sets. Two may share a module."""
    return set(re.findall(r"\bexercises\.(\w+)\.check\(", code_of(path)))


def lesson_file_of(module, name):
    """Return the test file of the lesson that sets an exercise: it has `WRONG` and `EQUIVALENT`."""
    (path,) = (
        path
        for path in LESSONS
        if f"import {module} as exercises" in code_of(path) and name in exercises_checked_in(path)
    )
    return import_module(f"tests.lessons.test_{number_of(path.stem)}")


def is_project(path):
    return path.name.startswith("project_")


def path_of(number):
    (path,) = (path for path in LESSONS if number_of(path.stem) == number)
    return path


@lru_cache(maxsize=1)
def run_lesson(number):
    """Return a lesson, such as "04", "04b" or "project_1", run from top to bottom."""
    return run_cells(cells_of(path_of(number)))


def run_cells(cells):
    """Run some cells in an empty folder. Any warning that reaches the student is an error."""
    lesson, make_player = Lesson(texts={cell.id: cell.source for cell in cells}), Player.__init__

    def keep(player, *arguments):
        make_player(player, *arguments)
        is_second = cell.id in lesson.players
        lesson.players[f"{cell.id}'" if is_second else cell.id] = player
        captions = player.scene.captions  # Of a long run, a reader is pointed to the ends.
        lesson.captions[cell.id] = (
            captions if len(captions) <= 30 else [*captions[:3], captions[-1]]
        )
        if player.source.warnings:
            lesson.warned[cell.id] = player.source.warnings

    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        mock.patch.object(Player, "__init__", keep),
        mock.patch("lecturekit._progress.QUIET_SECONDS", 1e9),  # A bar depends on the load.
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("error")
        # Python shows a student no deprecation that one library finds in another.
        warnings.filterwarnings("ignore", "", DeprecationWarning, "(?!__main__|lecturekit)")
        for cell in (cell for cell in cells if cell.cell_type == "code"):
            linecache.cache[cell.id] = 0, None, cell.source.splitlines(True), cell.id
            module = ast.parse(cell.source)
            last = (
                module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
            )
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(module, cell.id, "exec"), lesson.names)
                if last:
                    expression = compile(ast.Expression(last.value), cell.id, "eval")
                    lesson.values[cell.id] = eval(expression, lesson.names)
            lesson.printed[cell.id] = printed.getvalue()
    return lesson


def scene_with(player, **values):
    """Return the player's scene at some settings of its controls, and put those back."""
    before = {name: player.controls[name].value for name in values}
    for name, value in values.items():
        player.controls[name].value = value
    scene, error = player.scene, player._canvas.error
    for name, value in before.items():
        player.controls[name].value = value
    assert not error
    return scene
