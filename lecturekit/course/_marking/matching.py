"""Which rows of a roster are a sender's. Where that is in doubt, none are."""

import html
import re
from collections import Counter
from functools import cache
from unicodedata import normalize

from lecturekit.course._marking.downloads import Sender, safe_name
from lecturekit.course._marking.roster import Roster, Row, letters, participant_in
from lecturekit.course._material import CourseError

_NOT_IN_FOLDER_NAMES = re.compile(r"""[\0-\x1f\x7f&<>"`|':\\/]""")
_PLAIN_STATUSES = {"Submitted for grading", "Submitted for grading - Graded"}


def match(roster: Roster, senders: dict[str, Sender]) -> dict[str, list[Row]]:
    """Return the rows of each sender: one, or a team's. No row belongs to two senders."""
    found = {student: _rows_of(roster, sender) for student, sender in senders.items()}
    column = _group_column(roster)
    if column is not None:
        # Since Moodle 4.1 a group has one folder. Before, each member had a copy. The true form
        # fits all the folders, and the other at most a few, by chance.
        of_moodle = {one: sender for one, sender in senders.items() if sender.system == "Moodle"}
        teams = {one: _members_of(roster, sender, column) for one, sender in of_moodle.items()}
        as_members = sum(bool(found[one]) for one in of_moodle)
        as_teams = sum(map(bool, teams.values()))
        if as_teams > as_members:
            found |= teams
        elif as_teams == as_members:
            found |= {one: [] for one in of_moodle}
    claims = Counter(id(row) for rows in found.values() for row in rows)
    return {
        student: rows
        for student, rows in found.items()
        if rows and all(claims[id(row)] == 1 for row in rows)
    }


def check_match(roster: Roster, senders: dict[str, Sender]) -> None:
    """Stop, with the reason, if nobody in a download can be tied to the roster."""
    if not senders or match(roster, senders):
        return
    sender = next(iter(senders.values()))
    if sender.system == "Canvas" and not sender.number:
        reason = (
            "Canvas's gradebook lacks the codes of anonymous grading. Mark without --roster, and "
            "enter the marks in SpeedGrader."
        )
    elif sender.system == "Canvas":
        reason = (
            "Give this course's gradebook, as Canvas exports it. It does not say who is in which "
            "group, so mark a group assignment without --roster, and enter each group's mark."
        )
    elif roster.system == sender.system == "Moodle":
        reason = (
            "Give this assignment's own worksheet. If that is in another language and the work "
            "is by groups, name the groups' column with --names."
        )
    else:
        reason = "Each name must stand in it exactly, and once. Name their column with --names."
    raise CourseError(
        f"Nobody in the download, such as {sender.name!r}, is on the roster. {reason}"
    )


def _rows_of(roster: Roster, sender: Sender) -> list[Row]:
    if sender.system == roster.system == "Moodle":
        rows = [row for row in roster.people if _is_participant(roster, row, sender)]
    elif sender.system == roster.system == "Canvas":
        rows = [row for row in roster.people if _is_canvas_user(roster, row, sender)]
    elif sender.system == "plain" or (sender.system, roster.system) == ("Moodle", "plain"):
        rows = [
            row
            for row in roster.people
            if any(_is_called(row[i], sender) for i in roster.name_columns)
        ]
    else:
        rows = []
    return rows if len(rows) == 1 else []


def _group_column(roster: Roster) -> int | None:
    """A worksheet has one only if the work is by groups. A column before it may share its title."""
    if roster.system != "Moodle":
        return None
    if roster.named.names and roster.name_columns[0] > 1:  # Identifier and name come first.
        return roster.name_columns[0]
    return max(roster.titled("Group"), default=None)


def _members_of(roster: Roster, team: Sender, column: int) -> list[Row]:
    """The worksheet lacks a group's number, so its name must fit that group and no other."""
    rows = [row for row in roster.people if _is_filed_as(row[column], team.name)]
    shared = [column, *roster.titled("Last modified (submission)")]
    groups = {tuple(row[i] for i in shared) for row in rows}
    return rows if len(groups) == 1 else []


def _is_participant(roster: Roster, row: Row, sender: Sender) -> bool:
    word, number = participant_in(roster.id_of(row)) or ("", "")
    if number != sender.number:
        return False
    names = [roster.full_name_of(row), word]  # Anonymous work bears only that word.
    column = _group_column(roster)
    if column is not None:
        names = [f"{row[column].strip()}-{name}" for name in names]
        return any(_is_filed_as(name, sender.name) for name in names)
    # Before Moodle 4.1, a download for one group had its name in front of each student's.
    ends = [sender.name[dash.end() :] for dash in re.finditer("-", sender.name)]
    return any(_is_filed_as(name, filed) for name in names for filed in [sender.name, *ends])


def _is_filed_as(name: str, filed: str) -> bool:
    return bool(name) and " ".join(filed.split()) in _folder_names(name)


@cache
def _folder_names(name: str) -> set[str]:
    """Return what Moodle may call a folder. It escapes a group's name as HTML first."""
    texts = name, html.escape(name, quote=False)
    cleaned = (_NOT_IN_FOLDER_NAMES.sub("", text.replace("_", " ")) for text in texts)
    return {" ".join(safe_name(text).split()) for text in cleaned}


def _is_canvas_user(roster: Roster, row: Row, sender: Sender) -> bool:
    """A group's file has one member's number with the group's name, so the name must agree."""
    is_named = letters(roster.full_name_of(row)) == letters(sender.name)
    return is_named and roster.id_of(row) == sender.number


def _is_called(cell: str, sender: Sender) -> bool:
    """Only case and spacing may differ. Moodle's folder "3" is a group's, and no student's id."""
    if sender.system == "Moodle":
        return _is_filed_as(cell, sender.name) and not sender.name.isdecimal()
    return normalize("NFC", cell).lower().split() == normalize("NFC", sender.name).lower().split()


def status_of(roster: Roster, row: Row, sender: Sender) -> str:
    """Return Moodle's word on a submission, unless it is known to say only "handed in"."""
    if roster.system != "Moodle":
        return ""
    if roster.titled("Status"):
        status = row[roster.titled("Status")[-1]].strip()
        return "" if status in _PLAIN_STATUSES else status
    # In any language it stands before the mark, among names, addresses and numbers.
    name = roster.full_name_of(row)
    cells = [
        cell
        for cell in map(str.strip, row[1 : roster.column])
        if not _is_filed_as(cell, sender.name) and not re.fullmatch(r"(\S*[@\d]\S*)?", cell)
    ]
    return ", ".join([cell for cell in cells if cell != name] or cells)
