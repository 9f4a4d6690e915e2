"""A problem as plain data, which an exam stores and a page reads."""

from collections.abc import Callable
from typing import Any

from lecturekit.problems import Choice, Number, Problem
from lecturekit.problems.page.markdown import plain_html, with_tokens_as_text

Data = dict[str, Any]
Converter = Callable[[str], str]  # from Markdown to HTML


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


def as_html(problem: Data, convert: Converter = plain_html) -> Data:
    """Return the problem with each of its texts as HTML. A build has a finer `convert`."""

    def block(source: str) -> str:
        return convert(with_tokens_as_text(source))

    def inline(source: str) -> str:
        return _without_paragraph(block(source).strip())

    answers = []
    for answer in problem["answers"]:
        shown = answer | {
            "question": inline(answer["question"]),
            "right": inline(answer["right"]),
            "hint": instruction(answer),
        }
        if "options" in answer:
            shown["options"] = [inline(option) for option in answer["options"]]
            shown["slips"] = [(inline(wrong), inline(advice)) for wrong, advice in answer["slips"]]
        else:
            shown["slips"] = [(wrong, inline(advice)) for wrong, advice in answer["slips"]]
        answers.append(shown)
    steps = [inline(step) for step in problem["steps"]]
    return {"statement": block(problem["statement"]), "answers": answers, "steps": steps}


def instruction(answer: Data) -> str:
    places = answer.get("places", 0)
    if not places:
        return ""
    return "(1 decimal)" if places == 1 else f"({places} decimals)"


def _without_paragraph(html: str) -> str:
    is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - len("</p>")
    return html[len("<p>") : -len("</p>")] if is_one_paragraph else html
