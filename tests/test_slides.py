"""What goes on a slide, where a clicker stops, and what `lecturekit slides` refuses."""

import sys
from pathlib import Path

import nbformat
import pytest
from lecturekit.course._slides._key_frames import STOPS, key_frames, show_stops
from lecturekit.course._slides._outline import has_slides, outlined, slide_type
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturekit import Handle, explore
from lecturekit.course._command import main
from lecturekit.course._slides import _key_frames
from lecturekit.course._slides._deck import slides_of
from lecturekit.player._settings import Settings
from lecturekit.scene import Axis, Panel, Question, Scene
from tests.lessons.running import LESSONS, cells_of, is_project

LONG = [f"Epoch {number}." for number in range(240)]


def scene(captions, **options):
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], captions, **options)


def cell(source, how="-", make=new_markdown_cell, **slideshow):
    return make(source, metadata={"slideshow": {"slide_type": how, **slideshow}})


def test_a_short_run_stops_everywhere_and_a_long_one_six_times():
    assert key_frames(scene(LONG[:1])) == [0]
    assert key_frames(scene(LONG[:8])) == list(range(8))
    assert key_frames(scene(LONG)) == [0, 48, 96, 143, 191, 239]


def test_key_frames_are_those_that_something_points_to():
    captions = [*LONG[:77], "Epoch 77. The loss turns.", *LONG[78:]]
    asked = {200: [Question("Next?", {"a": "", "b": ""}, "a")]}
    frames = key_frames(scene(captions, questions=asked), "**Notice** the kink at epoch 13.")
    assert frames == [0, 13, 77, 200, 201, 239]
    assert key_frames(scene(LONG), chosen=[5, -2]) == [0, 5, 238, 239]
    assert key_frames(scene(LONG, start=100), chosen=[150]) == [100, 150, 239]
    with pytest.raises(ValueError, match="frame:240 names no frame"):
        key_frames(scene(LONG), chosen=[240])


def test_a_run_begins_where_it_opens_unless_that_gives_away_the_end():
    assert key_frames(scene(LONG[:4], start=2)) == [2, 0, 1, 3]
    assert key_frames(scene(LONG[:3], start=1)) == [1, 2]
    assert key_frames(scene(LONG[:3], start=-1)) == [0, 1, 2]


def test_each_change_of_the_controls_is_a_stop_and_is_undone(monkeypatch):
    shown, seen = [], []
    monkeypatch.setattr(_key_frames, "display", lambda data, raw: shown.append(data[STOPS]))

    def view(spot, k=1, size=1):
        seen.append((spot, k, size))
        return scene(["only"])

    player = explore(view, spot=Handle(0.5, 0.5), k=(0, 5), size={"small": 1, "large": 9})
    changes = [{"k": 3, "size": "large"}, {"spot": [0.1, 0.2]}]
    settings = Settings(player, quick=True, changes=changes)
    seen.clear()
    show_stops(settings, "", [], False)
    assert all(tuple(stop["setting"]) in settings.held for stop in shown[0]["stops"])
    labels = [stop["label"] for stop in shown[0]["stops"]]
    assert labels == ["", "k = 3, size = large", "spot = [0.1, 0.2]"]
    assert {((0.5, 0.5), 3, 9), ((0.1, 0.2), 1, 1)} <= set(seen)
    assert seen[-1] == ((0.5, 0.5), 1, 1)
    with pytest.raises(ValueError, match="no control 'eta'. It has: spot, k, size"):
        Settings(player, changes=[{"eta": 1}])
    with pytest.raises(ValueError, match="'k' cannot be 9"):
        Settings(player, changes=[{"k": 9}])


def test_slide_types_choose_what_is_shown_and_what_is_said():
    cells = [
        cell("## Rule\n\nShown.", "slide"),
        cell("Later.", "fragment"),
        cell("Said.\n\nIt follows that:", "notes"),
        cell("Gone.", "skip"),
        cell("$$a = b$$", "subslide", heading="Proof"),
        cell("More.", "subslide"),
    ]
    first, second, third = slides_of(cells, Path(), "Title")
    assert [(b.html.strip(), b.on_click) for b in first.blocks] == [
        ("<p>Shown.</p>", False),
        ("<p>Later.</p>", True),
    ]
    assert (first.notes, second.notes) == (["<p>Said.</p>\n"], ["<p>It follows that:</p>\n"])
    assert (second.heading, second.section, third.heading) == ("Proof", "Rule", "Rule")
    assert "<math" in second.blocks[0].html


def test_long_source_goes_on_several_slides_and_printed_text_stays_text():
    source = cell(
        'def long():\n    """' + "Words.\n    " * 20 + '"""' + "\n    pass" * 8,
        "slide",
        new_code_cell,
    )
    printing = cell("print(text)", "slide", new_code_cell)
    printing.outputs = [new_output("stream", text="<b>$5</b>\n")]
    *parts, printed = slides_of([source, printing], Path(), "Title")
    assert [part.blocks[0].html.count("\n") + 1 for part in parts] == [15, 15]
    assert {part.heading for part in parts} == {"The code: <code>long</code>"}
    assert '<span class="k">pass</span>' in parts[1].blocks[0].html
    assert "&lt;b&gt;$5&lt;/b&gt;" in printed.blocks[-1].html
    for tag, left in [("hide-input", "printed"), ("hide-stdout", "highlight")]:
        printing.metadata.tags = [tag]
        (block,) = slides_of([printing], Path(), "Title")[0].blocks
        assert block.html.startswith(f'<pre class="{left}"')


def test_a_notebook_without_metadata_is_outlined_by_rule():
    prose = "## Rule\nA long story.\n\nSo:\n\n$$a\n\n= b$$\n\n**Predict:** why?"
    cells = [
        new_markdown_cell(prose),
        new_code_cell("import numpy\nx = f(\n    1,\n)"),
        new_code_cell("animate(x)"),
        new_markdown_cell("**Notice** this.\n\n## Exercises\n\n- Do it."),
    ]
    assert [(part.source[:7], slide_type(part)) for part in outlined(cells)] == [
        ("## Rule", "slide"),
        ("A long ", "notes"),
        ("So:", "-"),
        ("$$a\n\n= ", "-"),
        ("**Predi", "subslide"),
        ("import ", "skip"),
        ("animate", "fragment"),
        ("**Notic", "notes"),
        ("## Exer", "skip"),
        ("- Do it", "skip"),
    ]


@pytest.mark.parametrize("path", [p for p in LESSONS if not is_project(p)], ids=lambda p: p.stem)
def test_every_cell_of_a_lesson_has_a_slide_type(path):
    cells = cells_of(path)
    assert has_slides(cells)
    assert not [cell.id for cell in cells if "slideshow" not in cell.metadata]
    assert "subslide" not in map(slide_type, cells), "jupyterlab-deck skips some. Use Slide."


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


def test_a_handout_without_typst_says_what_to_install(build, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert build("--pdf") == 1
    assert "pip install typst" in capsys.readouterr().err
