"""A problem as plain data, which an exam stores and a page reads."""

from typing import Any

from lecturekit.course._markup import fragment
from lecturekit.problems import Choice, Number, Problem

Data = dict[str, Any]


def as_data(problem: Problem) -> Data:
    answers = [_answer(answer) for answer in problem.answers]
    return {"statement": problem.statement, "answers": answers, "steps": list(problem.steps)}


def _answer(answer: Number | Choice) -> Data:
    """Each slip is a pair: the wrong value or option, and its advice."""
    data: Data = {"question": answer.question, "right": answer.right}
    if isinstance(answer, Choice):
        return data | {"options": answer.options, "slips": list(answer.slips.items())}
    slips = [(value, advice) for advice, value in answer.slips.items()]
    precision = {"places": answer.places, "tolerance": answer.tolerance}
    return data | precision | {"value": answer.value, "slips": slips}


def as_html(problem: Data) -> Data:
    """Return the problem with each of its texts as HTML."""
    answers = []
    for answer in problem["answers"]:
        shown = _inline if "options" in answer else float
        html = {key: _inline(answer[key]) for key in ("question", "right")}
        options = {"options": list(map(_inline, answer["options"]))} if "options" in answer else {}
        slips = [(shown(wrong), _inline(advice)) for wrong, advice in answer["slips"]]
        answers.append(answer | html | options | {"slips": slips, "hint": instruction(answer)})
    steps = list(map(_inline, problem["steps"]))
    return {"statement": fragment(problem["statement"]), "answers": answers, "steps": steps}


def asked(answer: Data) -> str:
    options = answer.get("options", [])
    return answer["question"] + f" ({'; '.join(options)})" * bool(options)


def instruction(answer: Data) -> str:
    places = answer.get("places", 0)
    return f"({places} decimal{'s' * (places > 1)})" if places else ""


def _inline(source: str) -> str:
    html = fragment(source).strip()
    is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - len("</p>")
    return html[len("<p>") : -len("</p>")] if is_one_paragraph else html
