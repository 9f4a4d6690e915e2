"""From the author's plan to an exam's problems, as plain data."""

from collections import Counter
from itertools import islice
from string import ascii_lowercase

from lecturekit.course._material import CourseError
from lecturekit.problems import KINDS, Kind, Problem
from lecturekit.problems.page import practiced
from lecturekit.problems.page.data import Data, as_data

FORMAT = 1


def draw(plan: Data, variants: int, seed: int) -> Data:
    """Return the exam. Each question has a problem for every variant, and no two are the same."""
    kinds = [question["kind"] for question in plan["questions"] if "kind" in question]
    times_asked = Counter(kind.name for kind in kinds)
    supply = {
        kind.name: iter(_problems(kind, variants * times_asked[kind.name], seed)) for kind in kinds
    }
    questions = []
    for question in plan["questions"]:
        if "kind" in question:
            kind = question["kind"]
            problems = [as_data(problem) for problem in islice(supply[kind.name], variants)]
            question = question | {"kind": kind.name, "title": kind.title, "problems": problems}
        questions.append(question)
    return {"format": FORMAT, **plan, "seed": seed, "variants": variants, "questions": questions}


def _problems(kind: Kind, wanted: int, seed: int) -> list[Problem]:
    try:
        published = {problem.statement for problem in practiced(kind)}
        drawn = kind.variants(wanted + len(published), f"exam:{seed}")
    except Exception as error:  # An author's own kind may fail in any way.
        raise CourseError(f"The kind {kind.name} failed: {error!r}. Mend it.") from None
    unseen = [problem for problem in drawn if problem.statement not in published]
    problems = unseen[:wanted]
    # Our lessons publish their problems. An author's kind may be in no lesson at all.
    is_ours = KINDS.get(kind.name) is kind
    if len(unseen) < wanted <= len(drawn) and not is_ours:
        print(f"{kind.name} has so few problems that practice() would show some of this exam's.")
        problems = drawn[:wanted]
    if len(problems) < wanted:
        raise CourseError(
            f"{kind.name} has only {len(unseen if is_ours else drawn)} problems for an exam, "
            f"and this one needs {wanted}. Ask for fewer variants."
        )
    sizes = {len(problem.answers) for problem in problems}
    if len(sizes) > 1 or max(sizes) > len(ascii_lowercase):
        raise CourseError(f"Give all problems of {kind.name} equally many answers, up to 26.")
    return problems
