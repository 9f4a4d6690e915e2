"""Checked exercises, one module for each lesson.

Each exercise has `check(function)`, `hint()` and `solution()`. These files hold the answers.
"""

from lecturekit.exercises._checker.exercise import Exercise, exercise
from lecturekit.exercises._checker.loop import loop_exercise
from lecturekit.exercises._checker.task import Task, task

__all__ = ["Exercise", "Task", "exercise", "loop_exercise", "task"]
