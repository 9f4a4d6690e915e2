"""The bundled data, seeded toy sets, and a reader for your own tables."""

from lecturekit.datasets._bundled import load
from lecturekit.datasets._model_outputs import model_outputs
from lecturekit.datasets._saving import save_table
from lecturekit.datasets._table import read_table
from lecturekit.datasets._toy import blobs, circles, distant_denials, moons, two_clauses, xor

__all__ = [
    "blobs",
    "circles",
    "distant_denials",
    "load",
    "model_outputs",
    "moons",
    "read_table",
    "save_table",
    "two_clauses",
    "xor",
]
