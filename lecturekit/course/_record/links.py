"""Check a lesson's "show me" links against its players, with no kernel."""

from collections.abc import Mapping

from lecturekit.course._lesson import Edition, links_by_player
from lecturekit.player import Player
from lecturekit.player.links import read_link


def check_links(lesson: Edition, players: Mapping[str, Player]) -> None:
    """Raise a CourseError for a link that leads nowhere. `players` are by their cells' ids.

    Their controls must be as the cells left them.
    """
    with_player = [cell for cell in lesson.cells if cell.id in players]
    moved = set()
    for cell, written in links_by_player(lesson.cells, with_player):
        source = players[cell.id].source
        moved.add(source)
        try:
            link = read_link(written.address, source)
            link.frame_in((source.at(link.values) if link.values else source).scene)
        except ValueError as error:
            raise written.refusal(str(error)) from None
    for source in moved:
        source.build()  # for a function that keeps what it last trained
