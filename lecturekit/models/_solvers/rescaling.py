"""OLD NAME."""

# ruff: noqa
from lecturekit.models.rescaling import Rescaled
