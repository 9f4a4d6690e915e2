"""Each variant's paper, and its key, as a PDF."""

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
    for folder in (papers, keys):
        folder.mkdir()
    for variant in tqdm(range(exam["variants"]), "Printing", unit="variant", delay=2):
        number = f"{variant + 1:0{len(str(exam['variants']))}}"
        for path, is_key in [
            (papers / f"paper-{number}.pdf", False),
            (keys / f"key-{number}.pdf", True),
        ]:
            title = f"{exam['title']}, variant {variant + 1}" + ": key" * is_key
            html = f"<h1>{escape(title)}</h1>{_front(exam, is_key)}" + "".join(
                _question(question, place, variant, is_key)
                for place, question in enumerate(exam["questions"], 1)
            )
            files: dict[str, bytes] = {}
            chapter = tree_of(BeautifulSoup(html, "html.parser"), files)
            typesetter.write(path, files, title=title, chapter=chapter)


def _front(exam: Data, is_key: bool) -> str:
    total = _points(sum(question["points"] for question in exam["questions"]))
    if is_key:
        return f"<p>{total} in all. The parts of a question count equally. Seed {exam['seed']}.</p>"
    lines = "".join(f"<p>{what}: {_blank(9)}</p>" for what in ("Name", "Student number"))
    return f"{_room(0.3)}{lines}{fragment(exam['instructions'])}<p>{total} in all.</p>"


def _question(question: Data, place: int, variant: int, is_key: bool) -> str:
    # A kind's title can give its answer away, so only the key has it.
    title = f": {escape(question['title'])}" if is_key and "title" in question else ""
    heading = f"<h2>Question {place}{title} ({_points(question['points'])})</h2>"
    if "written" in question:
        answer = f"<blockquote>{fragment(question['answer'])}</blockquote>"
        body = fragment(question["written"]) + (answer if is_key else _room(7))
    else:
        problem = as_html(question["problems"][variant], fragment)
        parts = [
            f"({letter}) {(_key_part if is_key else _paper_part)(part)}"
            for letter, part in zip(ascii_lowercase, problem["answers"])
        ]
        steps = "".join(f"<li>{step}</li>" for step in problem["steps"])
        ending = f"<ol>{steps}</ol>" if is_key else _room(min(1.5 + 1.1 * len(problem["steps"]), 7))
        body = problem["statement"] + "".join(f"<div>{part}</div>" for part in parts) + ending
    return f'<div class="whole">{heading}{body}</div>'


def _paper_part(part: Data) -> str:
    if "options" in part:
        return f"{part['question']}<br>" + "&emsp; ".join(f"☐&nbsp;{o}" for o in part["options"])
    return f"{part['question']} {part['hint']} {_blank(3)}"


def _key_part(part: Data) -> str:
    answer = f"{part['question']} <b>{part['right']}</b>"
    if "options" in part:
        return answer
    margin = f" (±{digits(part['tolerance'], 9)})" if part["tolerance"] else ""
    slips = "".join(f"<br>{digits(v, part['places'])}: {advice}" for v, advice in part["slips"])
    return f'{answer}{margin}<span style="color: gray">{slips}</span>'


def _points(points: float) -> str:
    return f"{digits(points)} point{'s' * (points != 1)}"


def _room(centimeters: float) -> str:
    return f'<div class="room" data-number="{centimeters}"></div>'


def _blank(centimeters: float) -> str:
    return f'<span class="blank" data-number="{centimeters}"></span>'
