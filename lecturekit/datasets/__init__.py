"""The bundled data, and seeded toy sets."""

from lecturekit.datasets._bundled import load
from lecturekit.datasets._toy import blobs, circles, moons, xor

__all__ = ["blobs", "circles", "load", "moons", "xor"]
