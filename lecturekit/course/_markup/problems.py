"""Problems to practice on, with their formulas set as the lesson's are."""

from typing import Any

from lecturekit.course._markup import TEX, fragment
from lecturekit.problems.page import element
from lecturekit.problems.page.markdown import plain_html


def problems_html(pool: list[dict[str, Any]], is_review: bool = False) -> str:
    return element(pool, is_review, convert=_converted)


def _converted(source: str) -> str:
    """A pool has thousands of texts, and those with no TeX are spared the JavaScript engine."""
    return fragment(source) if TEX.search(source) else plain_html(source)
