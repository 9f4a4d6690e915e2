"""What goes on a slide, where a clicker stops, and what `lecturekit slides` refuses."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturekit import Handle, explore
from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._material import CourseError
from lecturekit.course._record.hook import changes_of
from lecturekit.course._record.outputs import Printed, StoredPlayer
from lecturekit.course._record.record import Record, Result
from lecturekit.course._slides.deck import has_slide_types, slides_of
from lecturekit.course._slides.stops import key_frames, stops_of
from lecturekit.course.command import main
from lecturekit.player.stored_settings import Settings
from lecturekit.scene import Axis, Panel, Scene
from tests.course.authoring import tagged
from tests.lessons.running import LESSONS, is_project


def scene(captions, **options):
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], captions, **options)


def cell(source, how="-", make=new_markdown_cell, **slideshow):
    return make(source, metadata={"slideshow": {"slide_type": how, **slideshow}})


@pytest.fixture
def slides(tmp_path):
    """Return the slides of some cells, as if each `print` had run and given `printed`."""

    def slides(*cells, printed="1\n"):
        nbformat.write(new_notebook(cells=list(cells)), tmp_path / "Title.ipynb")
        lesson = Lesson(tmp_path / "Title.ipynb").edition()
        result = Result([Printed(printed, is_stream=True)])
        return slides_of(Record(lesson, {c: result for c in lesson.cells if "print" in c.source}))

    return slides


def test_a_short_run_stops_everywhere_and_a_long_one_six_times():
    assert key_frames(1) == [0]
    assert key_frames(8) == list(range(8))
    assert key_frames(240) == [0, 48, 96, 143, 191, 239]


def test_key_frames_are_those_that_the_tags_name():
    assert key_frames(240, chosen=[5, -2]) == [0, 5, 238, 239]
    assert key_frames(240, opening=100, chosen=[150]) == [100, 150, 239]
    player = StoredPlayer(b"", 240, 0, None, [], b"", settings={"start": ()})
    with pytest.raises(CourseError, match="cell 3 of a.ipynb, the tag frame:240 names no frame"):
        stops_of(player, Cell(tagged("player", "frame:240"), 3, "a.ipynb"))


def test_a_run_begins_where_it_opens_unless_that_gives_away_the_end():
    assert key_frames(4, opening=2) == [2, 0, 1, 3]
    assert key_frames(3, opening=1) == [1, 2]
    assert key_frames(3, opening=2) == [0, 1, 2]


def test_each_change_of_the_controls_is_a_stop_and_is_undone():
    seen = []

    def view(spot, k=1, size=1):
        seen.append((spot, k, size))
        return scene(["only"])

    player = explore(view, spot=Handle(0.5, 0.5), k=(0, 5), size={"small": 1, "large": 9})
    changes = [{"k": 3, "size": "large"}, {"spot": [0.1, 0.2]}]
    settings = Settings(player, quick=True, changes=changes)
    seen.clear()
    made = changes_of(settings)
    assert [change.setting in settings.held for change in made] == [True, True]
    assert {((0.5, 0.5), 3, 9), ((0.1, 0.2), 1, 1)} <= set(seen)
    assert seen[-1] == ((0.5, 0.5), 1, 1)
    with pytest.raises(ValueError, match="no control 'eta'. It has: spot, k, size"):
        Settings(player, changes=[{"eta": 1}])
    with pytest.raises(ValueError, match="'k' cannot be 9"):
        Settings(player, changes=[{"k": 9}])


def test_slide_types_choose_what_is_shown_and_what_is_said(slides):
    cells = [
        cell("## Rule\n\nShown.", "slide"),
        cell("Later.", "fragment"),
        cell("Said.\n\nIt follows that:", "notes"),
        cell("Gone.", "skip"),
        cell("$$a = b$$", "subslide", heading="Proof"),
        cell("More.", "subslide"),
    ]
    first, second, third = slides(*cells)
    assert [(b.html.strip(), b.on_click) for b in first.blocks] == [
        ("<p>Shown.</p>", False),
        ("<p>Later.</p>", True),
    ]
    assert (first.notes, second.notes) == (["<p>Said.</p>\n<p>It follows that:</p>\n"], [])
    assert (second.heading, second.section, third.heading) == ("Proof", "Rule", "Rule")
    assert "<math" in second.blocks[0].html


def test_a_slide_shows_its_own_text_and_the_prose_becomes_the_note(slides):
    text = "## Rule\n\nShort.<!-- to myself -->"
    (slide,) = slides(cell("## Rule\n\nLong.", "slide", text=text))
    assert (slide.heading, slide.blocks[0].html, slide.notes) == (
        "Rule",
        "<p>Short.</p>",
        ["<p>Long.</p>"],
    )


def test_a_slides_text_keeps_from_students_what_prose_would(tmp_path):
    text = "Short.<!-- SECRET -->\n\n<details><summary>Answer</summary>SECRET</details>"
    cells = [cell("Long.", "slide", text=text), tagged("md Explain.", "written")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "a.ipynb")
    published = json.dumps(Lesson(tmp_path / "a.ipynb").edition().notebook)
    assert "Short." in published and "SECRET" not in published


def test_long_source_goes_on_several_slides_and_printed_text_stays_text(slides):
    source = cell(
        'def long():\n    """' + "Words.\n    " * 20 + '"""' + "\n    pass" * 8,
        "slide",
        new_code_cell,
    )
    printing = cell("print(text)", "slide", new_code_cell)
    *parts, printed = slides(source, printing, printed="<b>$5</b>\n")
    assert [part.blocks[0].html.count("\n") + 1 for part in parts] == [15, 15]
    assert {part.heading for part in parts} == {"<code>long</code>"}
    assert '<span class="k">pass</span>' in parts[1].blocks[0].html
    assert "&lt;b&gt;$5&lt;/b&gt;" in printed.blocks[-1].html
    for tag, left in [("hide-input", "printed"), ("hide-stdout", "highlight")]:
        printing.metadata.tags = [tag]
        (block,) = slides(printing)[0].blocks
        assert block.html.startswith(f'<pre class="{left}"')


def test_a_notebook_without_slide_types_is_cut_at_its_headings_and_where_a_slide_is_full(slides):
    printing = new_code_cell("print(1)")
    prose = "## Regel\nKurz.\n\n## Mehr\n\n" + "\n\n".join(["Ein Satz. " * 25] * 3)
    made = slides(new_markdown_cell(prose), new_code_cell("x = 1"), printing)
    assert [slide.heading for slide in made] == ["Regel", "Mehr", "Mehr"]
    shown = "".join(block.html for slide in made for block in slide.blocks)
    assert shown.count("Ein Satz.") == 75
    assert ">print<" in shown
    assert ">x<" not in shown


@pytest.mark.parametrize("path", [p for p in LESSONS if not is_project(p)], ids=lambda p: p.stem)
def test_every_cell_of_a_lesson_has_a_slide_type(path):
    assert has_slide_types(lesson := Lesson(path))
    assert not [cell.id for cell in lesson.cells if not cell.slideshow]
    types = [cell.slide_type for cell in lesson.cells]
    assert "subslide" not in types, "jupyterlab-deck skips some. Use Slide."


@pytest.fixture
def build(tmp_path):
    """Return the command, for two lessons with no code, which need no kernel."""
    for name in ("01_a", "02_b"):
        title = new_markdown_cell(f"# Lesson <{name[:2]}>\n\n- one\n- two")
        nbformat.write(new_notebook(cells=[title]), tmp_path / f"{name}.ipynb")
    return lambda *more: main(["slides", str(tmp_path / "out"), "--lessons", str(tmp_path), *more])


def test_one_lesson_at_a_time_adds_to_the_folder(build, tmp_path, capsys):
    assert build("--only", "01", "--pdf") == build("--only", "02") == 0
    assert "No cell of 02_b.ipynb has the slide type Slide" in capsys.readouterr().out
    index = (tmp_path / "out/index.html").read_text("utf-8")
    for name in ("01_a.html", "01_a.pdf", "02_b.html"):
        assert f'href="{name}"' in index
        assert (tmp_path / "out" / name).exists()
    assert "Lesson &lt;01&gt;" in index


def test_slides_overwrite_neither_a_site_nor_anything_else(build, tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text("mine", "utf-8")
    (tmp_path / "out/.lecturekit-site.json").write_text('{"files": ["index.html"]}', "utf-8")
    assert build() == 1
    assert "index.html exists" in capsys.readouterr().err
    assert (tmp_path / "out/index.html").read_text("utf-8") == "mine"


def rewrite(folder, name, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / f"{name}.ipynb")


def published(folder):
    return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}


@pytest.mark.parametrize("only", ["01", "02"])
@pytest.mark.parametrize("listing_is_old", [False, True])
def test_a_cell_made_private_leaves_every_deck_and_pdf(build, tmp_path, only, listing_is_old):
    title = tagged("md # One", "lecture:week")
    secret = tagged("md SECRET", "lecture:week")
    rewrite(tmp_path, "01_a", title, secret)
    assert build("--pdf") == 0
    before = published(tmp_path)
    assert b"SECRET" in before["lecture_week.html"] and b"lecture-notes.pdf" in before["index.html"]
    if listing_is_old:
        listing = {"format": 1, "files": json.loads(before[".lecturekit-slides.json"])["files"]}
        (tmp_path / "out/.lecturekit-slides.json").write_text(json.dumps(listing))
    secret.metadata.tags.append("private")
    rewrite(tmp_path, "01_a", title, secret)
    assert build("--pdf", "--only", only) == 0
    after = published(tmp_path)
    assert set(before) - set(after) == {"lecture_week.html", "lecture-notes.pdf"}
    assert after["01_a.pdf"] != before["01_a.pdf"]
    assert not [name for name in after if b"SECRET" in after[name]]
    assert b"lecture-notes" not in after["index.html"] and b"02_b.pdf" in after["index.html"]


def test_what_is_current_stays_and_a_lesson_that_is_gone_goes(build, tmp_path, capsys):
    rewrite(tmp_path, "01_a", tagged("md # One", "lecture:week"))
    assert build("--pdf") == 0
    before = published(tmp_path)
    assert build("--pdf", "--only", "02") == 0
    assert published(tmp_path)["index.html"] == before["index.html"]
    assert set(published(tmp_path)) == set(before)
    (tmp_path / "02_b.ipynb").unlink()
    assert build("--only", "01") == 0
    assert "Removed 02_b.html, lecture-notes.pdf" in capsys.readouterr().out
    left = {".lecturekit-slides.json", "index.html", "01_a.html", "lecture_week.html"}
    assert set(published(tmp_path)) == left
