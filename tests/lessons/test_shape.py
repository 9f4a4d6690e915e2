"""The shape that every notebook has, read without running it."""

import ast
import re

import numpy as np
import pytest

from lecturekit.course._lesson import Lesson
from tests.lessons.estimate import minutes
from tests.lessons.running import LESSONS, cells_of, is_project
from tests.selection import number_of

each_lesson = pytest.mark.parametrize(
    "path", [p for p in LESSONS if not is_project(p)], ids=lambda path: path.stem
)


def test_every_notebook_has_a_number_of_its_own():
    assert len({number_of(path.stem) for path in LESSONS}) == len(
        list(LESSONS[0].parent.glob("*.ipynb"))
    )


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_notebook_is_stored_without_outputs(path):
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells_of(path))


@each_lesson
def test_notebook_has_the_parts_of_a_lesson(path):
    cells = cells_of(path)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert f"](../figures/{path.stem}.png)" in cells[0].source
    tags = [tag for cell in cells for tag in cell.metadata.get("tags", [])]
    assert sum(tag.startswith("cover") for tag in tags) == 1
    assert {"predict", "try", "summary"} <= set(tags)
    for cell in cells:
        for tag, start in [("predict", "**Predict"), ("try", "**Try")]:
            is_tagged = tag in cell.metadata.get("tags", [])
            assert cell.source.count(start) == is_tagged, cell.id
    for part in ["**Predict", "**Notice", "**Try", "## Summary", "**Further reading"]:
        assert part in prose
    tries = re.findall(r"^\*\*Try\b.*\n\n(.*)", prose, re.MULTILINE)
    assert set(tries) == {"<details><summary>Answer</summary>"}
    assert not re.findall(r"\b[xyp]_i\b", prose), "An example's number is raised: x^{(i)}."
    questions = re.split(r"\n\*\*\d\. ", prose.split("## Questions")[1])[1:]
    assert 3 <= len(questions) <= 5
    for question in questions:
        assert question.count("✓ **Right.**") == 1
        assert question.count("✗ **No.**") == question.count("<details>") - 1 >= 2


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_source_or_a_player_ends_its_cell_and_so_is_shown(path):
    for cell in (cell for cell in cells_of(path) if cell.cell_type == "code"):
        earlier = [ast.unparse(statement) for statement in ast.parse(cell.source).body[:-1]]
        assert not [s for s in earlier if s.startswith(("show_source(", "animate(", "explore("))]


def test_the_places_of_the_right_answers_follow_no_pattern():
    places = []
    for path in LESSONS:
        prose = "\n".join(cell.source for cell in cells_of(path)).partition("## Questions")[2]
        questions = re.split(r"\n\*\*\d\. ", prose)[1:4]
        places += [[q.split("✓")[0].count("✗") for q in questions]] if questions else []
    assert {first for first, *_ in places} >= {0, 1, 2}
    assert sum(len(set(three)) == 3 for three in places) < len(places) / 2
    assert all(0.2 < np.mean(np.equal(places, place)) < 0.45 for place in range(3))


@each_lesson
def test_the_main_path_takes_about_an_hour_and_the_lesson_gives_its_estimate(path):
    lesson = Lesson(path)
    main, optional = minutes(lesson, optional=False), minutes(lesson, optional=True)
    assert main <= 70
    stated = f"About {main} minutes"
    if optional:
        stated += f", and {optional} more for the optional"
    assert any(stated in cell.source for cell in lesson.cells[:4]), stated
    for cell in (cell for cell in lesson.cells if cell.heading):
        assert cell.has("optional") == cell.heading[1].endswith("(optional)"), cell.id


@each_lesson
def test_the_set_up_is_one_collapsed_cell_and_a_player_follows_at_once(path):
    set_up, first, *others = (cell for cell in cells_of(path) if cell.cell_type == "code")
    assert "setup" in set_up.metadata["tags"] and set_up.metadata["jupyter"]["source_hidden"]
    assert not any("setup" in cell.metadata.get("tags", []) for cell in [first, *others])
    assert re.search(r"\b(animate|explore)\(", first.source)


@each_lesson
def test_the_first_exercise_comes_within_the_first_half(path):
    sources = [cell.source for cell in cells_of(path)]
    first = next(i for i, source in enumerate(sources) if ".check(" in source)
    assert first < len(sources) / 2


@each_lesson
def test_a_notice_is_tagged_and_stands_below_what_it_speaks_of(path):
    has_run_since_predict = True
    for cell in cells_of(path):
        tags = cell.metadata.get("tags", [])
        assert ("**Notice" in cell.source) == ("notice" in tags), cell.id
        if "notice" in tags:
            assert has_run_since_predict, cell.id
        if "predict" in tags or cell.cell_type == "code":
            has_run_since_predict = cell.cell_type == "code"


@each_lesson
def test_any_section_can_be_dropped(path):
    """What a section uses comes from itself, from the set-up or from a cell tagged `shared`."""
    lesson, section, sections = Lesson(path), 0, {}
    for cell in lesson.cells:
        section += bool(cell.heading and (cell.heading[0] == 2 or cell.has("optional")))
        sections[cell] = section
    borrowed = {
        f"{statement.cell.id} takes {name} from {source.cell.id}"
        for statement in lesson.code
        for name, source in statement.needs.items()
        if sections[source.cell] not in (0, sections[statement.cell])
        and not source.cell.has("shared")
    }
    assert not borrowed
    assert not [
        s.text
        for s in lesson.code
        if s.is_import and sections[s.cell] and not s.cell.has("needs-jupyter")
    ]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_students_get_all_of_a_notebook_even_beside_a_lecturers_own_exercise(path):
    lesson = Lesson(path)
    assert not lesson.withholding()
    for cell in (cell for cell in lesson.cells if "<details" in cell.source):
        assert cell.has("predict", "try", "practice"), cell.id
