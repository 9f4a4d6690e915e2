"""What an exam is to ask, from the command line and the author's TOML file."""

import re
import runpy
import tomllib
from collections.abc import Sequence
from pathlib import Path
from types import UnionType

from lecturekit.course._material import CourseError
from lecturekit.problems import KINDS, Kind, find
from lecturekit.problems.page.data import ROUNDING, Data

_FORMAT = 1
_INSTRUCTIONS = (
    "You may use a pocket calculator. Show your work, and write each answer on its line."
)
_Types = dict[str, type | UnionType]
_PLAN: _Types = {
    "format": int,
    "title": str,
    "instructions": str,
    "language": str,
    "modules": list,
    "question": list,
}
_QUESTION: _Types = {"kind": str, "written": str, "answer": str, "points": int | float}
# tomllib does not say how a text was quoted. So this finds every comment and text in the file.
_TEXT = re.compile(
    r"""\#[^\n]* | '{3}.*?'{3,5} | '[^'\n]*'
    | (?P<in_double_quotes> "{3}(?:\\.|[^\\])*?"{3,5} | "(?:\\.|[^"\\\n])*" )""",
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")


def read_plan(path: Path | None, only: Sequence[str]) -> Data:
    """Return the settings, and as `questions` those of `only` and then the plan's own."""
    plan = _read(path) if path else {}
    _check(plan, _PLAN)
    if plan.get("format", _FORMAT) != _FORMAT:
        raise CourseError(f"{path} is in format {plan['format']}. Upgrade lecturekit to read it.")
    known = dict(KINDS)
    for name in plan.get("modules", []):
        known |= _kinds_in(Path(path or "").parent / str(name))
    chosen = {kind.name: kind for name in only for kind in _chosen_by(name, known)}
    questions = [{"kind": kind, "points": kind.points} for kind in chosen.values()]
    for question in plan.get("question", []):
        questions += _resolved(question, known)
    if not questions:
        raise CourseError("Say what to ask: --only with lessons or kinds, or --plan with a file.")
    instructions = plan.get("instructions", _INSTRUCTIONS)
    if any("kind" in question for question in questions):
        instructions += f"\n\n{ROUNDING}"  # The tolerances count on it.
    return {
        "title": plan.get("title", "Exam"),
        "instructions": instructions,
        "language": plan.get("language", "en"),
        "questions": questions,
    }


def _read(path: Path) -> Data:
    try:
        toml = path.read_text("utf-8-sig")
        _refuse_lost_backslashes(toml, path)
        return tomllib.loads(toml)
    except (OSError, ValueError) as error:
        raise CourseError(
            f"{path} cannot be read: {error}. Mend it, and save it as UTF-8."
        ) from None


def _refuse_lost_backslashes(toml: str, path: Path) -> None:
    r"""In double quotes, TOML reads the \t of \theta as a tab, and the \n of \nu as a new line."""
    for text in _TEXT.finditer(toml):
        unescaped = re.sub(r"\\\\\$?", "", text["in_double_quotes"] or "")
        formulas = re.split(r"\$\$?", unescaped)[1:-1:2]
        commands = _COMMAND.findall(" ".join(formulas)) + re.findall(r"\\begin", unescaped)
        if commands:
            line = toml.count("\n", 0, text.start()) + 1
            raise CourseError(
                f"In line {line} of {path}, double quotes take the backslash out of {commands[0]}. "
                "Put that text in single quotes: '…', or '''…''' for several lines."
            )


def _chosen_by(name: str, known: dict[str, Kind]) -> list[Kind]:
    """As in the other commands, 04 stands for every lesson that starts with it, 04b too."""
    start = name.zfill(2)
    return [kind for kind in known.values() if kind.lesson.startswith(start)] or _found(name, known)


def _found(name: str, known: dict[str, Kind]) -> list[Kind]:
    try:
        return find(name, known)
    except ValueError as error:
        raise CourseError(str(error)) from None


def _resolved(question: object, known: dict[str, Kind]) -> list[Data]:
    if not isinstance(question, dict):
        raise CourseError("In the plan, start each question with a line [[question]].")
    _check(question, _QUESTION)
    if ("kind" in question) == ("written" in question):
        raise CourseError('Give each [[question]] either kind = "…" or written = "…".')
    if not 0 < question.get("points", 1) <= 1000:
        raise CourseError("A question's points must be above 0, and at most 1000.")
    if "written" in question:
        return [{"answer": "", "points": 2} | question]
    kinds = _found(question["kind"], known)
    return [{"kind": kind, "points": question.get("points", kind.points)} for kind in kinds]


def _kinds_in(path: Path) -> dict[str, Kind]:
    try:
        names = runpy.run_path(str(path))
    except Exception as error:  # An author's own module may fail in any way.
        raise CourseError(f"The module {path} failed: {error!r}. Mend it.") from None
    return {one.name: one for one in names.values() if isinstance(one, Kind)}


def _check(table: Data, types: _Types) -> None:
    for key, value in table.items():
        if key not in types:
            raise CourseError(f"The plan has {key!r} where it can have {', '.join(types)}.")
        if not isinstance(value, types[key]):
            raise CourseError(f"In the plan, write {_example(key, types[key])}.")


def _example(key: str, wanted: type | UnionType) -> str:
    if key == "question":
        return "[[question]]"
    if wanted is str:
        return f'{key} = "text"'
    if wanted is list:
        return f'{key} = ["one", "two"]'
    return f"{key} = 1"
