"""Courses that earlier releases wrote and marked: one by `nbgrader autograde`, one by `mark`.

In both, Ann made a slip, and a person gave her 1.5 points for it and a comment. Bo answered
nothing but replaced `homework.mark`, which earned him 7 of 7 then.
"""

import zipfile
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from lecturekit.course.command import main
from tests.course.homework_class import NAME, RIGHT, hand_in

STORED = sorted(Path(__file__).with_name("stored").glob("course-*.zip"))


@pytest.mark.subprocess
@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_a_course_is_marked_anew_and_keeps_what_a_person_entered(stored, tmp_path):
    course = tmp_path / "course"
    with zipfile.ZipFile(stored) as archive:
        archive.extractall(course)
    with Gradebook(f"sqlite:///{course}/gradebook.db", "classification") as book:
        assert [book.find_submission(NAME, who).score for who in ("ann", "bo")] == [6.5, 7]

    hand_in(course, NAME, "cy", RIGHT)  # in the notebook that was handed out then
    assert main(["mark", str(course), NAME, str(course / "submitted"), "--trust"]) == 0
    with Gradebook(f"sqlite:///{course}/gradebook.db", "classification") as book:
        marks = {one.student.id: one.score for one in book.assignment_submissions(NAME)}
    assert marks == {"ann": 6.5, "bo": 0, "cy": 7}
    assert "bo,bo,0.0," in (course / "marked" / NAME / "grades.csv").read_text("utf-8")
    page = (course / "feedback/ann" / NAME / f"{NAME}.html").read_text("utf-8")
    assert "Nearly:" in page and "That is the accuracy." in page
