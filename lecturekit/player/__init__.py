"""Play a Scene in the browser, with or without a kernel."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lecturekit.player._player import Player, explore
    from lecturekit.player._upload import Upload
    from lecturekit.player.controls import Handle

# Loaded on first use: a page with no kernel needs `static_page` or `wire`, and no widget.
_HOMES = {"Handle": "controls", "Player": "_player", "Upload": "_upload", "explore": "_player"}

__all__ = ["Handle", "Player", "Upload", "explore"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"lecturekit.player has no {name!r}. It has: {', '.join(__all__)}.")
    return getattr(import_module(f"lecturekit.player.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
