"""Each variant's paper, and its key, as a PDF."""

from fractions import Fraction
from html import escape
from pathlib import Path
from string import ascii_lowercase

from bs4 import BeautifulSoup
from tqdm import tqdm

from lecturekit.course._markup import fragment
from lecturekit.course._notes import Typesetter, tree_of
from lecturekit.problems import digits
from lecturekit.problems.page.data import Data, as_html


def print_variants(exam: Data, papers: Path, keys: Path) -> None:
    typesetter = Typesetter(exam["language"])

    def write(path: Path, title: str, body: str) -> None:
        files: dict[str, bytes] = {}
        page = BeautifulSoup(f"<h1>{escape(title)}</h1>{body}", "html.parser")
        chapter = tree_of(page, files)
        typesetter.write(path, files, title=title, chapter=chapter, counts_pages=True)

    papers.mkdir()
    keys.mkdir()
    for variant in tqdm(range(exam["variants"]), "Printing", unit="variant", delay=2):
        number = str(variant + 1).zfill(len(str(exam["variants"])))
        title = f"{exam['title']}, variant {variant + 1}"
        write(papers / f"paper-{number}.pdf", title, _paper(exam, variant))
        write(keys / f"key-{number}.pdf", f"{title}: key", _key(exam, variant))


def _paper(exam: Data, variant: int) -> str:
    lines = "".join(f"<p>{what}: {_blank(9)}</p>" for what in ("Name", "Student number"))
    html = f"{_room(0.3)}{lines}{fragment(exam['instructions'])}<p>{_total(exam)}</p>"
    for place, question in enumerate(exam["questions"], 1):
        if "written" in question:
            body = fragment(question["written"]) + _room(7)
        else:
            problem = as_html(question["problems"][variant], fragment)
            parts = [_paper_part(part) for part in problem["answers"]]
            room = _room(min(1.5 + 1.1 * len(problem["steps"]), 7))
            body = problem["statement"] + _lettered(parts, question["points"]) + room
        # A kind's title can give its answer away, so only the key has it.
        html += _question(f"Question {place}", question["points"], body)
    return html


def _key(exam: Data, variant: int) -> str:
    html = f"<p>{_total(exam)} Seed {exam['seed']}.</p>"
    for place, question in enumerate(exam["questions"], 1):
        heading = f"Question {place}"
        if "written" in question:
            answer = f"<blockquote>{fragment(question['answer'])}</blockquote>"
            body = fragment(question["written"]) + answer
        else:
            heading += f": {escape(question['title'])}"
            problem = as_html(question["problems"][variant], fragment)
            parts = [_key_part(part) for part in problem["answers"]]
            steps = "".join(f"<li>{step}</li>" for step in problem["steps"])
            body = problem["statement"] + _lettered(parts, question["points"]) + f"<ol>{steps}</ol>"
        html += _question(heading, question["points"], body)
    return html


def _question(heading: str, points: float, body: str) -> str:
    return f'<div class="whole"><h2>{heading} ({_points(points)})</h2>{body}</div>'


def _lettered(parts: list[str], points: float) -> str:
    """The parts of a question count equally, as they do in the question banks."""
    share = _points(points / len(parts))
    return "".join(
        f"<div>({letter}) [{share}] {part}</div>" for letter, part in zip(ascii_lowercase, parts)
    )


def _paper_part(part: Data) -> str:
    if "options" in part:
        boxes = "&emsp; ".join(f"☐&nbsp;{option}" for option in part["options"])
        return f"{part['question']}<br>{boxes}"
    return f"{part['question']} {part['hint']} {_blank(3)}"


def _key_part(part: Data) -> str:
    answer = f"{part['question']} <b>{part['right']}</b>"
    if "options" in part:
        return answer
    if part["tolerance"]:
        answer += f" (±{digits(part['tolerance'], 9)})"
    slips = "".join(
        f"<br>Wrong answer {digits(value, part['places'] or 4)}: {advice}"
        for value, advice in part["slips"]
    )
    return f'{answer}<span style="color: gray">{slips}</span>'


def _total(exam: Data) -> str:
    return f"{_points(sum(question['points'] for question in exam['questions']))} in all."


def _points(points: float) -> str:
    """Return points exactly, so that the parts add up.

    >>> _points(1), _points(1.5), _points(2 / 3)
    ('1 point', '1.5 points', '2/3 points')
    """
    if points == 1:
        return "1 point"
    if round(points, 9) == round(points, 4):
        return f"{digits(points)} points"
    return f"{Fraction(points).limit_denominator(10_000)} points"


def _room(centimeters: float) -> str:
    return f'<div class="room" data-number="{centimeters}"></div>'


def _blank(centimeters: float) -> str:
    return f'<span class="blank" data-number="{centimeters}"></span>'
