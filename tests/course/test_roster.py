"""From a download and a roster to `grades.csv`, with marks that are given and no kernel.

The names of files and columns are those that Moodle's and Canvas's own code writes.
"""

import csv
import errno
import html
import io
import json
import random
import re
import sqlite3
import zipfile
from types import SimpleNamespace

import openpyxl
import pytest
from nbgrader.api import InvalidEntry
from sqlalchemy import create_engine, text
from sqlalchemy.exc import OperationalError
from sqlalchemy.pool import NullPool

from lecturekit.course._marking import command, downloads
from lecturekit.course._marking.collecting import collect
from lecturekit.course._marking.downloads import read_download
from lecturekit.course._marking.matching import check_match
from lecturekit.course._marking.results import Marks, write_grades
from lecturekit.course._marking.roster import Roster, Titles, read_cells
from lecturekit.course._material import CourseError

SENT = "Submitted for grading"
TAIL = ["Grade", "Maximum Grade", "Grade can be changed", "Last modified (submission)"]
CANVAS = ["Student", "ID", "SIS Login ID", "Section"]


def worksheet(*people, group=False):
    """Each person is a number, a name, and then maybe a group, a mark and a status."""
    rows = [["Identifier", "Full name", "Status", *(["Group"] if group else []), *TAIL]]
    for number, name, *rest in people:
        team = [rest.pop(0)] if group else []
        mark, status = [*rest, *["", SENT][len(rest) :]]
        rows.append([f"Participant {number}", name, status, *team, mark, "100.00", "Yes", "-"])
    return rows


def gradebook(*people, title="Week 1 (77)"):
    rows = [[*CANVAS, title], ["    Points Possible", "", "", "", "100.00"]]
    return rows + [[name, str(number), f"s{number}", "A", mark] for number, name, mark in people]


def in_moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/a.ipynb"


def write_csv(path, rows, encoding="utf-8-sig", **form):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **form).writerows(rows)
    return path


