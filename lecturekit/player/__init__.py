"""Play a Scene in the browser, with or without a kernel."""

from lecturekit.player._controls import Handle
from lecturekit.player._player import Player, explore
from lecturekit.player._upload import Upload

__all__ = ["Handle", "Player", "Upload", "explore"]
