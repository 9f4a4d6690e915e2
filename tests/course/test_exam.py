"""`lecturekit exam`: its papers, keys and question banks."""

import json
import re
import subprocess
import xml.etree.ElementTree as ET
import zipfile
from pathlib import Path

import pytest

from lecturekit import practice
from lecturekit.course._exam.drawing import draw
from lecturekit.course._exam.plan import read_plan
from lecturekit.course._material import CourseError, find_lessons
from lecturekit.course.command import main
from lecturekit.problems import KINDS
from lecturekit.problems.page import POOL

MODULE = r'''
from lecturekit.problems import Choice, Number, Problem, kind

@kind(points=5)
def own(rng):
    """Sets / maps."""
    n = rng.randint(3, 999)
    return Problem(
        rf"Let $n = \frac{{{2 * n}}}{{2}}$ & <script>alert(1)</script>more."
        "\n\n<details><summary>Solution</summary>FOLDED STEP</details>",
        [
            Number("Twice n?", 2 * n, {"SLIP {a} ~ #1 \\": n}, 0),
            Choice("Set?", "{1}", {"=2 ~": "No#"}),
        ],
        ["WORKING"],
    )
'''
PLAN = """
title = "A & B <c> #let"
instructions = "You have an hour."
modules = ["own.py"]
[[question]]
kind = "naive_bayes"
points = 6
[[question]]
kind = "own"
[[question]]
written = '''Why *smooth* <s> the <UNK> </s>?

<details>
<summary>Solution</summary>

FOLDED ANSWER

</details>'''
answer = "MODEL ANSWER"
points = 1.5
"""
SEED = "987654321"


def text_of(path):
    found = subprocess.run(["pdftotext", "-q", path, "-"], capture_output=True, check=True)
    return " ".join(found.stdout.decode().split())


def record_of(folder):
    return json.loads((folder / "keys/exam.json").read_bytes())


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    (folder / "own.py").write_text(MODULE)
    (folder / "plan.toml").write_text(PLAN)
    options = ["--only", "02_perceptron", "--plan", str(folder / "plan.toml"), "--variants", "3"]
    assert main(["exam", str(folder / "out"), *options, "--seed", SEED]) == 0
    return folder / "out"


def test_variants_have_the_same_kinds_and_points_and_other_numbers(exam):
    papers = [text_of(path) for path in sorted((exam / "papers").iterdir())]
    assert len(set(papers)) == 3
    for paper in papers:
        points = re.findall(r"Question \d \((\S+) points\)", paper)
        assert points == ["3", "2", "6", "5", "1.5"]
        assert "A & B <c> #let" in paper and "17.5 points in all" in paper
    for question in record_of(exam)["questions"][:4]:
        assert len({problem["statement"] for problem in question["problems"]}) == 3


def test_only_the_key_has_the_seed_the_answers_and_the_working(exam):
    secrets = [SEED, "WORKING", "SLIP", "MODEL ANSWER", "The first mistake"]
    secrets += ["FOLDED STEP", "FOLDED ANSWER"]
    for number, problem in enumerate(record_of(exam)["questions"][3]["problems"], 1):
        paper, key = exam / f"papers/paper-{number}.pdf", text_of(exam / f"keys/key-{number}.pdf")
        assert all(secret in key for secret in secrets)
        assert f"Twice n? {problem['answers'][0]['right']} " in key
        assert not [s for s in secrets if s in text_of(paper) or s.encode() in paper.read_bytes()]


def test_a_paper_has_its_page_count_the_points_of_each_part_and_the_rule_on_rounding(exam):
    paper = text_of(exam / "papers/paper-1.pdf")
    pages = re.findall(r"variant 1 (\d+) ?/ ?(\d+)", paper)
    assert len(pages) > 1
    assert pages == [(str(page), str(len(pages))) for page in range(1, len(pages) + 1)]
    shares = re.findall(r"\([a-c]\) \[(\S+) points?\]", paper)
    assert shares == ["1", "1", "1", "2", "3", "3", "2.5", "2.5"]
    assert "You have an hour" in paper and "three significant digits" in paper


