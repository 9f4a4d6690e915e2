"""How the class did on each exercise, with no student's name, so that it can be projected."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Template

from lecturekit.course._marking.assignment import Assignment
from lecturekit.course._marking.part_marks import verdicts_of

_ANSWERS_SHOWN = 3


@dataclass
class _Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    slips: Counter[str] = field(default_factory=Counter)
    others: Counter[str] = field(default_factory=Counter)


def report_on(assignment: Assignment, marked: list[str], names: Iterable[str]) -> str:
    tallies = defaultdict[str, _Tally](_Tally)
    telling = {word for name in names for word in re.findall(r"\w{2,}", name) if word.isalpha()}
    for student in marked:
        for name, verdict, answer in verdicts_of(assignment, student):
            tally = tallies[name.partition("/")[2].removesuffix("-test")]
            tally.outcomes[verdict["outcome"]] += 1
            if verdict["slip"]:
                tally.slips[verdict["slip"]] += 1
            elif verdict["outcome"] == "not yet":
                code = _unsigned(answer.source)
                if code and telling.isdisjoint(re.findall(r"[^\W_]+", code)):
                    tally.others[code] += 1
    for tally in tallies.values():
        tally.others = Counter(dict(tally.others.most_common(_ANSWERS_SHOWN)))
    page = Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return page.render(name=assignment.name, marked=len(marked), tallies=tallies)


def _unsigned(code: str) -> str:
    """Return code without its comments and docstrings, where students write their names."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)[:1500]
