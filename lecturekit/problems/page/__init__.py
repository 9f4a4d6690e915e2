"""Problems to practice on, as an output that needs no kernel: in a notebook, or on the site."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from lecturekit.course._markup import STYLESHEET
from lecturekit.player.static_page import bundle
from lecturekit.problems import Kind, find
from lecturekit.problems.page.data import Data, as_data, as_html, asked, instruction

POOL = "application/vnd.lecturekit.problems+json"
_WEB = Path(__file__).parent / "web"


def practice(*what: str | Kind, variants: int = 25, seed: int = 0) -> "Practice":
    """Offer problems from lessons such as "02", from kinds by their names, or of your own kinds.

    Each kind comes in `variants` sets of numbers. Another `seed` gives other ones.
    """
    if not what or not all(isinstance(one, str | Kind) for one in what):
        raise TypeError(
            'Name a lesson, as in practice("02"), or give a function made with @kind().'
        )
    if not 1 <= variants <= 200:
        raise ValueError("Ask for 1 to 200 variants.")
    kinds = [kind for one in what for kind in (find(one) if isinstance(one, str) else [one])]
    drawn = {kind.name: (kind, kind.variants(variants, f"practice:{seed}")) for kind in kinds}
    return Practice([(kind, list(map(as_data, problems))) for kind, problems in drawn.values()])


class Practice:
    def __init__(self, drawn: Sequence[tuple[Kind, list[Data]]]) -> None:
        self._drawn = drawn

    def __repr__(self) -> str:
        return f"<Practice: {', '.join(kind.name for kind, _ in self._drawn)}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        pool = [
            {
                "name": k.name,
                "title": k.title,
                "group": k.title,
                "problems": list(map(as_html, own)),
            }
            for k, own in self._drawn
        ]
        on_paper = "\n\n".join(_on_paper(kind, problems[0]) for kind, problems in self._drawn)
        return {"text/html": element(pool), "text/markdown": on_paper, POOL: {"kinds": pool}}


def element(pool: list[Data], is_review: bool = False) -> str:
    """Return self-contained HTML that sets the problems of these kinds."""
    text = json.dumps(pool, separators=(",", ":"), ensure_ascii=False)
    style = (_WEB / "practice.css").read_text("utf-8") + STYLESHEET * ("<math" in text)
    return (
        f'<lk-practice-1 class="lk-practice" lang="en" data-pool="{escape(text)}"'
        f"{' data-review' * is_review}>The problems need JavaScript. In Jupyter, run this cell."
        f"</lk-practice-1><style>{style}</style>"
        f"<script>(() => {{\n{bundle(_WEB / 'practice.js')}\n}})();</script>"
    )


def _on_paper(kind: Kind, problem: Data) -> str:
    """Return one problem as Markdown, with its solution folded: this is what the notes print."""
    questions = " ".join(f"{asked(answer)} {instruction(answer)}" for answer in problem["answers"])
    solution = " ".join(problem["steps"])
    return (
        f"**{kind.title}.** {problem['statement']}\n\n{questions}\n\n"
        f"<details><summary>Solution</summary>\n\n{solution}\n\n</details>"
    )