def test_a_key_calls_each_slip_a_wrong_answer(exam):
    problems = [q["problems"][0] for q in record_of(exam)["questions"] if "problems" in q]
    parts = [part for problem in problems for part in problem["answers"] if "value" in part]
    labels = re.findall(r"Wrong answer \S+:", text_of(exam / "keys/key-1.pdf"))
    assert len(labels) == sum(len(part["slips"]) for part in parts)


def test_tokens_that_look_like_tags_are_printed(exam):
    for path in ["papers/paper-1.pdf", "keys/key-1.pdf"]:
        assert "<s> the <UNK> </s>" in text_of(exam / path)
        assert "<script>alert(1)</script>more" in text_of(exam / path)


def test_a_folded_solution_is_in_no_question_of_the_banks(exam):
    asked = [text.text for text in ET.parse(exam / "moodle.xml").findall(".//questiontext/text")]
    assert "FOLDED" not in "".join(asked)
    with zipfile.ZipFile(exam / "canvas.zip") as archive:
        shown = ET.fromstring(archive.read("quiz.xml")).findall(".//{*}presentation")
    assert shown and not [one for one in shown if "FOLDED" in "".join(one.itertext())]


@pytest.mark.parametrize("seed", range(5))
def test_no_problem_of_an_exam_is_one_that_a_lesson_publishes(seed):
    """These kinds have few problems, so that a free draw would meet the published ones."""
    kinds = ["odds_and_logit", "updates_in_a_run"]
    shown = practice(*kinds)._repr_mimebundle_()[POOL]["kinds"]
    questions = draw(read_plan(None, kinds), 100, seed)["questions"]
    for kind, question in zip(shown, questions, strict=True):
        published = {problem["statement"] for problem in kind["problems"]}
        asked = {problem["statement"] for problem in question["problems"]}
        assert len(asked) == 100 and not asked & published


def test_an_authors_kind_with_few_problems_still_fills_an_exam_and_says_so(tmp_path, capsys):
    (tmp_path / "own.py").write_text(MODULE.replace("999", "6"))
    (tmp_path / "plan.toml").write_text('modules = ["own.py"]')
    (question,) = draw(read_plan(tmp_path / "plan.toml", ["own"]), 3, 0)["questions"]
    assert len({problem["statement"] for problem in question["problems"]}) == 3
    assert "practice() would show" in capsys.readouterr().out


def test_only_chooses_the_lessons_that_the_other_commands_do():
    only = ["04", "10", "04b", "02_perceptron"]
    kinds = [question["kind"] for question in read_plan(None, only)["questions"]]
    lessons = {path.name.partition("_")[0] for path in find_lessons(only=only)}
    assert {kind.lesson for kind in kinds} == lessons == {"02", "04", "04b", "10", "10b"}
    assert len({kind.name for kind in kinds}) == len(kinds)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (r"""'Say "$\theta$".' # or "$\nu$" """, r'Say "$\theta$".'),
        ("'''It's \"$\\nu$\"'''", 'It\'s "$\\nu$"'),
        (r'"$\\theta$\nand $x$"', "$\\theta$\nand $x$"),
        (r'"\\$5\nor \\$6"', "\\$5\nor \\$6"),
        (r'"It costs $5.\nWhy?"', "It costs $5.\nWhy?"),
    ],
)
def test_backslashes_that_toml_keeps_are_let_through(tmp_path, typed, read):
    (tmp_path / "plan.toml").write_text(f"[[question]]\nwritten = {typed}")
    assert read_plan(tmp_path / "plan.toml", [])["questions"][0]["written"] == read


