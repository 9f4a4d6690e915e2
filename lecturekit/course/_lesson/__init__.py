"""One reading of a notebook: the author's `Lesson`, and the `Edition` that students get of it."""

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import holds_exercises
from lecturekit.course._lesson.edition import Edition
from lecturekit.course._lesson.files import file_of
from lecturekit.course._lesson.lesson import Lesson
from lecturekit.course._lesson.links import links_by_player, links_in, without_links
from lecturekit.course._lesson.markdown import folds_in, without_comments, without_folds
from lecturekit.course._lesson.modules import check_modules, practice_modules
from lecturekit.course._lesson.pictures import with_addresses, without_title_picture
from lecturekit.course._lesson.players import ends_in_player, is_only_call
from lecturekit.course._lesson.questions import Question

__all__ = [
    "Cell",
    "Edition",
    "Lesson",
    "Question",
    "check_modules",
    "ends_in_player",
    "file_of",
    "folds_in",
    "holds_exercises",
    "is_only_call",
    "links_by_player",
    "links_in",
    "practice_modules",
    "with_addresses",
    "without_comments",
    "without_folds",
    "without_links",
    "without_title_picture",
]
