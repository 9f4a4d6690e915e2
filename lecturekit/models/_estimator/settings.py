"""OLD NAME."""

# ruff: noqa
from lecturekit._arguments import check_choice, check_count, check_positive
from lecturekit.models.runs import starting_weights
