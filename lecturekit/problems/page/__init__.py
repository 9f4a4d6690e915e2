"""Problems to practice on, as an output that needs no kernel: in a notebook, or on the site."""

import json
from html import escape
from pathlib import Path

from lecturekit.player.static_page import bundle
from lecturekit.problems import Kind, Problem, find
from lecturekit.problems.page.data import ROUNDING, Converter, Data, as_data, as_html, instruction
from lecturekit.problems.page.markdown import plain_html, with_tokens_as_text

POOL = "application/vnd.lecturekit.problems+json"
_WEB = Path(__file__).parent / "web"
_VARIANTS = 25


def practice(*what: str | Kind, variants: int = _VARIANTS, seed: int = 0) -> "ProblemSet":
    """Offer problems from lessons such as "02", from kinds by their names, or of your own kinds.

    Each kind comes in `variants` sets of numbers. Another `seed` gives other ones.
    """
    if not what or not all(isinstance(one, str | Kind) for one in what):
        raise TypeError(
            'Name a lesson, as in practice("02"), or give a function made with @kind().'
        )
    if not 1 <= variants <= 200:
        raise ValueError("Ask for 1 to 200 variants.")
    kinds: dict[str, Kind] = {}
    for one in what:
        found = find(one) if isinstance(one, str) else [one]
        kinds |= {kind.name: kind for kind in found}
    return ProblemSet([_drawn(kind, variants, seed) for kind in kinds.values()])


def practiced(kind: Kind, variants: int = _VARIANTS, seed: int = 0) -> list[Problem]:
    """Return the problems that `practice` publishes, solutions and all."""
    return kind.variants(variants, f"practice:{seed}")


def _drawn(kind: Kind, variants: int, seed: int) -> Data:
    problems = [as_data(problem) for problem in practiced(kind, variants, seed)]
    return {"name": kind.name, "title": kind.title, "group": kind.title, "problems": problems}


class ProblemSet:
    """What `practice` shows. The `pool` has each kind with its problems, in Markdown."""

    def __init__(self, pool: list[Data]) -> None:
        self._pool = pool
        self._html = element(pool)  # IPython would hide an error that came up while displaying.

    def __repr__(self) -> str:
        return f"<Practice: {', '.join(kind['name'] for kind in self._pool)}>"

    def _repr_mimebundle_(self, **_: object) -> Data:
        on_paper = "\n\n".join([ROUNDING, *map(_on_paper, self._pool)])
        return {"text/html": self._html, "text/markdown": on_paper, POOL: {"kinds": self._pool}}


def element(pool: list[Data], is_review: bool = False, convert: Converter = plain_html) -> str:
    """Return HTML that sets the problems of these kinds, with its own style and script."""
    kinds = [
        kind | {"problems": [as_html(problem, convert) for problem in kind["problems"]]}
        for kind in pool
    ]
    text = json.dumps(kinds, separators=(",", ":"), ensure_ascii=False)
    style = (_WEB / "practice.css").read_text("utf-8")
    review = " data-review" if is_review else ""
    return (
        f'<p lang="en" style="font-size: 16px">{ROUNDING}</p>'  # as in the box, also on a slide
        f'<lk-practice-1 class="lk-practice" lang="en" data-pool="{escape(text)}"{review}>'
        "The problems need JavaScript. In Jupyter, run this cell."
        f"</lk-practice-1><style>{style}</style>"
        f"<script>(() => {{\n{bundle(_WEB / 'practice.js')}\n}})();</script>"
    )


def _on_paper(kind: Data) -> str:
    """Return one problem as Markdown, with its solution folded: this is what the notes print."""
    problem = kind["problems"][0]
    questions = " ".join(_asked(answer) for answer in problem["answers"])
    solution = " ".join(problem["steps"])
    return with_tokens_as_text(
        f"**{kind['title']}.** {problem['statement']}\n\n{questions}\n\n"
        f"<details><summary>Solution</summary>\n\n{solution}\n\n</details>"
    )


def _asked(answer: Data) -> str:
    if "options" in answer:
        return f"{answer['question']} ({'; '.join(answer['options'])})"
    return f"{answer['question']} {instruction(answer)}"