def test_an_exam_of_an_earlier_release_keeps_its_key(tmp_path):
    """The record was written by release 1.0.0, whose key printed these answers."""
    record = Path(__file__).with_name("exam_format_1.json")
    assert main(["exam", str(tmp_path), "--again", str(record)]) == 0
    answers = re.findall(r"\? (\S+ \(±\S+\))", text_of(tmp_path / "keys/key-1.pdf"))
    assert answers == ["0.27 (±0.01)", "0.55 (±0.01)"]
    assert record_of(tmp_path) == json.loads(record.read_bytes())


def test_what_canvas_cannot_take_costs_no_other_file(tmp_path, monkeypatch, capsys):
    def refuse(exam):
        raise CourseError("It drops pictures.")

    monkeypatch.setattr("lecturekit.course._exam.canvas_zip", refuse)
    assert main(["exam", str(tmp_path), "--only", "00"]) == 0
    assert "There is no canvas.zip: It drops pictures." in capsys.readouterr().out
    assert {path.name for path in tmp_path.iterdir()} == {"keys", "moodle.xml", "papers"}


def test_a_stored_exam_prints_again_though_its_kinds_have_changed(exam, tmp_path, monkeypatch):
    monkeypatch.delitem(KINDS, "naive_bayes")
    assert main(["exam", str(tmp_path), "--again", str(exam)]) == 0
    assert text_of(tmp_path / "keys/key-2.pdf") == text_of(exam / "keys/key-2.pdf")
    assert (tmp_path / "moodle.xml").read_bytes() == (exam / "moodle.xml").read_bytes()


def test_a_drawn_seed_is_recorded_and_gives_the_same_exam(tmp_path):
    for name in "ab":
        assert main(["exam", str(tmp_path / name), "--only", "09"]) == 0
    a, b = record_of(tmp_path / "a"), record_of(tmp_path / "b")
    assert a["seed"] != b["seed"] and a["questions"] != b["questions"]
    main(["exam", str(tmp_path / "c"), "--only", "09", "--seed", str(a["seed"])])
    assert record_of(tmp_path / "c") == a


def test_nothing_is_overwritten(tmp_path, capsys):
    (tmp_path / "moodle.xml").write_text("mine")
    assert main(["exam", str(tmp_path), "--only", "02"]) == 1
    assert "moodle.xml exists" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_interrupted_run_leaves_room_for_the_next(tmp_path, monkeypatch):
    def interrupt(exam):
        raise KeyboardInterrupt

    monkeypatch.setattr("lecturekit.course._exam.canvas_zip", interrupt)
    assert main(["exam", str(tmp_path), "--only", "00"]) == 130
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "plan", "words"),
    [
        (["--only", "99"], "", "The lessons are 00, 01"),
        ([], '[[question]]\nkind = "perceptrons"', "perceptron_updates"),
        ([], "", "Say what to ask"),
        (["--only", "02", "--variants", "0"], "", "1 to 500"),
        (["--only", "04", "--variants", "500"], "", "Ask for fewer"),
        ([], '[[question]]\nkind = "02"\npoints = "two"', "write points = 1"),
        ([], '[[question]]\nkind = "02"\npoints = -1', "above 0"),
        ([], '[question]\nkind = "02"', "write [[question]]"),
        ([], "[[question]]\npoints = 1", "either kind"),
        ([], "titel = 'x'", "'titel'"),
        ([], "format = 2", "Upgrade"),
        ([], 'modules = ["gone.py"]', "gone.py"),
        ([], "[[question]]\nwritten = '$\\nope$'", "cannot be shown"),
        ([], '[[question]]\nwritten = "$\\theta \\times x$"', "line 2"),
        ([], '[[question]]\nwritten = """\n$$\\nu$$"""', "single quotes"),
        ([], 'instructions = "Use $\\alpha$."', "single quotes"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(tmp_path, capsys, options, plan, words):
    (tmp_path / "plan.toml").write_text(plan)
    command = ["exam", str(tmp_path / "out"), "--plan", str(tmp_path / "plan.toml"), *options]
    assert main(command) == 1
    assert words in capsys.readouterr().err
    assert not list(tmp_path.glob("out/*"))
