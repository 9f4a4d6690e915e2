"""A problem as plain data, which an exam stores and a page reads."""

from collections.abc import Callable
from typing import Any

from lecturekit.problems import Choice, Number, Problem, digits
from lecturekit.problems.page.markdown import plain_html, with_tokens_as_text

Data = dict[str, Any]
Converter = Callable[[str], str]  # from Markdown to HTML
# Three decimals alone would leave one digit of a joint probability.
ROUNDING = (
    "Along the way, keep three decimals and at least three significant digits: 0.00417, not 0.004."
)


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
    """Return the problem as it is shown: its texts as HTML, and its numbers as they are printed."""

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
            shown |= _band(answer)
            shown["slips"] = [
                (_as_printed(wrong, answer["places"]), inline(advice))
                for wrong, advice in answer["slips"]
            ]
        answers.append(shown)
    steps = [inline(step) for step in problem["steps"]]
    return {"statement": block(problem["statement"]), "answers": answers, "steps": steps}


def _band(answer: Data) -> Data:
    """Return what counts as right on the page, in a key and in a question bank.

    It is the printed answer, give or take the tolerance, with both ends.

    >>> _band({"value": 0.6543, "places": 2, "tolerance": 0.01})
    {'value': 0.65, 'low': 0.64, 'high': 0.66}
    """
    value = _as_printed(answer["value"], answer["places"])
    low = round(value - answer["tolerance"], 9)
    high = round(value + answer["tolerance"], 9)
    return {"value": value, "low": low, "high": high}


def _as_printed(number: float, places: int) -> float:
    """With no places an answer is exact, and a slip such as 2.5 must not be rounded onto it."""
    return float(digits(number, places).replace("−", "-")) if places else number


def instruction(answer: Data) -> str:
    places = answer.get("places", 0)
    if not places:
        return ""
    return "(1 decimal)" if places == 1 else f"({places} decimals)"


def _without_paragraph(html: str) -> str:
    is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - len("</p>")
    return html[len("<p>") : -len("</p>")] if is_one_paragraph else html
