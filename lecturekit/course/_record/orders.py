"""What a build tells the hook about each cell, and what the hook reports back."""

from typing import Any, NamedTuple

from lecturekit.course._record.outputs import StoredPlayer

# The variable that names a folder in which both are passed, under these names.
MAILBOX, ORDERS, REPORT = "LECTUREKIT_MAILBOX", "orders", "report"
# In place of a player the kernel displays this type, with the player's number.
PLAYER = "application/vnd.lecturekit.player+json"


class Orders(NamedTuple):
    """A cell's code, and all else of it that bears on a run. Together they key a lesson's run."""

    code: str
    may_fail: bool
    exercises: list[str]  # the expression for each whose hints and solution are to be shown
    # The rest is about the cell's result, if that is a player.
    declared: dict[str, Any]  # the `values`, `probes` and `most` of its `Settings`
    changes: list[dict[str, Any]]  # of its controls, on a slide
    links: list[str]  # the addresses of those below that may be its own
    is_quick: bool
    settings_folder: str
    stills: list[int]
    cover: int | None


class Report(NamedTuple):
    players: dict[int, StoredPlayer]  # those that the cell displayed, by their numbers
    help: str  # Markdown
    modules: list[str]  # the paths of those imported so far that no installed version covers
