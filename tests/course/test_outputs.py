"""The site, a deck and the notes of a notebook with every kind of output."""

import re
import shutil
import subprocess
from html import unescape

import pytest
from bs4 import BeautifulSoup
from tqdm import tqdm

from lecturekit.course._record.outputs import Printed
from lecturekit.course._record.reading import Reader
from lecturekit.course.command import main
from tests.course.every_output import LONG_WORD, write_every_output

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is missing")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    write_every_output(folder)
    assert main(["site", str(folder / "site"), "--lessons", str(folder)]) == 0
    assert main(["slides", str(folder / "slides"), "--lessons", str(folder), "--pdf"]) == 0
    return folder


@pytest.fixture(scope="module", params=["site/lessons/outputs.html", "slides/outputs.html"])
def page(built, request):
    return BeautifulSoup((built / request.param).read_bytes(), "html.parser")


def text_of_notes(built, *options):
    return subprocess.check_output(
        ["pdftotext", *options, built / "slides/outputs.pdf", "-"]
    ).decode()


def check_words(text):
    text = " ".join(text.split())
    assert re.search("Before the slider.*A control stands here .* k is 3", text)
    for words in ["The HTML form", "On stderr UserWarning: Mind the gap", "This output shows when"]:
        assert words in text
    for junk in ["IPython", "object at", "\x1b", "ipykernel", "interactive("]:
        assert junk not in text


@pytest.mark.subprocess
def test_a_page_and_a_deck_show_the_same_forms(page):
    check_words(page.body.get_text(" "))
    kinds = [
        re.match(r"data:image/(\w+)", img["src"])[1]
        for img in page.select("img[src]:not(.lk-poster)")
    ]
    assert kinds == ["gif", "png", "svg"]  # The PNG is the one that a cell drew, and not `Both`'s.
    assert page.select(".animation") and not page.select("link[href^=http]")
    assert len(page.select(".lk-static, .player")) == 2
    assert len(page.select(".math > svg")) == 2


@pytest.mark.subprocess
def test_the_formulas_of_a_lecturers_problems_are_typeset(page, built):
    review = BeautifulSoup((built / "site/review.html").read_bytes(), "html.parser")
    for one in (page, review):
        pool = one.select_one("[data-pool]")["data-pool"]
        assert "<svg" in pool and "<mfrac>" in pool


@pytest.mark.subprocess
@needs_poppler
def test_the_notes_show_those_forms_too_and_a_still_of_the_animation(built):
    check_words(text_of_notes(built))
    images = subprocess.check_output(
        ["pdfimages", "-list", built / "slides/outputs.pdf"], text=True
    )
    assert re.findall(r"image +(\d+) +(\d+)", images) == [
        ("120", "60"),
        ("400", "200"),
        ("120", "60"),
    ]


@pytest.mark.subprocess
@needs_poppler
def test_no_word_of_the_notes_overprints_another_or_leaves_the_page(built):
    box = r'<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*?)</word>'
    seen = []
    for sheet in text_of_notes(built, "-bbox").split("<page ")[1:]:
        words = [(*map(float, found[:4]), unescape(found[4])) for found in re.findall(box, sheet)]
        assert max(word[2] for word in words) < 528  # A4 less the margin, in points
        for number, (left, top, right, _, text) in enumerate(words):
            beside = [other for other in words[:number] if abs(other[1] - top) < 2]
            assert not [other for other in beside if other[0] < right - 1 and left + 1 < other[2]]
            seen.append(text)
    assert {f"measurement_{n}" for n in range(14)} <= set(seen)
    assert "".join(seen).replace("\N{ZERO WIDTH SPACE}", "").count(LONG_WORD) == 3
    assert "The plot is thin, and yet" in text_of_notes(built, "-layout")


@pytest.mark.parametrize("leave", [True, False])
@pytest.mark.parametrize("counted", [True, False])
def test_progress_bars_are_dropped_and_other_text_is_kept(leave, counted):
    class Stream(list):
        write = list.append

    written = Stream(["Before\n"])
    steps = range(3) if counted else iter(range(3))
    for _ in tqdm(steps, "Fitting", file=written, leave=leave, mininterval=0):
        pass
    written.append("After: 50% | done\n")
    for pieces in (written, ["".join(written)]):
        stream = [{"output_type": "stream", "name": "stderr", "text": text} for text in pieces]
        (output,) = Reader().read(stream)
        assert list(filter(None, output.text.splitlines())) == ["Before", "After: 50% | done"]


def test_a_value_in_angle_brackets_is_kept_if_it_has_no_other_form():
    value = {"output_type": "execute_result", "data": {"text/plain": "<Node 3>"}}
    assert Reader().read([value]) == [Printed("<Node 3>")]
