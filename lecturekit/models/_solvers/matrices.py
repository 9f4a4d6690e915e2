"""OLD NAME."""

# ruff: noqa
from lecturekit.models.matrices import Array, Matrix, with_bias
