"""From the author's plan to an exam's problems, as plain data."""

import runpy
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lecturekit.course._material import CourseError
from lecturekit.problems import KINDS, Kind, find
from lecturekit.problems.page.data import ROUNDING, Data, as_data

FORMAT = 1
_INSTRUCTIONS = (
    "You may use a pocket calculator. Show your work, and write each answer on its line. "
    + ROUNDING
)
_DEFAULTS = {"title": "Exam", "instructions": _INSTRUCTIONS, "language": "en"}
_PLAN = {"format": int, **dict.fromkeys(_DEFAULTS, str), "modules": list, "question": list}
_QUESTION = {"kind": str, "written": str, "answer": str, "points": int | float}


def read_plan(path: Path | None, only: Sequence[str]) -> Data:
    """Return the settings, and as `questions` those of `only` and then the plan's own."""
    try:
        plan = tomllib.loads(path.read_text("utf-8-sig")) if path else {}
    except (OSError, ValueError) as error:
        raise CourseError(
            f"{path} cannot be read: {error}. Mend it, and save it as UTF-8."
        ) from None
    _check(plan, _PLAN)
    if plan.get("format", FORMAT) != FORMAT:
        raise CourseError(f"{path} is in format {plan['format']}. Upgrade lecturekit to read it.")
    known = dict(KINDS)
    for name in plan.get("modules", []):
        known |= _kinds_in(Path(path or "").parent / str(name))
    questions = [{"kind": name} for name in dict.fromkeys(only)] + plan.get("question", [])
    if not questions:
        raise CourseError("Say what to ask: --only with lessons or kinds, or --plan with a file.")
    settings = {key: plan.get(key, default) for key, default in _DEFAULTS.items()}
    return settings | {"questions": [one for q in questions for one in _resolved(q, known)]}


def draw(plan: Data, variants: int, seed: int) -> Data:
    """Return the exam. Each question has a problem for every variant, and no two are the same."""
    kinds = [question["kind"] for question in plan["questions"] if "kind" in question]
    supply = {}
    for kind in kinds:
        wanted = variants * kinds.count(kind)
        try:
            problems = kind.variants(wanted, f"exam:{seed}")
        except Exception as error:  # An author's own kind may fail in any way.
            raise CourseError(f"The kind {kind.name} failed: {error!r}. Mend it.") from None
        if len(problems) < wanted:
            raise CourseError(
                f"{kind.name} has only {len(problems)} different problems, and the exam needs "
                f"{wanted}. Ask for fewer variants."
            )
        if len({len(problem.answers) for problem in problems}) > 1:
            raise CourseError(f"Give every problem of {kind.name} the same number of answers.")
        supply[kind.name] = map(as_data, problems)
    questions = []
    for question in plan["questions"]:
        if kind := question.get("kind"):
            drawn = [next(supply[kind.name]) for _ in range(variants)]
            question = question | {"kind": kind.name, "title": kind.title, "problems": drawn}
        questions.append(question)
    return {"format": FORMAT, **plan, "seed": seed, "variants": variants, "questions": questions}


def _resolved(question: Any, known: dict[str, Kind]) -> list[Data]:
    _check(question, _QUESTION)
    if ("kind" in question) == ("written" in question):
        raise CourseError('Give each [[question]] either kind = "…" or written = "…".')
    if not 0 < question.get("points", 1) <= 1000:
        raise CourseError("A question's points must be above 0, and at most 1000.")
    if "written" in question:
        return [{"answer": "", "points": 2} | question]
    try:
        kinds = find(question["kind"], known)
    except ValueError as error:
        raise CourseError(str(error)) from None
    return [{"kind": kind, "points": question.get("points", kind.points)} for kind in kinds]


def _kinds_in(path: Path) -> dict[str, Kind]:
    try:
        names = runpy.run_path(str(path))
    except Exception as error:
        raise CourseError(f"The module {path} failed: {error!r}. Mend it.") from None
    return {one.name: one for one in names.values() if isinstance(one, Kind)}


def _check(table: Any, types: dict[str, Any]) -> None:
    if not isinstance(table, dict):
        raise CourseError("In the plan, start each question with a line [[question]].")
    for key, value in table.items():
        if key not in types:
            raise CourseError(f"The plan has {key!r} where it can have {', '.join(types)}.")
        if not isinstance(value, types[key]):
            form = {str: '"text"', list: '["one", "two"]'}.get(types[key], "1")
            example = "[[question]]" if key == "question" else f"{key} = {form}"
            raise CourseError(f"In the plan, write {example}.")
