"""`lecturekit exam`: its papers, keys and question banks."""

import html
import json
import re
import subprocess
import xml.etree.ElementTree as ET
import zipfile

import pytest

from lecturekit.course.command import main
from lecturekit.problems import KINDS

MODULE = r'''
from lecturekit.problems import Choice, Number, Problem, kind

@kind(points=5)
def own(rng):
    """Sets / maps."""
    n = rng.randint(3, 999)
    return Problem(
        rf"Let $n = \frac{{{2 * n}}}{{2}}$ & <script>alert(1)</script>more.",
        [
            Number("Twice n?", 2 * n, {"SLIP {a} ~ #1 \\": n}, 0),
            Choice("Set?", "{1}", {"=2 ~": "No#"}),
        ],
        ["WORKING"],
    )
'''
PLAN = """
title = "A & B <c> #let"
modules = ["own.py"]
[[question]]
kind = "naive_bayes"
points = 6
[[question]]
kind = "own"
[[question]]
written = "Why *smooth*?"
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
    options = ["--only", "02", "--plan", str(folder / "plan.toml"), "--variants", "3"]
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
    for number, problem in enumerate(record_of(exam)["questions"][3]["problems"], 1):
        paper, key = exam / f"papers/paper-{number}.pdf", text_of(exam / f"keys/key-{number}.pdf")
        assert all(secret in key for secret in secrets)
        assert f"Twice n? {problem['answers'][0]['right']} " in key
        assert not [s for s in secrets if s in text_of(paper) or s.encode() in paper.read_bytes()]


def test_moodles_gaps_split_into_the_right_answer_and_each_slip(exam):
    """Moodle ends a gap at }, an option at ~, and an answer at a # that starts no entity."""
    questions = ET.parse(exam / "moodle.xml").getroot()
    assert [q.get("type") for q in questions] == [
        *(["category"] + ["cloze"] * 3) * 4,
        *["category", "essay"],
    ]
    assert questions[12].findtext("category/text").endswith("#let/04 Sets // maps")
    problems = [p for q in record_of(exam)["questions"] for p in q.get("problems", [])]
    for node, problem in zip(questions.findall("*[@type='cloze']"), problems, strict=True):
        text = node.findtext("questiontext/text")
        assert "<script" not in text and "<svg" not in text
        gaps = re.findall(r"\{1:(?:NUMERICAL|MULTICHOICE_V):(.*?)\}", text)
        for gap, part in zip(gaps, problem["answers"], strict=True):
            options = [re.split("(?<!&)#", one, maxsplit=1) for one in gap.split("~")]
            (right,) = (html.unescape(one[1:]) for one, _ in options if one[0] == "=")
            assert len(options) == 1 + len(part["slips"])
            if "options" in part:
                assert right == part["right"]
            else:
                assert list(map(float, right.split(":"))) == [
                    float(part["right"].replace("−", "-")),
                    part["tolerance"],
                ]
    assert "<math" in text and "SLIP {a} ~ #1 \\" in html.unescape(text)


def test_canvas_picks_one_variant_of_each_part_and_scores_no_slip(exam):
    with zipfile.ZipFile(exam / "canvas.zip") as archive:
        manifest = ET.fromstring(archive.read("imsmanifest.xml"))
        quiz = ET.fromstring(archive.read(manifest.find(".//{*}file").get("href")))
    groups = quiz.findall(".//{*}section/{*}section")
    assert sum(float(g.findtext(".//{*}points_per_item")) for g in groups) == pytest.approx(16)
    asked = [q["problems"] for q in record_of(exam)["questions"] if "problems" in q]
    parts = [own for problems in asked for own in zip(*(p["answers"] for p in problems))]
    for group, variants in zip(groups, parts, strict=True):
        for item, part in zip(group.findall("{*}item"), variants, strict=True):
            (scoring,) = item.findall(".//{*}respcondition[{*}setvar]")
            links = {link.get("linkrefid") for link in item.findall(".//{*}displayfeedback")}
            assert links == {one.get("ident") for one in item.findall("{*}itemfeedback")}
            if "options" in part:
                label = item.find(f".//*[@ident='{scoring.findtext('.//{*}varequal')}']")
                assert label.findtext(".//{*}mattext") == f"<div>{part['right']}</div>"
            else:
                (low,), (high,) = (
                    scoring.findall(f".//{{*}}{tag}") for tag in ("vargte", "varlte")
                )
                ends = [
                    float(part["right"].replace("−", "-")) - part["tolerance"],
                    float(part["right"].replace("−", "-")) + part["tolerance"],
                ]
                assert [float(low.text), float(high.text)] == pytest.approx(ends)
                assert "".join(item.itertext()).count("If you got") == len(part["slips"])
    idents = [item.get("ident") for item in quiz.findall(".//{*}item")]
    assert len(set(idents)) == len(idents) == 3 * len(parts) + 1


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
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(tmp_path, capsys, options, plan, words):
    (tmp_path / "plan.toml").write_text(plan)
    command = ["exam", str(tmp_path / "out"), "--plan", str(tmp_path / "plan.toml"), *options]
    assert main(command) == 1
    assert words in capsys.readouterr().err
    assert not list(tmp_path.glob("out/*"))
