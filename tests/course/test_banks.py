"""An exam's problems for Moodle and Canvas, read back as those systems read them."""

import html
import io
import re
import xml.etree.ElementTree as ET
import zipfile
from xml.parsers import expat

import pytest
from bs4 import BeautifulSoup

from lecturekit.course._exam.banks import canvas_zip, moodle_xml
from lecturekit.course._exam.solutions import with_solutions_apart
from lecturekit.course._material import CourseError
from lecturekit.problems import Choice, Number, Problem
from lecturekit.problems.page.data import as_data

STATEMENT = r"""Count `die` `der` in $\frac{a}{2}$ {1:SA:=x} <script>alert(1)</script> `]]>`.

| x | y |
|--:|---|
| −2 | 5 |
"""
PICTURE = "![A tree](data:image/png;base64,AAAA)"


def exam_of(statement=STATEMENT, value=0.6543, places=2, written="Why <s> and <UNK>?"):
    problems = [
        Problem(
            statement,
            [
                Number("The share?", value + shift, {"SLIP {a} ~ #1 \\": 7.25}, places),
                Choice("Set?", "{1}", {"=2 ~": "No#"}),
            ],
            ["`WORK` `ING`"],
        )
        for shift in (0, -1)
    ]
    questions = [
        {"title": "Sets / maps", "points": 5, "problems": [as_data(one) for one in problems]},
        {"written": written, "answer": "Because.", "points": 1.5},
    ]
    exam = {"title": "A & <b>", "instructions": "You have *90* minutes.", "questions": questions}
    return with_solutions_apart(exam)


def as_moodle_reads(xml):
    """Return the texts. Moodle's reader drops each piece of one that is only white space."""
    pieces, parser = [], expat.ParserCreate()
    parser.StartElementHandler = lambda name, _: pieces.append("\0")
    parser.CharacterDataHandler = lambda piece: pieces.append(piece if piece.strip() else "")
    parser.Parse(xml, True)
    return "".join(pieces).split("\0")


def quiz_of(exam):
    with zipfile.ZipFile(io.BytesIO(canvas_zip(exam))) as archive:
        manifest = ET.fromstring(archive.read("imsmanifest.xml"))
        return ET.fromstring(archive.read(manifest.find(".//{*}file").get("href")))


def test_moodles_gaps_split_into_the_right_answer_and_each_slip():
    """Moodle ends a gap at }, an option at ~, and an answer at a # that starts no entity."""
    questions = ET.fromstring(moodle_xml(exam_of()))
    assert [q.get("type") for q in questions] == ["category", "cloze", "cloze", "category", "essay"]
    assert questions[0].findtext("category/text").endswith("A & <b>/01 Sets // maps")
    for question, printed in zip(questions[1:3], ["0.65", "-0.35"], strict=True):
        gaps = re.findall(r"\{1:(\w+):(.*?)\}", question.findtext("questiontext/text"))
        assert [kind for kind, _ in gaps] == ["NUMERICAL", "MULTICHOICE_V"]
        number, choice = (
            [[*map(html.unescape, re.split("(?<!&)#", one))] for one in gap.split("~")]
            for _, gap in gaps
        )
        assert number == [[f"={printed}:0.01", "Right."], ["%0%7.25:0.01", "SLIP {a} ~ #1 \\"]]
        assert sorted(choice) == [["%0%=2 ~", "No#"], ["={1}", "Right."]]


def test_canvas_picks_one_variant_of_each_part_and_scores_no_slip():
    quiz = quiz_of(exam_of())
    numbers, choices = quiz.findall(".//{*}section/{*}section")
    assert [points.text for points in quiz.findall(".//{*}points_per_item")] == ["2.5", "2.5"]
    for item, band in zip(numbers.findall("{*}item"), [["0.64", "0.66"], ["-0.36", "-0.34"]]):
        (scoring,) = item.findall(".//{*}respcondition[{*}setvar]")
        assert [end.text for end in scoring.find(".//{*}and")] == band
        assert "".join(item.itertext()).count("If you got 7.25") == 1
    for item in choices.findall("{*}item"):
        (scoring,) = item.findall(".//{*}respcondition[{*}setvar]")
        label = item.find(f".//*[@ident='{scoring.findtext('.//{*}varequal')}']")
        assert label.findtext(".//{*}mattext") == "<div>{1}</div>"
    items = quiz.findall(".//{*}item")
    assert len({item.get("ident") for item in items}) == len(items) == 5
    for item in items:
        links = {link.get("linkrefid") for link in item.findall(".//{*}displayfeedback")}
        assert links == {one.get("ident") for one in item.findall("{*}itemfeedback")}


@pytest.mark.parametrize("system", ["Moodle", "Canvas"])
def test_a_question_is_legible_and_whole_without_our_styles(system):
    if system == "Moodle":
        texts = as_moodle_reads(moodle_xml(exam_of()))
    else:
        texts = [text.text for text in quiz_of(exam_of()).findall(".//{*}mattext")]

    def page_with(words):
        return BeautifulSoup(next(text for text in texts if words in text), "html.parser")

    problem, written = page_with("The share?"), page_with("Why")
    assert "die der" in problem.text and "{1:SA:=x}" in problem.text and "]]>" in problem.text
    assert "WORK ING" in page_with("WORK").text
    assert problem.math and not problem.select("svg, script")
    cells = problem.select("th, td")
    assert len(cells) == 4
    assert all("padding" in cell["style"] and "border" in cell["style"] for cell in cells)
    assert "text-align: right" in cells[0]["style"]
    assert "keyboard's hyphen" in problem.text
    assert "Why <s> and <UNK>?" in written.text
    assert "You have 90 minutes." in problem.text and "You have 90 minutes." in written.text


@pytest.mark.parametrize(
    ("changes", "words", "in_moodle"),
    [
        ({"value": 0.0000182, "places": 7}, "question 1 has the answer 0.0000182", "=0.0000182:"),
        ({"statement": PICTURE}, "picture in question 1", "data:image"),
        ({"written": PICTURE}, "picture in question 2", "data:image"),
    ],
)
def test_what_canvas_would_spoil_stops_its_file_alone(changes, words, in_moodle):
    with pytest.raises(CourseError, match=words):
        canvas_zip(exam_of(**changes))
    assert in_moodle in moodle_xml(exam_of(**changes)).decode()


def test_canvas_takes_four_decimals_and_a_picture_at_an_address():
    quiz = quiz_of(exam_of("![A tree](https://example.org/tree.png)", 0.0182, 4))
    assert quiz.findtext(".//{*}varequal") == "0.0182"
