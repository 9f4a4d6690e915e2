"""OLD NAME."""

# ruff: noqa
from lecturekit.models.runs import Ending