class Desk:
    """Does what the command does. Each file holds the mark that it earns, out of 10."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.grades, self.to_do = folder, folder / "grades.csv", ""

    def mark(self, files, rows=None, before=(), **named):
        with zipfile.ZipFile(self.folder / "download.zip", "w") as archive:
            for name, mark in files.items():
                archive.writestr(name, str(mark))
        download, roster = read_download(self.folder / "download.zip"), None
        if rows:
            path = write_csv(self.folder / "roster.csv", rows) if type(rows) is list else rows
            roster = Roster(read_cells(path), "week_1", Titles(**named))
            roster.check_maxima()
            check_match(roster, download.senders)
        standings = {}
        for student, own in download.files.items():
            marks = set(own.values())
            mark = float(marks.pop()) if len(marks) == 1 else None
            reason = "Two notebooks." if mark is None else ""
            standings[student] = SimpleNamespace(mark=mark, reason=reason)
        marks = Marks(standings, 10.0, dict(before))
        self.to_do = "\n".join(write_grades(download.senders, marks, roster, self.folder))
        if not roster:
            return [row[2] for row in self.rows()[1:]]
        written = Roster(read_cells(self.grades), "week_1", Titles(**named))
        return [row[written.column] for row in written.people]

    def rows(self):
        return list(csv.reader(io.StringIO(self.grades.read_text("utf-8-sig"))))

    def type(self, row, column, value):
        rows = self.rows()
        rows[row][column] = value
        write_csv(self.grades, rows)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def test_every_member_gets_the_teams_mark_whoever_has_the_teams_number(desk):
    people = [(1, "Ann", "Team B "), (2, "Bo", "Team A "), (3, "Cy", "Team A "), (4, "Di", "R&D")]
    people += [(5, "Ed", "Default group"), (6, "Flo", "Idle")]
    files = {in_moodle("Team A", 1): 7, in_moodle("Team B", 2): 3, in_moodle("Ramp;D", 3): 5}
    files["Default group_assignsubmission_file/a.ipynb"] = 1
    assert desk.mark(files, worksheet(*people, group=True)) == ["30", "70", "70", "50", "10", ""]
    assert "Flo (Participant 6): Nothing was handed in" in desk.to_do
    assert "no feedback file" in desk.to_do


def test_groups_that_the_worksheet_cannot_tell_apart_go_to_a_person(desk):
    people = [(1, "Ann", "A_1"), (2, "Bo", "A 1"), (3, "Cy", "B"), (4, "Di", "B"), (5, "Ed", "C")]
    rows = worksheet(*people, group=True)
    rows[3][-1] = "Monday, 9:00"  # Two groups are called B, and one has handed in.
    files = {in_moodle("A 1", 1): 7, in_moodle("B", 3): 2, in_moodle("C", 5): 4}
    assert desk.mark(files, rows) == ["", "", "", "", "40"]
    assert "A 1 (moodle-1): no row of the roster is surely theirs. The mark is 7" in desk.to_do


@pytest.mark.parametrize(
    ("files", "rows", "words"),
    [
        ([in_moodle("Team A", 1)], worksheet((1, "Ann")), "own worksheet"),
        ([in_moodle("Ann", 2)], worksheet((1, "Ann")), "own worksheet"),
        ([in_moodle("1", 1)], [["Id", "Grade"], ["1", ""]], "exactly"),
        (["teama_5_900_a.ipynb"], gradebook((5, "Lee, Ann", "")), "group assignment"),
        (["LATE_anon_x7Kq2_900_a.ipynb"], gradebook((5, "Lee, Ann", "")), "anonymous"),
        (["leeann_5_900_a.ipynb"], [["Name", "Grade"], ["Leeann", ""]], "gradebook"),
        (["राम/a.ipynb"], [["Name", "Grade"], ["रमा", ""]], "exactly"),
        (["12.ipynb"], [["Id", "Room", "Grade"], ["1.2", "12", ""]], "exactly"),
        (["12.ipynb"], [["Matrikel", "Grade"], ["12", ""]], "--names: 'Matrikel'"),
        (["ann_5_9_a.ipynb"], gradebook((5, "Ann", "47"), title="Midterm (77)"), "--column: 'Mid"),
        ([in_moodle("A", 1), in_moodle("B", 2), "C/a.ipynb"], None, "Moodle's, but 'C'"),
        ([in_moodle("Ann", 1), in_moodle("Team", 1)], None, "the same number"),
        (["A.ipynb"], [["Name", "Grade", "Maximum Grade"], ["A", "", "1,000"]], "--maximum"),
        (["A.ipynb"], [["Name", "Grade", "Maximum Grade"], ["A", "", ""]], "--maximum"),
        (["A.ipynb"], [["Name", "Grade", "grade "], ["B", "", ""]], "exactly"),
    ],
)
def test_what_cannot_be_tied_together_stops_with_the_reason(desk, files, rows, words):
    with pytest.raises(CourseError, match=words):
        desk.mark(dict.fromkeys(files, 7), rows)
    assert not desk.grades.exists()


@pytest.mark.parametrize("others", [{}, {"A/x.ipynb": 1}])
def test_a_students_own_file_name_does_not_decide_the_form(desk, others):
    rows = gradebook((2, "A", ""), (3, "B", ""))
    for name in ["hw_2_01_week.ipynb", "a_2_10_week.ipynb", "A_2_assignsubmission_file_x.ipynb"]:
        assert desk.mark({f"B/{name}": 7} | others, rows) == ["10" if others else "", "70"]


def test_a_download_may_be_wrapped_and_hold_its_roster(desk, tmp_path):
    files = {f"week/1/{in_moodle(name, n)}": n for n, name in [(1, "Ann"), (2, "Bo")]}
    assert desk.mark(files, worksheet((1, "Ann"), (2, "Bo"))) == ["10", "20"]
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ann_5_9_a.ipynb").write_text("7")
    roster = write_csv(tmp_path / "in/roster.csv", gradebook())
    assert list(read_download(tmp_path / "in", roster).senders) == ["canvas-5"]


def test_anonymous_grading_in_canvas_gives_a_table_by_code(desk):
    files = {"anon_x7Kq2_900_a.ipynb": 7, "LATE_anon_X7kQ2_901_a.ipynb": 3}
    assert desk.mark(files) == ["7.0", "3.0"]
    assert [row[1] for row in desk.rows()[1:]] == ["anon_x7Kq2", "anon_X7kQ2"]
    assert desk.to_do.count("late") == 1


def test_the_maximum_is_found_by_its_title_or_named(desk):
    rows = [["Id", "Name", "Grade", "Semester", "Group", "Email", "Room"]]
    rows += [["s1", "Ann", "", "3", "A", "a@b.c", "12"]]
    assert desk.mark({"Ann.ipynb": 7}, rows) == ["7"]
    assert desk.mark({"Ann.ipynb": 7}, rows, maximum="20") == ["14"]
    rows = [["Name", "Grade", "Maximum Grade"], ["Ann", "", "50"]]
    assert desk.mark({"Ann.ipynb": 7}, rows) == ["35"]


def test_a_worksheet_in_another_language_needs_its_titles_and_keeps_its_commas(desk, tmp_path):
    header = ["ID", "Nom", "Courriel", "Statut", "Groupe", "Note", "Note max", "Modifiable"]
    rows = [header, ["Participant7", "Zoé", "z@b.fr", "Remis - En retard de 1 jour", "Équipe"]]
    rows[1] += ["", "10,00", "Oui"]
    path = write_csv(tmp_path / "a.csv", rows, delimiter=";")
    files, named = {in_moodle("Équipe", 7): 7.5}, {}
    for option, title in [("column", "note"), ("maximum", "Note max"), ("names", "Groupe")]:
        with pytest.raises(CourseError, match=f"--{option}"):
            desk.mark(files, path, **named)
        named[option] = title
    desk.mark(files, path, **named)
    assert desk.grades.read_bytes() == path.read_bytes().replace(b";;10", b";7,5;10")
    assert desk.to_do.startswith('Moodle says "Remis - En retard de 1 jour" of Zoé')


def test_late_work_and_drafts_are_marked_and_listed(desk):
    statuses = [SENT, f"{SENT} - Graded", f"{SENT} - 1 day late", "Draft (not submitted)"]
    people = [(n, f"S{n}", "", status) for n, status in enumerate(statuses, 1)]
    files = {in_moodle(name, n): 7 for n, name, *_ in people}
    assert desk.mark(files, worksheet(*people)) == ["70"] * 4
    assert re.findall(r'"(.*)" of (S\d)', desk.to_do) == [(statuses[2], "S3"), (statuses[3], "S4")]


def test_a_penalty_survives_a_fresh_worksheet_a_new_mark_and_the_old_worksheet(desk):
    ann = in_moodle("Ann", 1)
    assert desk.mark({ann: 7}, worksheet((1, "Ann"))) == ["70"]
    for mark, cell in [(7, "56.00"), (8, "56.00"), (8, "")]:
        assert desk.mark({ann: mark}, worksheet((1, "Ann", cell))) == ["56.00"]
        assert "56.00 is kept" in desk.to_do and f"give {mark}0" in desk.to_do
    desk.type(1, 3, "")
    assert desk.mark({ann: 8}, worksheet((1, "Ann"))) == ["80"]


def test_a_penalty_that_brings_back_an_earlier_mark_is_kept_too(desk):
    ann = in_moodle("Ann", 1)
    desk.mark({ann: 5}, worksheet((1, "Ann")))
    for _ in range(2):
        assert desk.mark({ann: 7}, worksheet((1, "Ann", "50.00"))) == ["70"]
    later = worksheet((1, "Ann", "50.00", f"{SENT} - Graded"))
    assert desk.mark({ann: 7}, later) == ["50.00"]


def test_an_excused_student_and_a_mark_that_was_there_are_kept(desk):
    files = {"ann_1_9_a.ipynb": 7, "bo_2_8_a.ipynb": 7}
    rows = gradebook((1, "Ann", "EX"), (2, "Bo", "70.00"))
    assert desk.mark(files, rows) == ["EX", "70.00"]
    assert desk.to_do.startswith("Ann (1): EX is kept") and "Bo" not in desk.to_do
    assert desk.mark({"bo_2_8_a.ipynb": 3}, rows) == ["EX", "70.00"]
    assert "EX is kept" in desk.to_do and "70.00 is kept" in desk.to_do


@pytest.mark.parametrize("rows", [None, [["Name", "Room", "Grade"], ["Ann"], ["Bo"]]])
def test_a_mark_typed_into_grades_csv_is_kept_until_it_is_taken_out(desk, rows):
    desk.mark({"Ann.ipynb": 5, "Bo.ipynb": 5}, rows)
    desk.mark({"Ann.ipynb": 7, "Bo.ipynb": 5}, rows)
    desk.type(1, 2, "5")
    desk.type(2, 1, "a remark")
    for _ in range(2):
        assert [*map(float, desk.mark({"Ann.ipynb": 7, "Bo.ipynb": 6}, rows))] == [5, 6]
        assert desk.to_do.startswith("Ann: 5 is kept")
    assert any("a remark" in path.read_text("utf-8") for path in desk.folder.glob("earlier/*"))
    desk.type(1, 2, "")
    assert float(desk.mark({"Ann.ipynb": 7, "Bo.ipynb": 6}, rows)[0]) == 7
    assert not desk.to_do


def test_a_typed_mark_that_has_no_place_in_the_next_table_is_listed(desk):
    desk.mark({"Ann.ipynb": 7})
    desk.type(1, 2, "5.5")
    desk.mark({"Ann.ipynb": 7}, [["Name", "Grade"], ["Ann", ""]])
    assert "Ann: 5.5 was typed into the last grades.csv" in desk.to_do


def test_a_changed_mark_is_named_until_there_is_a_fresh_worksheet(desk):
    old = worksheet((1, "Ann"), (2, "Bo"))
    files = {in_moodle("Ann", 1): 5, in_moodle("Bo", 2): 5}
    desk.mark(files, old)
    files[in_moodle("Ann", 1)] = 7
    for _ in range(2):
        assert desk.mark(files, old) == ["70", "50"]
        assert re.fullmatch(r".*: Ann \S+ \S+ from 50 to 70\. .*fresh worksheet.*", desk.to_do)
    assert desk.mark(files, worksheet((1, "Ann", "50.00"), (2, "Bo", "50.00"))) == ["70", "50"]
    assert desk.to_do == "Ann (Participant 1): the mark changed from 50.00 to 70."
    desk.mark(files, worksheet((1, "Ann", "70.00"), (2, "Bo", "50.00")))
    assert not desk.to_do


def test_a_grades_file_from_before_there_were_records_is_taken_over(desk):
    write_csv(desk.grades, [["Name", "Grade"], ["Ann", "7"], ["Bo", "4"]])
    rows = [["Name", "Grade"], ["Ann", ""], ["Bo", ""]]
    assert desk.mark({"Ann.ipynb": 0, "Bo.ipynb": 5}, rows, {"Ann": 7, "Bo": 5}) == ["0", "4"]
    assert desk.mark({"Ann.ipynb": 8, "Bo.ipynb": 5}, rows) == ["8", "4"]


@pytest.mark.parametrize("system", ["Moodle", "Canvas"])
def test_a_roster_may_have_been_rearranged_in_a_spreadsheet(desk, system):
    if system == "Moodle":
        rows = [*worksheet((1, "Ann", "", "Draft")), ["Total", "", "", "0", "", "", ""]]
        files = {in_moodle("Ann", 1): 7}
    else:
        rows = gradebook((1, "Ann", ""))
        files = {"ann_LATE_1_9_a.ipynb": 7}
    rows[0] = [f" {title} " for title in rows[0]]
    assert desk.mark(files, [row[::-1] for row in rows]) == ["70"]
    assert re.fullmatch(".*(Draft|late).*", desk.to_do)


def test_a_workbook_with_a_title_is_a_roster(desk, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Class list"], [], ["Student ID", "Name", "Grade"], [12, "@nn"], [13, "Bo", 2.5]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert desk.mark({"12.ipynb": 7}, tmp_path / "a.xlsx") == ["7", "2.5"]
    assert desk.rows()[3] == ["12", "'@nn", "7"]


def test_senders_of_format_1_still_open(tmp_path):
    stored = {"moodle-1": ["Ann", "1", "Ann_1_assignsubmission_file_", False]}
    stored |= {"canvas-2": ["bo", "2", "bo_2_9_", True], "Cy": ["Cy", "", "Cy/", False]}
    (tmp_path / ".senders.json").write_text(json.dumps({"format": 1, "senders": stored}))
    assignment = SimpleNamespace(
        course=SimpleNamespace(submitted_directory="submitted"),
        folder=lambda step, student: tmp_path / step / student,
        students=lambda step: list(stored),
    )
    senders = collect(assignment, downloads.Download(), tmp_path)
    assert [one.system for one in senders.values()] == ["Moodle", "Canvas", "plain"]
    assert senders["canvas-2"].is_late


def test_a_download_that_is_too_large_is_refused(desk, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 3)
    with pytest.raises(CourseError, match="the limits are"):
        desk.mark({"a.ipynb": 1234})


def test_a_failed_write_is_told_by_its_cause(tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def full_gradebook(*_):
        with create_engine("sqlite://", poolclass=NullPool).connect() as book:
            book.execute(text("PRAGMA max_page_count = 1"))
            try:
                book.execute(text("CREATE TABLE a (b)"))
            except OperationalError as error:
                raise InvalidEntry(*error.args) from None  # as nbgrader does

    def read_only_gradebook(*_):
        with create_engine("sqlite://", poolclass=NullPool).connect() as book:
            book.execute(text("PRAGMA query_only = 1"))
            book.execute(text("CREATE TABLE a (b)"))

    def no_lock(*_):
        sqlite3.connect(tmp_path / "gone/lock")

    failures = {no_room: "disk is full", full_gradebook: "disk is full"}
    failures |= {read_only_gradebook: "readonly.*a copy", no_lock: "unable to open.*a copy"}
    for failure, words in failures.items():
        monkeypatch.setattr(command, "_assignment_in", failure)
        with pytest.raises(CourseError, match=words):
            command.mark(tmp_path, "a", tmp_path, None, None, True)


# Whatever the names, numbers, file names and order, every mark that is written is one's own.

NAMES = ["Ann Lee", "Ann Lee", "Lee, Ann", "Ann-Lee", "O'Neil", "ONeil", "Ann_Lee", "राम", "रमा"]
NAMES += ["李 伟", "Zoë", "Zoe", "=1+1", "1", "2", "1.2", "12", "Participant", "A", "B", "late"]
TEAMS = ["A", "B", "A_1", "A 1", "1", "2", "R&D", "RD", "Ann Lee", "Participant", "A-Ann Lee"]
FILES = ["a.ipynb", "hw_2_01_week.ipynb", "a_1_2_b.ipynb", "A_1_assignsubmission_file_x.ipynb"]


def moodles(name):
    return re.sub(r"[&<>\"`|':\\/]", "", name.replace("_", " "))


def canvass(name):
    return re.sub(r"[^\w\u0900-\u097f]", "", name.lower())


def a_class(rng, form):
    """Return the files, the roster, and each row's own mark, or None."""
    size = rng.randint(1, 8)
    names = rng.sample(sorted(set(NAMES)) if form == "plain" else NAMES, size)
    numbers = rng.sample(range(1, 13), size)
    teams = dict(zip(rng.sample(TEAMS, 4), rng.sample(range(1, 7), 4)))
    own_teams = [rng.choice(list(teams)) for _ in names]
    owners = own_teams if "teams" in form else numbers
    marks = dict(zip(dict.fromkeys(owners), rng.sample(range(1, 100), size)))
    marks = {owner: mark for owner, mark in marks.items() if rng.random() < 0.8}
    files, joint = {}, rng.choice(["/", "_/", "_"])
    for name, number, team, owner in zip(names, numbers, own_teams, owners):
        shown = "Participant" if "blind" in form else name
        if form in ("teams", "blind teams"):
            start = f"{moodles(html.escape(team))}_{teams[team]}_assignsubmission_file{joint}"
        elif form in ("old teams", "old blind teams"):
            start = f"{moodles(f'{team}-{shown}')}_{number}_assignsubmission_file{joint}"
        elif form == "canvas":
            start = f"{canvass(name)}{rng.choice(['', '_LATE'])}_{number}_{rng.randint(1, 12)}_"
        elif form == "plain":
            start = f"{name}/"
        else:
            start = f"{moodles(shown)}_{number}_assignsubmission_file{joint}"
        if owner in marks:
            files[start + rng.choice(FILES)] = marks[owner] / 10
    people = list(zip(numbers, names, own_teams, owners))
    rng.shuffle(people)
    if form == "canvas":
        rows = gradebook(*[(number, name, "") for number, name, *_ in people])
    elif form in ("plain", "own roster"):
        rows = [["Id", "Name", "Grade", "Maximum Grade", "Room"]]
        rows += [[number, name, "", 100, rng.choice(NAMES)] for number, name, *_ in people]
    else:
        rows = worksheet(
            *[one[: 3 if "teams" in form else 2] for one in people], group="teams" in form
        )
        if "blind" in form:
            rows = [[row[0], *row[2:]] for row in rows]
    files = dict(rng.sample(list(files.items()), len(files)))
    return files, rows, [marks.get(owner) for *_, owner in people]


FORMS = ["moodle", "blind", "teams", "blind teams", "old teams", "old blind teams"]


@pytest.mark.parametrize("form", [*FORMS, "canvas", "plain", "own roster"])
def test_every_mark_that_is_written_is_that_students_own(tmp_path, form):
    due = written = 0
    for seed in range(60):
        files, rows, marks = a_class(random.Random(seed), form)
        desk = Desk(tmp_path / str(seed))
        due += sum(mark is not None for mark in marks)
        try:
            cells = desk.mark(files, rows)
        except CourseError:
            continue
        for cell, mark in zip(cells, marks, strict=True):
            assert cell in ("", str(mark)), seed
            assert cell or mark is None or "surely theirs" in desk.to_do, seed
            written += bool(cell)
    assert written >= due * (1 if form in ("moodle", "blind", "canvas") else 0.6)
