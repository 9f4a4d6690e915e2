"""OLD NAME."""

# ruff: noqa
from lecturekit.models.base import Classifier, Model
