"""Readable classification algorithms, and a player that animates them."""

from importlib import import_module
from typing import Any

# Loaded on first use: scikit-learn and the widgets take seconds to import.
_HOMES = {
    "animate": "lecturekit.views._animate",
    "explore": "lecturekit.player",
    "Handle": "lecturekit.player",
    "Player": "lecturekit.player",
    "PointSet": "lecturekit.scene",
    "practice": "lecturekit.problems.page",
    "show_source": "lecturekit._source",
}
_PARTS = (
    "datasets",
    "exercises",
    "features",
    "metrics",
    "models",
    "problems",
    "project",
    "scene",
    "views",
)

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name in _PARTS:
        return import_module(f"lecturekit.{name}")
    raise AttributeError(f"lecturekit has no {name!r}. It has: {', '.join(__dir__())}.")


def __dir__() -> list[str]:
    return [*_HOMES, *_PARTS]
