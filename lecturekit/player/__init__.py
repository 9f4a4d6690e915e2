"""Play a Scene in the browser, with or without a kernel."""

from lecturekit.player._player import Player, explore
from lecturekit.player._upload import Upload
from lecturekit.player.controls import Handle

__all__ = ["Handle", "Player", "Upload", "explore"]
